"""Names as people spell them, for every stage to match and quote alike."""

import re
import unicodedata
from typing import Any

import pandas as pd

_NOT_PRINTED = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+")
# A spreadsheet set to split at semicolons starts a new cell after each, quoted or not.
FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[=+\-@])""")
_MARKED_AS_TEXT = re.compile(FORMULA_START.pattern.replace(")", ")'", 1))
_DOWN = r"[↓⬇⇩🔻]|\\downarrow|(?:lower|smaller)[ _]is[ _]better"
_UP = r"[↑⬆⇧🔺]|\\uparrow|(?:higher|larger)[ _]is[ _]better"
_ARROW = re.compile(
    rf"[(\[$]*(?:(?P<lower>{_DOWN})|(?P<higher>{_UP}))\ufe0f*[$)\]]*", re.IGNORECASE
)


def label(cell: Any) -> str:
    """A cell as a name on one line. A spreadsheet's 224.0 is the text file's 224."""
    if not isinstance(cell, str):
        if pd.isna(cell) is True:
            return ""
        cell = str(cell).removesuffix(".0")
    if "'" in cell:  # as a CSV that is safe for a spreadsheet has it
        cell = _MARKED_AS_TEXT.sub(r"\1", cell)
    return unicodedata.normalize("NFC", _NOT_PRINTED.sub(" ", cell).strip())


def name_key(name: str) -> str:
    """A model's or a group's name, whatever its case, its letters' width or a full stop."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def column_key(name: str) -> str:
    """A column's name without what people vary: its case, spaces and dashes, bold and arrows."""
    return re.sub(r"[ _-]+", " ", _ARROW.sub("", label(name)).casefold().strip("* "))


def arrow(name: str) -> str | None:
    """Either "lower" or "higher", if a name such as "WER (↓)" says which is better."""
    found = _ARROW.search(name)
    return found.lastgroup if found else None


def quote(cell: Any) -> str:
    """A cell as a message shows it: short, and on one line."""
    text = label(cell)
    return f"'{text if len(text) <= 60 else text[:57] + '...'}'"
