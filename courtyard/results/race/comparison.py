"""A race's result, and the forms that it can take."""

import json
from dataclasses import asdict, dataclass

from courtyard.results.race import words
from courtyard.results.race.log import Log
from courtyard.results.race.result import Result, result_of
from courtyard.results.tables import with_notes


@dataclass(frozen=True)
class Comparison(Result):
    """What `compare` returns. It prints as advice."""

    understood: str  # how the log was read
    notes: tuple[str, ...]

    @classmethod
    def of(cls, log: Log) -> "Comparison":
        return cls(**vars(result_of(log)), understood=words.opening(log), notes=words.notes(log))

    @property
    def headline(self) -> str:
        return words.headline(self)

    @property
    def rows(self) -> list[words.Row]:
        return words.rows(self)

    @property
    def reasons(self) -> list[str]:
        return words.reasons(self)

    @property
    def next_steps(self) -> list[str]:
        return words.next_steps(self)

    def __str__(self) -> str:
        lines = [self.headline, *words.table(self), *self.reasons, *self.next_steps]
        return "\n".join([*with_notes(self.understood, self.notes), "", *lines])

    def to_json(self) -> str:
        return json.dumps(asdict(self))
