"""What a lecturer can put to the room: a question or the game. Making either may take a while."""

import abc
import itertools
import sys
import time
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from app.site.classes.questions import DAMAGED, QuestionCopy, is_texts
from app.views.questions import nearest
from courtyard import checks
from courtyard.checks import InputError
from zoo.lab import game
from zoo.lab.game import Moves

MOST_STUDENTS = 1000
RULE_PLAYS = 200  # each rule plays the class's zoo with this many lucks
GAME = "game"
OPEN = "open"
TOO_LATE = "the vote had closed before your last tap, so that was not counted"

_Ballot = TypeVar("_Ballot")


class Round(abc.ABC, Generic[_Ballot]):
    """`votes` has the ballots of each vote by voter. Only the last can be open."""

    next_stages: ClassVar[Mapping[str, tuple[str, ...]]]
    most_votes: ClassVar[int]

    def __init__(self, key: str) -> None:
        self.key, self.stage = key, OPEN
        self.votes: list[dict[str, _Ballot]] = [{}]
        self.revision = 0  # counts the ballots that came after their vote had closed
        self._closed = [0.0]  # when each vote closed, in seconds since the epoch
        self._awaited: set[str] = set()  # who saw the last vote open, and has no ballot in it
        self._record: dict[str, Any] | None = None  # cached, since most rounds no longer change

    def advance(self, stage: str) -> None:
        is_one_too_many = stage == OPEN and len(self.votes) == self.most_votes
        if stage not in self.next_stages[self.stage] or is_one_too_many:
            raise InputError("the class has moved on from that")
        if self.stage == OPEN:
            self._closed[-1] = time.time()
        if stage == OPEN:
            self.votes.append({})
            self._closed.append(0.0)
            self._awaited.clear()
        self.stage, self._record = stage, None

    def act(self, vote: int, voter: str, move: str, tapped: float) -> str:
        """A move counts if it was `tapped` in time, whenever it arrives. Returns the ballot."""
        if not self._is_open(vote) and not tapped <= self._closed[vote]:
            raise InputError(TOO_LATE)
        name, _, argument = move.partition(" ")
        self._file(vote, voter, self._after(self.votes[vote].get(voter), name, argument))
        return str(self.votes[vote][voter])

    def recall(self, vote: int, voter: str, text: str) -> None:
        """Take a ballot that was once counted, and that this process may lack."""
        known, ballot = self.votes[vote].get(voter), self._parse(text)
        if known is None or self._may_become(known, ballot):
            self._file(vote, voter, ballot)

    def absorb(self, other: "Round[Any]", fresher: Container[str]) -> None:
        """Take the ballots that only another copy has, and those of voters `fresher` there."""
        for vote, ballots in enumerate(other.votes[: len(self.votes)]):
            for voter, ballot in ballots.items():
                if voter in fresher or voter not in self.votes[vote]:
                    self.recall(vote, voter, str(ballot))

    def await_ballot(self, voter: str) -> None:
        is_new = voter not in self._awaited and voter not in self.votes[-1]
        if is_new and self.stage == OPEN and len(self._awaited) < MOST_STUDENTS:
            self._awaited.add(voter)
            self._record = None

    def excuse(self, voter: str) -> None:
        self._awaited.discard(voter)
        self._record = None

    def audience(self) -> set[str]:
        """Who has seen the last vote open, whether or not they are connected now."""
        return self._awaited.union(self.votes[-1])

    def finished(self) -> set[str]:
        return set(self.votes[-1])

    def record(self) -> dict[str, Any]:
        self._record = self._record or self._describe()
        return self._record

    def restore(self, record: Mapping[str, Any]) -> None:
        match record:
            case {
                "stage": str(stage),
                "votes": list(votes),
                "closed": list(closed),
                "awaited": list(awaited),
            } if all(map(is_texts, votes)) and len(closed) == len(votes):
                checks.whole_number("the number of votes", len(votes), 1, self.most_votes)
                checks.whole_number("the number of ballots", max(map(len, votes)), 0, MOST_STUDENTS)
                self.stage = checks.one_of("a stage", stage, self.next_stages)
                self.votes = [{v: self._parse(text) for v, text in each.items()} for each in votes]
                self._closed = [checks.number("a time", each, 0, 1e12) for each in closed]
                self._awaited = set(map(str, awaited))
            case _:
                raise InputError(DAMAGED)

    @abc.abstractmethod
    def rows(self) -> Iterator[dict[str, Any]]:
        """The tallies for a spreadsheet, with nothing that tells one student from another."""

    @abc.abstractmethod
    def _after(self, ballot: _Ballot | None, move: str, argument: str) -> _Ballot: ...

    @abc.abstractmethod
    def _parse(self, text: str) -> _Ballot:
        """The inverse of `str`."""

    def _describe(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "stage": self.stage,
            "votes": [{voter: str(own) for voter, own in vote.items()} for vote in self.votes],
            "closed": list(self._closed),
            "awaited": sorted(self._awaited),
        }

    def _may_become(self, known: _Ballot, ballot: _Ballot) -> bool:
        return True

    def _is_open(self, vote: int) -> bool:
        return self.stage == OPEN and vote == len(self.votes) - 1

    def _file(self, vote: int, voter: str, ballot: _Ballot) -> None:
        ballots = self.votes[vote]
        if ballots.get(voter) == ballot:
            return
        if voter not in ballots and len(ballots) >= MOST_STUDENTS:
            raise InputError(f"a vote takes {MOST_STUDENTS:,} ballots at most")
        ballots[voter], self._record = ballot, None
        if ballots is self.votes[-1]:
            self._awaited.discard(voter)
        if not self._is_open(vote):
            self.revision += 1


