"""One class: what has been put to the room, and what its screens are on."""

from collections.abc import Mapping
from typing import Any

from app.site.classes.rounds import GAME, OPEN, Contest, Poll, Round
from app.site.menu import PAGES
from courtyard.checks import InputError

MOST_ROUNDS = 40
MOST_GAMES = 5
MOST_VIEW_CHARACTERS = 4000
COLUMNS = (
    *("round", "question", "vote", "choice", "students", "right"),
    *("measured (%)", "true (%)", "regret (points)"),
)
_DAMAGED = "what this browser remembers of the class is damaged. End it, and start another"


class Classroom:
    def __init__(self, secret: str) -> None:
        self.secret = secret
        self.rounds: list[Round[Any]] = []
        self.is_up = False  # whether the last round is on the screens
        self.step = 0  # counts the lecturer's changes to the two above
        self.calls = 0  # counts the times that everyone was called back
        self.view: dict[str, Any] | None = None

    @classmethod
    def restored(cls, secret: str, record: Mapping[str, Any]) -> "Classroom":
        """From what `record()` gave the lecturer's browser. It may take a while."""
        room = cls(secret)
        while (kept := record.get(f"round {len(room.rounds)}")) is not None:
            match kept:
                case {"key": str(key), "stage": str(stage), "votes": list(votes)} if all(
                    map(_is_texts, votes)
                ):
                    room.put(room.prepare(key))
                    room.rounds[-1].restore(stage, votes)
                case _:
                    raise InputError(_DAMAGED)
        match {"step": 0, "calls": 0, "up": False, **record}:
            case {"step": int(step), "calls": int(calls), "up": bool(is_up)}:
                room.step, room.calls, room.is_up = step, calls, is_up
                return room
        raise InputError(_DAMAGED)

    def record(self, whole: bool = True) -> dict[str, Any]:
        """Unless `whole`, without the rounds that can no longer change."""
        numbered = list(enumerate(self.rounds))[0 if whole else -1 :]
        rounds = {f"round {number}": each.record() for number, each in numbered}
        return {"step": self.step, "calls": self.calls, "up": self.is_up, **rounds}

    @property
    def current(self) -> Round[Any] | None:
        return self.rounds[-1] if self.is_up and self.rounds else None

    @property
    def open_vote(self) -> str | None:
        """The name of the vote that takes ballots now. A late ballot must not fall in the next."""
        now = self.current
        return f"{len(self.rounds)}.{len(now.votes)}" if now and now.stage == OPEN else None

    def is_unfinished(self, key: str) -> bool:
        """Whether the last round is this one, and still open. A new one would drop its ballots."""
        return any(last.key == key and last.stage == OPEN for last in self.rounds[-1:])

    def prepare(self, key: str) -> Round[Any]:
        """The round that `put` can take next. It may take a while."""
        if len(self.rounds) >= MOST_ROUNDS:
            raise InputError(f"a class has {MOST_ROUNDS} questions at most. Start another")
        if key != GAME:
            return Poll(key)
        if sum(each.key == GAME for each in self.rounds) >= MOST_GAMES:
            raise InputError(f"a class has {MOST_GAMES} games at most. Start another")
        return Contest(f"class {self.secret} {len(self.rounds)}")

    def put(self, prepared: Round[Any]) -> None:
        self.rounds.append(prepared)
        self.raise_round(True)

    def advance(self, stage: str) -> None:
        if not self.current:
            raise InputError("no question is on the screen")
        self.current.advance(stage)
        self.step += 1

    def raise_round(self, is_up: bool) -> None:
        self.is_up = is_up
        self.step += 1

    def show(self, page: str, fields: dict[str, str], **more: int) -> None:
        """Say where the lecturer is. Each student's own visit then checks the fields."""
        view = {"page": page, "fields": fields, **more}
        if page not in PAGES or not _is_texts(fields) or len(str(view)) > MOST_VIEW_CHARACTERS:
            raise InputError("the class cannot follow you to this view")
        self.view = view

    def act(self, voter: str, vote: str, move: str) -> None:
        if vote != self.open_vote:
            raise InputError("the vote had closed by the time that your last tap arrived")
        self.rounds[-1].act(voter, move)

    def recall(self, voter: str, vote: str, ballot: str) -> None:
        if vote == self.open_vote:
            self.rounds[-1].recall(voter, ballot)

    def table(self) -> list[list[Any]]:
        numbered = enumerate(self.rounds, 1)
        rows = [{"round": number} | row for number, each in numbered for row in each.rows()]
        return [list(COLUMNS), *([row.get(column, "") for column in COLUMNS] for row in rows)]


def _is_texts(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(text, str) for text in value.values())
