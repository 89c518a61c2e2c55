"""The files that a visitor brought to the audit, as tables."""

import weakref
from dataclasses import dataclass

import pandas as pd
from tornado.httputil import HTTPFile, HTTPInputError, parse_multipart_form_data

from app.site.uploads import GROWTH, UPLOADS, Reservation
from app.views.page import Upload
from courtyard.checks import InputError
from courtyard.results.tables import FILE, SERVER, model_names, one_model_each, read_table

SEVERAL = "/"  # no file's name begins so. uploads.js sends several files as one form, named thus
_MOST_FILES = 100


@dataclass(frozen=True, eq=False)
class Files:
    outcomes: tuple[Upload, ...]  # several are one model each
    proxies: pd.DataFrame | None = None
    proxies_name: str = ""


def name_of(files: tuple[Upload, ...]) -> str:
    return files[0].name if len(files) == 1 else f"{len(files)} files"


def unpacked(upload: Upload) -> tuple[Upload, ...]:
    if not upload.name.startswith(SEVERAL):
        return (upload,)
    found: dict[str, list[HTTPFile]] = {}
    try:
        boundary = upload.content[2:200].partition(b"\r\n")[0]
        parse_multipart_form_data(boundary, upload.content, {}, found)
    except HTTPInputError:
        found.clear()
    files = tuple(Upload(one.filename, one.body) for each in found.values() for one in each)
    if not 0 < len(files) <= _MOST_FILES:
        raise InputError(f"choose from 1 to {_MOST_FILES} files")
    return files


def table_in(files: tuple[Upload, ...], header: str = "", sheet: str = "") -> pd.DataFrame:
    tables, cells = {}, 0
    for name, file in zip(model_names([file.name for file in files]), files, strict=True):
        try:
            table = read_table(file.content, header=header, sheet=sheet or None)
            SERVER.check(cells=(cells := cells + table.size))
            tables[name] = reserved(table, len(file.content))
        except InputError as problem:
            raise InputError(f"The file “{file.name}” cannot be read. {problem}") from None
    if len(files) == 1:
        return tables.popitem()[1]
    return reserved(one_model_each(tables, FILE, SERVER), sum(len(file.content) for file in files))


def reserved(table: pd.DataFrame, paid_bytes: int = 0) -> pd.DataFrame:
    """Reserve memory for as long as the table lives, as if it had come as CSV. A packed file has
    paid only for its own size."""
    as_csv = max(int(table.memory_usage(index=False).sum()) - 3 * table.size, 3 * table.size)
    weakref.finalize(table, Reservation(UPLOADS, GROWTH * (as_csv - paid_bytes)).release)
    return table