class Poll(Round[int]):
    """A ballot is a choice's place in the list."""

    next_stages: ClassVar = {OPEN: ("shown",), "shown": (OPEN, "revealed"), "revealed": ()}
    most_votes = 2

    def __init__(self, key: str, question: QuestionCopy) -> None:
        super().__init__(key)
        self.question, self.labels = question, question.labels

    def shown_splits(self) -> list[list[int]]:
        """Each choice's count, in each vote that the lecturer has shown."""
        return self._splits()[: -1 if self.stage == OPEN else None]

    def rows(self) -> Iterator[dict[str, Any]]:
        for vote, split in enumerate(self._splits(), 1):
            for place, label in enumerate(self.labels):
                yield {
                    "question": self.question.text,
                    "vote": vote,
                    "choice": label,
                    "students": split[place],
                    "right": _yes_or_no(place == self.question.right),
                }

    def _describe(self) -> dict[str, Any]:
        return super()._describe() | {"question": self.question._asdict()}

    def _splits(self) -> list[list[int]]:
        counts = [Counter(vote.values()) for vote in self.votes]
        return [[count[place] for place in range(len(self.labels))] for count in counts]

    def _after(self, ballot: int | None, move: str, argument: str) -> int:
        if move == "pick":
            return self._parse(argument)
        values = self.question.values
        if move == "value" and argument in values:
            return values.index(argument)
        if move == "number" and self.question.unit is not None:
            typed = checks.parsed_decimal(argument.strip().removesuffix(self.question.unit))
            if isinstance(typed, str) or not 0 <= typed < sys.float_info.max:
                raise InputError("type a number in digits, with no minus sign, or tap a choice")
            return values.index(nearest(values, typed))
        raise InputError("that is no answer to this question")

    def _parse(self, text: str) -> int:
        return checks.whole_number("a choice", checks.parsed(text), 0, len(self.labels) - 1)


class Contest(Round[Moves]):
    """The game, on a zoo that nobody can look up. Launches cannot be taken back."""

    results = "picks", "regrets", "curse"
    next_stages: ClassVar = {OPEN: ("picks",)} | dict.fromkeys(results, results)
    most_votes = 1

    def __init__(self, seed: str) -> None:
        super().__init__(GAME)
        self.dealt = game.deal(seed)
        lucks = [self.dealt.with_luck(f"rule {play}") for play in range(RULE_PLAYS)]
        self.rule_regrets = {
            name: np.array([rule(luck).regret for luck in lucks])
            for name, rule in game.RULES.items()
        }

    def moves(self, voter: str) -> Moves:
        return self.votes[-1].get(voter, Moves())

    def finished(self) -> set[str]:
        return {voter for voter, moves in self.votes[-1].items() if moves.is_committed}

    def outcome(self, voter: str) -> game.Outcome:
        moves = self.moves(voter)
        return self.dealt.with_luck(voter).outcome(moves.pick, np.array(moves.spent))

    def outcomes(self) -> list[game.Outcome]:
        """By the truth of the pick, and then by what was measured."""
        found = map(self.outcome, self.finished())
        return sorted(found, key=lambda own: (own.true, own.pick, own.measured or 0))

    def rows(self) -> Iterator[dict[str, Any]]:
        for outcome, alike in itertools.groupby(self.outcomes()):
            measured = "" if outcome.measured is None else round(100 * outcome.measured, 1)
            yield {
                "question": "The game",
                "vote": 1,
                "choice": self.dealt.names[outcome.pick],
                "students": len(list(alike)),
                "right": _yes_or_no(not outcome.regret),
                "measured (%)": measured,
                "true (%)": round(100 * outcome.true, 1),
                "regret (points)": round(100 * outcome.regret, 1),
            }

    def _after(self, ballot: Moves | None, move: str, argument: str) -> Moves:
        return (ballot or Moves()).after(move, argument)

    def _parse(self, text: str) -> Moves:
        return Moves.parse(text)

    def _may_become(self, known: Moves, ballot: Moves) -> bool:
        keeps_launches = all(new >= old for old, new in zip(known.spent, ballot.spent, strict=True))
        return keeps_launches and not known.is_committed


def _yes_or_no(holds: bool) -> str:
    return "yes" if holds else "no"
