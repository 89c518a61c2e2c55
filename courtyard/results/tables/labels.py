"""A column of names as integer codes, so that millions of rows need no Python string each."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from courtyard.results.tables.spelling import label

_PLAIN = r"^[!-&(-~]+( [!-&(-~]+)*$"  # ASCII names that need no tidying by `label`


@dataclass(frozen=True, eq=False)
class Labels:
    """`names` are distinct and sorted. Code 0 is always the empty name."""

    codes: np.ndarray
    names: pa.Array

    @classmethod
    def of(cls, cells: pd.Series) -> "Labels":
        codes, distinct = factorized(cells)
        if pd.api.types.is_integer_dtype(distinct.dtype):
            return cls.coded(codes, pa.array(distinct).cast(pa.string()))
        if not isinstance(distinct.dtype, pd.ArrowDtype | pd.StringDtype):
            distinct = pd.Index([label(cell) for cell in distinct], object)
        text = pc.cast(pa.chunked_array([pa.array(distinct)]), pa.string()).combine_chunks()
        odd = pc.invert(pc.match_substring_regex(text, _PLAIN))
        mended = pa.array([label(cell) for cell in text.filter(odd).to_pylist()], pa.string())
        return cls.coded(codes, pc.replace_with_mask(text, odd, mended))

    @classmethod
    def coded(cls, codes: np.ndarray, names: Sequence[str] | pa.Array) -> "Labels":
        """From names in any order, of which some may be the same. Code -1 is the empty name."""
        text = pa.concat_arrays([pa.array(names, pa.string()), pa.array([""])])
        rank = pc.rank(text, tiebreaker="dense").to_numpy().astype(np.int32) - 1
        firsts = np.empty(rank.max() + 1, np.int32)
        firsts[rank] = np.arange(len(rank))
        return cls(rank[codes], text.take(firsts))

    @classmethod
    def joined(cls, columns: Sequence["Labels"], rows: int) -> "Labels":
        """One name for each row, from several columns or from none."""
        if len(columns) == 1:
            return columns[0]
        key = combined([column.codes for column in columns], rows)
        _, firsts, codes = np.unique(key, return_index=True, return_inverse=True)
        parts = zip(*(column.at(firsts) for column in columns), strict=True)
        return cls.coded(codes, [" / ".join(filter(None, row)) for row in parts] or [""])

    def at(self, rows: np.ndarray | slice) -> np.ndarray:
        """These rows' names, as Python's strings."""
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return self.names.take(used).to_numpy(zero_copy_only=False)[codes]

    def name(self, row: int) -> str:
        return self.names[self.codes[row]].as_py()

    @functools.cached_property
    def natural_codes(self) -> np.ndarray:
        """Codes in which "ep9" comes before "ep10"."""
        order = np.argsort(pc.binary_length(self.names).to_numpy(), kind="stable")
        return np.argsort(order).astype(np.int32)[self.codes]


def combined(codes: Sequence[np.ndarray], rows: int) -> np.ndarray:
    """One number for each row, which is the same where all the codes are, and sorts as they do."""
    key = np.zeros(rows, np.int64)
    for column in codes:
        if key.max(initial=0) > 2**31:  # or the product could overflow
            key = np.unique(key, return_inverse=True)[1]
        key = key * (int(column.max(initial=0)) + 1) + column
    return key


def factorized(cells: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each row's code, with -1 for an empty cell, and the distinct cells."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.cat.codes.to_numpy(), cells.cat.categories
    if cells.dtype == object and pd.api.types.infer_dtype(cells).startswith("mixed"):
        cells = cells.map(_as_text, na_action="ignore")
    return pd.factorize(cells)


def _as_text(cell: object) -> str:
    """A list is written as a file would have it."""
    if isinstance(cell, list | tuple | np.ndarray):
        return f"[{', '.join(label(item) or 'null' for item in cell)}]"
    return cell if isinstance(cell, str) else label(cell)
