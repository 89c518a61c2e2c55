"""What the chapters call the exams."""

from zoo import EXAMS

NAMES = {exam.key: exam.name for exam in EXAMS}
LABELS = {key: name.capitalize() for key, name in NAMES.items()}
