"""The two models that are compared."""

from enum import StrEnum

from app.views import palette


class Side(StrEnum):
    """Its value is also the name of the field that holds its model."""

    A = "a"
    B = "b"

    @property
    def colour(self) -> str:
        return palette.SIDES[self]

    @property
    def marker(self) -> str:
        """So that colour is never the only cue."""
        return "circle" if self is Side.A else "square"

    def target(self, name: str) -> str:
        """What this side's own slot, chart or Bokeh model of that name is called in a frame."""
        return f"{self}.{name}"
