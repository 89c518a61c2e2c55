"""An exam's marks as an axis on which further right is always better."""

from dataclasses import replace

from app.charts.common.axes import Axis
from courtyard.arrays import Floats
from zoo import Exam


def exam_axis(exam: Exam, marks: Floats) -> tuple[Axis, Floats]:
    """The axis, and the marks in its unit. An exam with a target shows the distance from it."""
    name, unit, scale = exam.name, exam.unit, 100 if exam.unit == "%" else 1
    if not isinstance(exam.better, str):
        name, marks = f"{name}’s gap to {exam.show(exam.better)}", -exam.merit(marks)
        unit = "points" if unit == "%" else unit
    label = f"{name} ({unit})" if unit else name
    axis = Axis.around(scale * marks, label, exam.better != "higher", log=exam.better == "lower")
    return replace(axis, shows_direction=True), scale * marks
