"""Parquet, of which only the wanted columns are unpacked."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from courtyard.checks import InputError
from courtyard.pacing import checkpoint
from courtyard.results.tables.formats.sheet import Selection, TableBuilder
from courtyard.results.tables.spelling import label, quote

_MOST_BATCH_ROWS = 65_536


def parquet_table(data: bytes, selection: Selection) -> pd.DataFrame:
    try:
        return _table(parquet.ParquetFile(pa.BufferReader(data)), selection)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError):
        raise InputError("The file cannot be read as Parquet. Save it again, or as CSV.") from None


def _table(file: parquet.ParquetFile, selection: Selection) -> pd.DataFrame:
    about, limits = file.metadata, selection.limits
    every = [name for name, _ in _flattened(file.schema_arrow.empty_table())]
    kept = [name for name in every if selection.keeps(name)]
    if twice := [name for name, count in Counter(kept).items() if count > 1]:
        raise InputError(f"Two columns are named {quote(twice[0])}. Rename one.")
    limits.check(about.num_rows, len(kept), about.num_rows * len(kept))
    chunks = [
        chunk
        for group in map(about.row_group, range(about.num_row_groups))
        for chunk in map(group.column, range(group.num_columns))
        if _is_within(chunk.path_in_schema, kept)
    ]
    sizes = [chunk.total_uncompressed_size for chunk in chunks]
    limits.check(cells=sum(chunk.num_values for chunk in chunks), unpacked=sum(sizes))
    # One long text may stand for a whole column, so a batch is as short as that would need.
    rows = min(max(20 * limits.unpacked_bytes // max(sizes, default=1), 1), _MOST_BATCH_ROWS)
    builder = TableBuilder(limits)
    for batch in file.iter_batches(rows, columns=kept):
        checkpoint()
        found = dict(_flattened(pa.Table.from_batches([batch])))
        builder.add(
            len(batch), {n: _text(found[name].combine_chunks()) for n, name in enumerate(kept)}
        )
    table = builder.table([*map(label, kept)])
    for index in (file.schema_arrow.pandas_metadata or {}).get("index_columns", ()):
        if isinstance(index, dict) and index["name"]:  # pandas stores only a range's ends
            name, numbers = (
                label(index["name"]),
                range(index["start"], index["stop"], index["step"]),
            )
            if name not in every and len(numbers) == len(table):
                table.insert(0, name, numbers)
                every.insert(0, name)
    table.attrs["columns"] = every
    return table


def _is_within(path: str, columns: list[str]) -> bool:
    """A list's items lie below their column, as in "success.list.element"."""
    return path in columns or path.partition(".list.")[0] in columns


def _flattened(table: pa.Table) -> Iterator[tuple[str, pa.ChunkedArray]]:
    """A struct "eval" with a field "loss" gives the column "eval.loss"."""
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return zip(table.column_names, table.columns, strict=True)


def _text(cells: pa.Array) -> pa.Array:
    """Lists are written as JSON's are. What has no text, such as a picture, shows its type."""
    try:
        if isinstance(cells, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
            lists = cells.cast(pa.list_(pa.string()))
            items = pa.ListArray.from_arrays(lists.offsets, lists.values.fill_null("null"))
            return pc.binary_join_element_wise("[", pc.binary_join(items, ", "), "]", "")
        return cells.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid, pa.ArrowTypeError):
        return pa.repeat(f"({str(cells.type)[:20]})", len(cells))
