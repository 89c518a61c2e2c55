"""One class: what has been put to the room, and what its screens are on."""

from collections.abc import Container, Mapping
from typing import Any

from app.site.classes import old_records
from app.site.classes.questions import DAMAGED, QuestionCopy, is_texts
from app.site.classes.rounds import GAME, OPEN, Contest, Poll, Round
from app.site.menu import PAGES
from courtyard import checks
from courtyard.checks import InputError

MOST_ROUNDS = 40
MOST_GAMES = 5
MOST_VIEW_CHARACTERS = 4000
COLUMNS = (
    *("round", "question", "vote", "choice", "students", "right"),
    *("measured (%)", "true (%)", "regret (points)"),
)


class Classroom:
    def __init__(self, secret: str) -> None:
        self.secret = secret
        self.rounds: list[Round[Any]] = []
        self.latest = -1  # the index of the round that was last on the screens
        self.is_up = False  # whether it still is
        self.step = 0  # counts the lecturer's changes to the three above
        self.calls = 0  # counts the times that everyone was called back
        self.view: dict[str, Any] | None = None

    @classmethod
    def restored(cls, secret: str, record: Mapping[str, Any]) -> "Classroom":
        """From what `record()` gave the lecturer's browser. It may take a while."""
        room = cls(secret)
        while (stored := record.get(f"round {len(room.rounds)}")) is not None:
            match stored := old_records.upgraded(stored):
                case {"key": "game"}:
                    room.put(room.prepare(GAME))
                case {"key": str(key), "question": question}:
                    room._check_limits(key)
                    room.put(Poll(key, QuestionCopy.restored(question)))
                case _:
                    raise InputError(DAMAGED)
            room.rounds[-1].restore(stored)
        match {"step": 0, "calls": 0, "up": False, "latest": room.latest, **record}:
            case {"step": int(step), "calls": int(calls), "up": bool(is_up), "latest": int(latest)}:
                room.latest = min(latest, room.latest)
                room.step, room.calls, room.is_up = step, calls, is_up
                return room
        raise InputError(DAMAGED)

    def record(self) -> dict[str, Any]:
        rounds = {f"round {index}": each.record() for index, each in enumerate(self.rounds)}
        progress = {"step": self.step, "calls": self.calls, "up": self.is_up, "latest": self.latest}
        return progress | rounds

    @property
    def current(self) -> Round[Any] | None:
        return self.rounds[self.latest] if self.is_up and self.latest >= 0 else None

    @property
    def version(self) -> object:
        """It changes whenever the slide may have, apart from a student's own ballot."""
        return self, self.step, self.current and self.current.revision

    @property
    def open_vote(self) -> str | None:
        """The name of the vote on the screens. A late ballot must not fall in another."""
        if not self.current or self.current.stage != OPEN:
            return None
        return self._vote_name(self.latest, len(self.current.votes) - 1)

    def absorb(self, other: "Classroom", fresher: Container[str] = ()) -> None:
        """Take in the ballots of another copy of this class."""
        for own, theirs in zip(self.rounds, other.rounds, strict=False):
            if own.key == theirs.key:
                own.absorb(theirs, fresher)

    def find(self, key: str) -> int | None:
        """The index of the newest round of this question, or of the game."""
        return max((n for n, each in enumerate(self.rounds) if each.key == key), default=None)

    def prepare(self, key: str) -> Round[Any]:
        """The new round that `put` can take next. It may take a while."""
        self._check_limits(key)
        if key == GAME:
            return Contest(f"class {self.secret} {len(self.rounds)}")
        return Poll(key, QuestionCopy.of(key))

    def put(self, prepared: Round[Any]) -> None:
        self.rounds.append(prepared)
        self.return_to(len(self.rounds) - 1)

    def return_to(self, index: int) -> None:
        self.latest = checks.whole_number("the round", index, 0, len(self.rounds) - 1)
        self.put_on_screens(True)

    def advance(self, stage: str) -> None:
        if not self.current:
            raise InputError("no question is on the screen")
        self.current.advance(stage)
        self.step += 1

    def put_on_screens(self, is_up: bool) -> None:
        """The latest round, or with False the lesson again."""
        self.is_up = is_up
        self.step += 1

    def show(self, view: dict[str, Any]) -> None:
        """Say where the lecturer is. Each student's own visit then checks the fields."""
        is_known = str(view.get("page")) in PAGES and is_texts(view.get("fields"))
        if not is_known or len(str(view)) > MOST_VIEW_CHARACTERS:
            raise InputError("the class cannot follow you to this view")
        self.view = view

    def act(self, voter: str, name: str, move: str, tapped: float) -> str:
        """Returns the voter's ballot in the vote of this name, which need not be on the screens."""
        if not (found := self._votes().get(name)):
            raise InputError("the class no longer has that question, so your tap was not counted")
        each, vote = found
        return each.act(vote, voter, move, tapped)

    def recall(self, voter: str, ballots: Mapping[str, str]) -> None:
        """From what `act` gave a student's browser, by the vote's name."""
        for name, (each, vote) in self._votes().items():
            if name in ballots:
                each.recall(vote, voter, ballots[name])

    def table(self) -> list[list[Any]]:
        numbered = enumerate(self.rounds, 1)
        rows = [{"round": number} | row for number, each in numbered for row in each.rows()]
        return [list(COLUMNS), *([row.get(column, "") for column in COLUMNS] for row in rows)]

    def _vote_name(self, index: int, vote: int) -> str:
        return f"{index + 1}.{vote + 1} {self.rounds[index].key}"

    def _votes(self) -> dict[str, tuple[Round[Any], int]]:
        return {
            self._vote_name(index, vote): (each, vote)
            for index, each in enumerate(self.rounds)
            for vote in range(len(each.votes))
        }

    def _check_limits(self, key: str) -> None:
        if len(self.rounds) >= MOST_ROUNDS:
            raise InputError(f"a class has {MOST_ROUNDS} questions at most. Start another")
        if key == GAME and sum(each.key == GAME for each in self.rounds) >= MOST_GAMES:
            raise InputError(f"a class has {MOST_GAMES} games at most. Start another")
