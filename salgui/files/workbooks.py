"""Excel workbooks, as rows of text."""

import io
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZipFile

MAX_UNPACKED = 2**28


@contextmanager
def _opened(content: bytes, **options: bool) -> Iterator[Any]:
    from openpyxl import load_workbook

    try:
        unpacked = sum(each.file_size for each in ZipFile(io.BytesIO(content)).infolist())
        if unpacked > MAX_UNPACKED:
            raise OverflowError(f"it unpacks to over {MAX_UNPACKED // 2**20} MiB")
        with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
            yield load_workbook(io.BytesIO(content), **options)
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise ValueError(f"the workbook cannot be read ({error}): save it as CSV") from None


def _text(value: object, formula: object) -> str:
    # A formula that no spreadsheet has yet computed must not pass for an empty cell.
    return " ".join(str(formula or "" if value is None else value).splitlines())


def read_sheets(content: bytes) -> dict[str, list[list[str]]]:
    """Every row of each visible sheet, by the sheet's title."""
    sheets = {}
    with (
        _opened(content, read_only=True, data_only=True) as values,
        _opened(content, read_only=True) as formulas,
    ):
        for sheet, source in zip(values.worksheets, formulas.worksheets, strict=True):
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # which some programs state wrongly
                source.reset_dimensions()
                sheets[sheet.title] = [
                    [_text(c.value, c.data_type != "str" and f) for c, f in zip(*pair, strict=True)]
                    for pair in zip(sheet.rows, source.values, strict=True)
                ]
    return sheets


def without_rows(content: bytes, title: str, rows: Collection[int]) -> bytes:
    """The workbook less some rows of a sheet. Formulas become values, since their cells move."""
    result = io.BytesIO()
    with _opened(content, data_only=True) as book:
        for row in sorted(rows, reverse=True):
            book[title].delete_rows(row)
        book.save(result)
    return result.getvalue()
