"""What a researcher came to learn, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass

from courtyard.formatting import listed, two_places
from courtyard.results.audit.analyse.answer import Answer
from courtyard.results.audit.analyse.standing import LEVEL
from courtyard.results.audit.analyse.verdicts import BETTER, WORSE
from courtyard.results.audit.words.advice import advice, race_command
from courtyard.results.audit.words.choice import choice
from courtyard.results.audit.words.sentences import on_headline


@dataclass(frozen=True)
class Finding:
    question: str
    answer: str  # in a few words
    details: str
    command: str | None = None  # to run, as the details say


def findings(answer: Answer) -> tuple[Finding, ...]:
    found = []
    if answer.headline:
        proxies = "these proxies" if len(answer.headline) > 1 else "this proxy"
        found.append(_finding(f"Can I trust {proxies}?", _trust(answer)))
    which, race = "checkpoint" if answer.question.step else "model", answer.next_race
    return (
        *found,
        _finding(f"Which {which} should I take?", choice(answer)),
        _finding(
            "What should I measure next?", advice(answer), race_command(race) if race else None
        ),
    )


def _finding(question: str, sentences: Iterator[str | None], command: str | None = None) -> Finding:
    brief, *rest = filter(None, sentences)
    return Finding(question, brief, " ".join(rest), command)


def _trust(answer: Answer) -> Iterator[str | None]:
    verdicts = answer.headline
    good, bad = ([n for n, v in verdicts.items() if v.direction == one] for one in (BETTER, WORSE))
    name = next(iter(good or verdicts))
    best = verdicts[name]
    if good:
        yield _on_the_good(answer, good)
    elif len(bad) == len(verdicts):
        yield "No: it points the wrong way." if len(bad) == 1 else "No: they point the wrong way."
    else:
        yield "This table cannot say." if best.tau is None else "Not on this evidence."
    yield on_headline(answer, name)
    if bad and name not in bad:
        yield f"Worse than chance: {listed(bad)}."
    if (ceiling := answer.ceiling) is not None and best.tau is not None:
        yield (
            f"With outcomes this noisy, a perfect proxy could expect about {two_places(ceiling)}."
            if ceiling
            else "The outcomes differ by no more than their noise, so even a perfect proxy would "
            "order them little better than chance."
        )
        if ceiling and best.tau > ceiling:
            yield "That is an average, and errs low, so a proxy can come out above it."
    yield _on_rivals(answer, name)
    if len(verdicts) > 1 and _cover_differs(answer):
        yield "The proxies cover different models, so their taus are not like for like."


def _on_the_good(answer: Answer, good: list[str]) -> str:
    verdicts, names = answer.headline, listed(good, 3)
    if min(verdicts[name].p_value or 0 for name in good) * len(verdicts) >= LEVEL:
        return (
            f"Not yet: {names} passed, but with {len(verdicts)} proxies tried that could be luck."
        )
    if len(good) > 1:
        return f"{names} beat chance."
    misses = answer.overall is None and verdicts[good[0]].regret
    return f"{names} beats chance{', but misses the measured best' if misses else ''}."


def _on_rivals(answer: Answer, name: str) -> str | None:
    """The leader was picked by its tau, so the level allows for every pair."""
    beaten, level_with = list[str](), list[str]()
    for one in answer.comparisons:
        if name in (one.a, one.b):
            rival, lead = (one.b, one.difference) if one.a == name else (one.a, -one.difference)
            told = lead > 0 and one.p_value < LEVEL / len(answer.comparisons)
            (beaten if told else level_with).append(rival)
    sides = {"is clearly better than": beaten, "is not shown to be better than": level_with}
    clauses = [f"{verb} {listed(rivals)}" for verb, rivals in sides.items() if rivals]
    return f"{name} {', but '.join(clauses)}." if clauses else None


def _cover_differs(answer: Answer) -> bool:
    return any(len({one.known.tobytes() for one in g.paired.values()}) > 1 for g in answer.groups)
