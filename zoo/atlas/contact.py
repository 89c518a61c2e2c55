"""Bounces are so rare that an average over all steps hides how badly the model blurs them."""

from dataclasses import dataclass

from zoo.atlas.one_step import runs
from zoo.atlas.regression import root_mean_square
from zoo.atlas.row import Marks, Row
from zoo.experiments import Figures, once

ROW = Row(10, "contact blur", "one-step error over all steps", "the error at contact steps")


@dataclass(frozen=True)
class Contact:
    """Errors are in millimetres per coordinate."""

    overall: float
    free: float
    contact: float
    share: float  # of steps that touch a wall

    @property
    def passed(self) -> Marks:
        return Marks("one-step error", "mm", {"all steps": self.overall, "free steps": self.free})

    @property
    def caught(self) -> Marks:
        errors = {"contact steps": self.contact, "free steps": self.free}
        return Marks("one-step error", "mm", errors)

    def figures(self) -> Figures:
        return {
            "atlas.contact.error_mm": self.contact,
            "atlas.contact.ratio_to_free": self.contact / self.free,
            "atlas.contact.share_pct": 100 * self.share,
        }


@once
def run() -> Contact:
    errors, contacts = 1000 * runs().errors, runs().contacts
    return Contact(
        overall=root_mean_square(errors),
        free=root_mean_square(errors[~contacts]),
        contact=root_mean_square(errors[contacts]),
        share=float(contacts.mean()),
    )
