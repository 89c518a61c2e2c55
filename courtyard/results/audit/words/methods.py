"""A paragraph for a paper that says what this audit did, and nothing that it did not."""

from collections.abc import Iterator
from importlib.metadata import version

from courtyard.formatting import counted, listed
from courtyard.results.audit.analyse.answer import Answer
from courtyard.results.audit.analyse.standing import LEVEL
from courtyard.results.audit.analyse.trials import Trials
from courtyard.results.audit.words.choice import group_noun
from courtyard.results.audit.words.tables import on_bold

_TESTS = {
    "Fisher": "Fisher's exact test",
    "McNemar": "McNemar's exact test on shared trials",
    "Welch": "Welch's test",
    "paired t": "Student's paired test on shared trials",
    "assisted": "a test on prediction-powered estimates",
    "stratified": "a t-test stratified by {noun}, with Satterthwaite's degrees of freedom",
    "paired over groups": "a paired t-test over {noun}s",
}
_P_VALUES = {
    "exact": "exact",
    "permutations": "from seeded permutations",
    "normal": "from the normal approximation",
}


def methods(answer: Answer) -> str:
    sentences = [*_on_proxies(answer), *_on_models(answer)]
    sentences.append(f"The analysis used Courtyard {version('courtyard')}.")
    if answer.notes:
        sentences += ["Notes on the data:", *answer.notes]
    return " ".join(sentences)


def _on_proxies(answer: Answer) -> Iterator[str]:
    question, verdicts = answer.question, [v for v in answer.headline.values() if v.tau is not None]
    if not verdicts:
        return
    what = "each run's checkpoints" if question.step else "the models"
    yield (
        f"We ranked {what} by each proxy ({listed(list(answer.headline), 10)}) and by the real "
        f"outcome ({question.outcome}), and measured the agreement with Kendall's tau-b."
    )
    if question.run and not question.step:
        yield "A model's values are means over its runs."
    used = {verdict.p_method for verdict in verdicts if verdict.has_own_p}
    if question.step:
        yield (
            f"The run is the unit: we report the mean tau of {counted(verdicts[0].n, 'run')}, with "
            "the more cautious of Student's tests and intervals on the taus and on their Fisher "
            "transforms."
        )
    elif answer.overall is not None:
        yield f"We report the mean of the taus within each {' and '.join(question.by)}."
        if used:
            yield _on_mean_tau(used, "group")
    elif used:
        how = " or ".join(words for method, words in _P_VALUES.items() if method in used)
        yield f"Its p-value is two-sided and {how}, and its interval is a 95 % score interval."
    if checks := [check for verdict in verdicts for check in verdict.within]:
        shared = listed(sorted({check.column for check in checks}))
        yield (
            f"Rows with the same {shared} are not independent, so a direction also had to hold for "
            "the mean tau among them, and the largest p-value decided."
        )
        if used := {check.p_method for check in checks if check.p_method}:
            yield _on_mean_tau(used, shared)
    if answer.comparisons:
        how = "Student's paired test over runs" if question.step else "a jackknife over models"
        yield f"Two proxies were compared by the difference of their taus, with {how}."
    if answer.ceiling is not None:
        yield (
            "The ceiling is the tau that a perfect proxy could expect, given the outcomes' "
            "sampling noise, after their variance is reduced by that noise."
        )


def _on_mean_tau(used: set[str | None] | set[str], group: str) -> str:
    tests = ["a jackknife over models"] if "jackknife" in used else []
    if used != {"jackknife"}:
        tests.append(f"permuting the models in the same way in every {group}")
    return (
        f"That mean has a two-sided p-value from {' or '.join(tests)}, and a 95 % interval from "
        "the larger of that test's variance and a jackknife's."
    )


def _on_models(answer: Answer) -> Iterator[str]:
    across, noun = answer.across if len(answer.groups) > 1 else None, group_noun(answer)
    better = "Lower" if answer.question.real_lower else "Higher"
    yield f"{better} values of the outcome were taken as better."
    if standings := [group.trials for group in answer.groups if group.trials]:
        unit, is_grouped = standings[0].unit, len(answer.groups) > 1
        sizes = sorted({one.trials for trials in standings for one in trials.models})
        span = " to ".join(f"{size:,}" for size in dict.fromkeys([sizes[0], sizes[-1]]))
        yield f"Each model had {span} {unit}s{f' in each {noun}' if is_grouped else ''}."
        intervals = f"means have Student's 95 % intervals, with the {unit} as the unit."
        if standings[0].models[0].successes is not None:
            intervals = "success rates have Wilson's 95 % intervals."
        yield (
            f"Within a {noun}, {intervals}" if is_grouped else intervals[0].upper() + intervals[1:]
        )
    if answer.across:
        yield on_bold(answer)
        if tests := [pair.test for trials in standings for pair in trials.pairs] if across else []:
            yield (
                f"Within a {noun}, one was ruled out when another beat it with a two-sided p below "
                f"{LEVEL:g} over the number of its rivals, by {_named(tests, noun)}."
            )
    if across and across.scales:
        yield f"The {noun}s' outcomes are on very different scales, so no mean was tested."
    elif across:
        yield (
            f"A model's overall score is the mean of its means in {counted(across.groups, noun)}"
            f"{'' if across.sat_the_same else ', or in those that it sat'}, each weighing the same."
        )
        if not across.sat_the_same:
            yield f"Two models were compared on the {noun}s that both sat."
        if across.unit == "group":
            yield f"Its 95 % interval is Student's, and takes the {noun}s as a sample."
        else:
            carried = (
                f" and what one run carries from {noun} to {noun}" if across.unit == "run" else ""
            )
            yield (
                f"Its 95 % interval takes the {noun}s as fixed, and counts the noise of the "
                f"{across.unit}s{carried}."
            )
            if not all(one.stratified for one in across.models):
                yield f"Where one {noun} cannot show that noise, the {noun}s are taken as a sample."
    if race := answer.race:
        rule = "testing by betting (Waudby-Smith and Ramdas, arXiv:2010.09686)"
        if race.rule == "exact":
            rule = f"an exact alpha-spending boundary with a limit of {race.limit} pairs"
        yield (
            f"Policies were dropped round by round, by {rule}, at a level of {race.alpha:g}. "
            "The intervals do not allow for that stopping."
        )
    elif (trials := answer.standings) and trials.pairs:
        yield from _on_tests(trials, noun)
        if trials.lost:
            yield f"No winner was named, since lost {trials.unit}s could reverse the order."
        elif across and across.unit != "group":
            yield (
                f"A claim about other {noun}s like these had to pass a paired t-test over {noun}s "
                f"at the same level, with an error no smaller than that of the {across.unit}s."
            )
    if answer.question.simulated:
        yield (
            "Assisted estimates use prediction-powered inference (Angelopoulos et al., 2023), and "
            "assume that the real trials are a random subset of the simulated ones."
        )


def _named(tests: list[str], noun: str) -> str:
    return " or ".join(sorted({_TESTS[test].format(noun=noun) for test in tests}))


def _on_tests(trials: Trials, noun: str) -> Iterator[str]:
    tests = _named([pair.test for pair in trials.pairs], noun)
    count = len(trials.models)
    yield (
        f"Of the {count:,} models, one was ruled out as the best when another beat it with a "
        f"two-sided p below {LEVEL:g}{f'/{count - 1}' if count > 2 else ''}, by {tests}."
    )
    among = f", among the {trials.leaders} leaders" if trials.leaders < count else ""
    holm = " and after Holm's correction for all pairs" if count > 2 else ""
    if not trials.lost:
        yield f"Models that share no letter differ at that level{holm}{among}."
