"""An answer for a terminal or a notebook."""

import html
from collections.abc import Iterator

from courtyard.results.audit.analyse.answer import Answer, Group
from courtyard.results.audit.analyse.standing import LEADERS
from courtyard.results.audit.words import sentences, tables
from courtyard.results.audit.words.findings import findings
from courtyard.results.audit.words.tables import Bold, Table
from courtyard.results.tables import with_notes


def as_text(answer: Answer, details: bool = False) -> str:
    """The findings and the main tables. `details` adds every group's, and every pair."""
    blocks = ["\n".join(with_notes(answer.understood, answer.notes))]
    blocks += ["\n  ".join(filter(None, vars(one).values())) for one in findings(answer)]
    blocks += map(_aligned, filter(None, _main_tables(answer)))
    if details:
        if len(answer.groups) > 1:
            pairs = tables.pairs_table(answer.across, answer.outcome.is_rate)
            blocks += [_aligned(pairs)] if pairs else []
        blocks += [block for group in answer.groups for block in _group_text(answer, group)]
        blocks += filter(None, [sentences.on_chance(answer)])
    return "\n\n".join(blocks)


def as_notebook_html(answer: Answer) -> str:
    def cells(tag: str, row: tuple[str, ...]) -> str:
        shown = (
            f"<b>{html.escape(one)}</b>" if isinstance(one, Bold) else html.escape(one)
            for one in row
        )
        return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in shown)}</tr>"

    blocks = [f"<p>{html.escape(line)}</p>" for line in with_notes(answer.understood, answer.notes)]
    blocks += [
        "<p><b>{}</b> <i>{}</i> {} <code>{}</code></p>".format(
            *(html.escape(part or "") for part in vars(one).values())
        )
        for one in findings(answer)
    ]
    for table in filter(None, _main_tables(answer)):
        rows = cells("th", table.header) + "".join(cells("td", row) for row in table.rows)
        blocks.append(f"<table><caption>{html.escape(table.title)}</caption>{rows}</table>")
        blocks.append(f"<p><small>{html.escape(table.legend)}</small></p>")
    # Dollar signs in a user's names are not formulas.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(blocks)}</div>'


def _main_tables(answer: Answer) -> list[Table]:
    found = [tables.headline_table(answer)]
    if answer.overall is None:
        return [*found, tables.models_table(answer, answer.groups[0].trials)]
    by_group = [tables.groups_table(answer)] if answer.headline or not answer.across else []
    return [*found, tables.tasks_table(answer, LEADERS), *by_group]


def _group_text(answer: Answer, group: Group) -> Iterator[str]:
    is_rate = answer.outcome.is_rate
    found = [
        tables.comparisons_table(group.comparisons),
        *(tables.wrong_table(group, proxy) for proxy in group.proxies),
        tables.pairs_table(group.trials, is_rate),
    ]
    if group.name is not None:
        yield f"{group.name}\n{'=' * min(len(group.name), 100)}"
        found[:0] = tables.proxies_table(group), tables.models_table(answer, group.trials)
    on_proxies = [sentences.on_proxy(group, proxy) for proxy in group.proxies]
    yield "\n".join([*on_proxies, *sentences.on_trials(answer, group)])
    yield from map(_aligned, filter(None, found))


def _aligned(table: Table) -> str:
    starred = (
        [f"*{cell}" if isinstance(cell, Bold) else cell for cell in row] for row in table.rows
    )
    rows = (table.header, *starred)
    widths = [min(max(map(len, column)), 70) for column in zip(*rows, strict=True)]
    sides = "<" * table.labels + ">" * (len(widths) - table.labels)
    layout = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    lines = [layout.format(*row) for row in rows]
    lines += filter(None, [table.legend.replace("Bold marks", "A star marks")])
    return "\n".join([table.title, *(f"  {line.rstrip()}" for line in lines)])
