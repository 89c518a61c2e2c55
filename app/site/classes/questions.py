"""A question as a class was asked it. The record keeps this copy, so the lesson can change."""

from typing import NamedTuple, TypeGuard

from app.site.menu import PAGES
from app.views.questions import questions
from courtyard import checks
from courtyard.checks import InputError

QUESTIONS = questions(PAGES.values())
DAMAGED = "what this browser remembers of the class is damaged"
_MOST_CHOICES = 12  # the slides have a letter for each
_MOST_CHARACTERS = 4000


class QuestionCopy(NamedTuple):
    text: str
    values: list[str]  # of the choices. A browser would reorder a dict whose keys are numbers.
    labels: list[str]
    right: int  # a place in those lists
    answer: str
    unit: str | None  # if a number can be typed

    @classmethod
    def of(cls, key: str) -> "QuestionCopy":
        """It may take a while, since the answer may need a study."""
        question = QUESTIONS[checks.one_of("the question", key, QUESTIONS)]
        values, labels = list(question.choices), list(question.choices.values())
        right = [question.is_right(value) for value in values].index(True)
        unit = getattr(question, "unit", None)
        return cls(question.text, values, labels, right, question.spoken_answer(), unit)

    @classmethod
    def restored(cls, record: object) -> "QuestionCopy":
        match record:
            case {
                "text": str(text),
                "values": list(values),
                "labels": list(labels),
                "right": int(right),
                "answer": str(answer),
                "unit": str() | None as unit,
            } if len(str(record)) <= _MOST_CHARACTERS:
                if 0 <= right < len(values) == len(labels) <= _MOST_CHOICES:
                    return cls(text, [*map(str, values)], [*map(str, labels)], right, answer, unit)
        raise InputError(DAMAGED)


def is_texts(value: object) -> TypeGuard[dict[str, str]]:
    return isinstance(value, dict) and all(isinstance(text, str) for text in value.values())
