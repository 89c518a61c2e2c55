"""Tables for LaTeX, and text that can be pasted into it. Both compile with plain pdfLaTeX."""

import re
import unicodedata
import warnings

from courtyard.checks import InputError, one_of
from courtyard.formatting import listed
from courtyard.results.audit.analyse.answer import Answer
from courtyard.results.audit.analyse.standing import LEADERS
from courtyard.results.audit.words import tables
from courtyard.results.tables import label, quote

TABLES = {
    "proxies": tables.headline_table,
    "tasks": tables.tasks_table,
    "models": tables.every_model_table,
    "groups": tables.groups_table,
}


def _greek(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if letter.isupper() else name


_MATHS = {
    **{letter: f"\\{_greek(letter)}" for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"},
    **{"≥": r"\geq", "≤": r"\leq", "≈": r"\approx", "≠": r"\neq", "×": r"\times", "±": r"\pm"},
    **{"↑": r"\uparrow", "↓": r"\downarrow", "→": r"\rightarrow", "←": r"\leftarrow"},
    **{"−": "-", "·": r"\cdot", "∞": r"\infty", "°": r"^\circ", "†": r"\dagger", "‡": r"\ddagger"},
    **{"<": "<", ">": ">", "|": "|", "\\": r"\backslash", "~": r"\sim"},
}
_TEXT = {
    **{character: f"${command}$" for character, command in _MATHS.items()},
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"^": r"\^{}", '"': r'\texttt{"}', "[": "{[}", "]": "{]}", "*": "{*}", "`": r"\`{}"},
    **{"–": "--", "—": "---", "’": "'", "\u2018": "`", "“": "``", "”": "''"},
    **{letter: letter for letter in "ßøØæÆœŒłŁ"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_SMALL = re.compile(r"[₀-₉]+(?:\.[₀-₉]+)?|[⁰¹²³⁴-⁹⁺⁻]+|.", re.DOTALL)
# What LaTeX would misread in a paragraph, as words that suit any other program too.
_IN_WORDS = {"%": "percent", "&": "and", "_": " ", "<": "below", ">": "above", '"': "'"}


def as_latex(answer: Answer, which: str | None = None) -> str:
    """A tabular, with booktabs' rules, for the author's own table and caption."""
    which = one_of("the table", which or _usual_table(answer), TABLES)
    if not (table := TABLES[which](answer)):
        raise InputError(f"This audit has no table of {which}.")

    def line(row: tuple[str, ...], labels: int) -> str:
        return " & ".join([*map(escaped, row[:labels]), *map(_number, row[labels:])]) + r" \\"

    rows = [line(row, table.labels) for row in table.rows]
    if table.totals:
        rows.insert(-table.totals, r"\midrule")
    comments = [f"{table.title}. This needs the booktabs package.", answer.understood]
    comments += filter(None, [table.legend])
    if any("letters" in row for row in (table.header, *table.rows)):
        comments.append("Models that share a letter are not told apart.")
    if answer.standings and len(answer.standings.models) > LEADERS:
        comments.append(f"Only the {LEADERS} leaders have letters.")
    cells = [cell for row in (table.header, *table.rows) for cell in row]
    for note in (unset := _on_unset(cells)):
        warnings.warn(note, stacklevel=3)
    comments += [f"Note: {note}" for note in (*answer.notes, *unset)]
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{'l' * table.labels}{'r' * (len(table.header) - table.labels)}}}",
            r"\toprule",
            line(table.header, len(table.header)),
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            *(f"% {label(comment)}" for comment in comments),
            "",
        ]
    )


def _number(cell: str) -> str:
    """An interval in brackets is set small, and its value in bold if the cell is."""
    value, bracket, rest = re.sub(r"(?<![e-])-(?=\d)", "$-$", escaped(cell)).partition(" {[}")
    value = rf"\textbf{{{value}}}" if isinstance(cell, tables.Bold) else value
    return rf"{value} {{\scriptsize[{rest.replace('{]}', ']')}}}" if bracket else value


def _usual_table(answer: Answer) -> str:
    return "proxies" if answer.headline else "tasks" if answer.across else "models"


def _on_unset(names: list[str]) -> list[str]:
    """A note on the names that pdfLaTeX has no letters for."""
    unset = [n for n in dict.fromkeys(names) if not all(map(_piece, _SMALL.findall(n)))]
    if not unset:
        return []
    return [
        f"pdfLaTeX cannot set {listed([*map(quote, unset)])}, so Unicode's numbers stand in. "
        "Rename them, or write them back in and use XeLaTeX."
    ]


def escaped(text: str) -> str:
    return _SMALL.sub(lambda found: _piece(found[0]) or f"U+{ord(found[0]):04X}", text)


def pastable(text: str) -> str:
    """A paragraph with nothing that LaTeX would misread. Only a name's symbols need commands."""
    text = text.replace("--", "").translate(
        {ord(k): f" {v} " if v.isalpha() else v for k, v in _IN_WORDS.items()}
    )
    text = re.sub(r"[#$^~\\{}|]", " ", text)
    text = _SMALL.sub(lambda one: one[0] if one[0].isascii() else escaped(one[0]), text)
    return re.sub(r" (?=[.,)])", "", " ".join(text.split()))


def _piece(piece: str) -> str | None:
    """LaTeX for one character, or for a run of small digits. None if there is none."""
    if piece in _TEXT or (piece.isascii() and piece.isprintable()):
        return _TEXT.get(piece, piece)
    plain = unicodedata.normalize("NFKC", piece)
    mark = {"<sub>": "_", "<super>": "^"}.get(unicodedata.decomposition(piece[0]).split(" ")[0])
    if mark and (small := plain.replace("−", "-")).isascii():
        return f"${mark}{{{small}}}$"
    letter, *accents = list(unicodedata.normalize("NFD", piece))
    if letter.isascii() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    pieces = [*map(_piece, plain)] if plain != piece else [None]
    return None if None in pieces else "".join(filter(None, pieces))
