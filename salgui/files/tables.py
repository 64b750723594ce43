"""Read tables as people save them, and write ones that spreadsheets take literally."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import numpy as np

from salgui.files import workbooks
from salgui.files.output import replacing
from salgui.models.compute import checkpoint

MAX_BYTES = 2**30
SUFFIXES = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".dat")
_SEPARATORS = "\t;,| "
_MISSING = {"", ".", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_NUMERIC = re.compile(r"[-+−]?[\d.,]*\d[\d.,]*([eE][-+]?\d+)?")


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=separator != "\t"
    )
    return ((reader.line_num, row) for row in reader if any(row))


@dataclass(frozen=True, eq=False)
class Table:
    """Delimited text. Only the columns that are asked for are ever held as values."""

    path: Path
    text: str
    separator: str
    header_line: int
    names: tuple[str, ...]
    sheet: str | None = None  # of a workbook, whose rows are the lines of `text`

    def find(self, name: str) -> int:
        """A column's number, whatever the case of its name."""
        found = [
            n for n, each in enumerate(self.names) if each.casefold() == name.strip().casefold()
        ]
        if len(found) != 1:
            problem = "several columns are" if found else "no column is"
            raise ValueError(
                f"{self.path}: {problem} called {name!r}; it has {', '.join(self.names)}"
            )
        return found[0]

    def columns(
        self, numbers: Sequence[int], limit: int | None = None
    ) -> tuple[list[int], list[list[str]]]:
        """The line of each row, and the cells of some columns."""
        lines, header = [], list(self.names)
        cells: list[list[str]] = [[] for _ in numbers]
        try:
            for line, row in islice(_rows(self.text, self.separator), limit):
                if line <= self.header_line or row[0].startswith("# ") or not "".join(row).strip():
                    continue
                if (
                    row[0].strip() == header[0]
                    and [each.strip() for each in row[: len(header)]] == header
                ):
                    continue  # files joined end to end repeat their header
                if len(row) > len(header) and any(each.strip() for each in row[len(header) :]):
                    raise ValueError(
                        f"{self.path}, line {line}: there are more cells than the {len(header)} "
                        "columns; "
                        "decimal commas need quotes or another separator"
                    )
                if "\n" in "".join(row) and any(
                    cell.count(self.separator) >= len(header) - 1 for cell in row
                ):
                    raise ValueError(f"{self.path}: a quote is left open before line {line}")
                lines.append(line)
                for column, number in zip(cells, numbers, strict=True):
                    column.append(row[number].strip() if number < len(row) else "")
                if not line % 20_000:
                    checkpoint()
        except csv.Error as error:
            raise ValueError(f"{self.path}: a quote may be unclosed ({error})") from None
        return lines, cells

    def without(self, lines: Collection[int]) -> bytes:
        """The file as it was, less the rows that end on these lines."""
        if self.sheet is not None:
            return workbooks.without_rows(self.path.read_bytes(), self.sheet, lines)
        source, kept, start = list(io.StringIO(self.text, newline="")), [], 0
        for end, _ in _rows(self.text, self.separator):
            kept += [] if end in lines else source[start:end]
            start = end
        text = "".join(kept)
        return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # which Excel needs

    def numbers(self, name: str, lines: list[int], cells: list[str]) -> np.ndarray:
        """A column of positions as floats, with NaN where one is missing."""
        cleaned = [
            re.sub(r"[\s'’]", "", normalize("NFKC", each)).replace("−", "-") for each in cells
        ]
        grouping = self._thousands_mark(name, lines, cleaned)
        values = np.full(len(cells), np.nan)
        for index, text in enumerate(cleaned):
            if text.lower() not in _MISSING:
                try:
                    values[index] = float(text.replace(grouping, "").replace(",", "."))
                except ValueError:
                    where = f"{self.path}, line {lines[index]}"
                    raise ValueError(
                        f"{where}: {cells[index]!r} in {name} is not a number"
                    ) from None
        return values

    def _thousands_mark(self, name: str, lines: list[int], cells: list[str]) -> str:
        """Which of point and comma groups digits in a column, or "" if both are decimal marks."""
        marked = {mark: [each for each in cells if mark in each and each != "."] for mark in ",."}
        if both := next((each for each in marked[","] if "." in each), None):
            return "," if both.index(",") < both.index(".") else "."
        for mark, other in (",.", ".,"):
            if marked[mark] and all(
                re.fullmatch(rf"-?[1-9]\{mark}\d{{3}}", each) for each in marked[mark]
            ):
                if marked[other]:
                    return mark
                if any(re.fullmatch(r"-?\d{2,3}", each) for each in cells):
                    value = marked[mark][0]
                    raise ValueError(
                        f"{self.path}, line {lines[cells.index(value)]}: the {mark!r} of "
                        f"{value} in {name} "
                        "may mark decimals or thousands: save the table without digit grouping"
                    )
        return ""


def _header(text: str, separator: str, telling: Callable[[str], bool]) -> tuple[int, list[str]]:
    """The line and names of the fullest row of words that has data below it."""
    try:
        rows = [
            (line, [cell.strip() for cell in row])
            for line, row in islice(_rows(text, separator), 200)
        ]
    except csv.Error:
        return 0, []
    numbers = [sum(bool(_NUMERIC.fullmatch(c)) or 2 * telling(c) for c in row) for _, row in rows]
    best: tuple[int, list[str]] = 0, []
    for index, (line, row) in enumerate(rows):
        below = zip(rows[index + 1 : index + 20], numbers[index + 1 :], strict=False)
        fits = any(
            count >= 2 and abs(len(cells) - len(row)) <= len(row) // 2
            for (_, cells), count in below
        )
        if fits and not numbers[index] and sum(map(bool, row)) > sum(map(bool, best[1])):
            best = line, row
        if numbers[index] >= 2 and best[1]:
            break
    return best


def _texts(content: bytes) -> dict[str | None, str]:
    from charset_normalizer import from_bytes

    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("this is an old or a locked Excel workbook: save it as xlsx or CSV")
    if not content.startswith(b"PK\x03\x04"):
        return {None: str(from_bytes(content).best() or "")}
    texts: dict[str | None, str] = {}
    for title, rows in workbooks.read_sheets(content).items():
        csv.writer(text := io.StringIO(), delimiter="\t").writerows(rows)
        texts[title] = text.getvalue()
    return texts


def read_table(path: Path, telling: Callable[[str], bool] = lambda cell: False) -> Table:
    """Delimited text, or the first sheet of a workbook that holds a table.

    A row of data is known by two numbers, or by one cell that is `telling`.
    """
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path}: a table may have up to {MAX_BYTES // 2**20} MiB")
    try:
        texts = _texts(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    for sheet, text in texts.items():
        separators = _SEPARATORS if sheet is None else "\t"
        headers = {each: _header(text[:200_000], each, telling) for each in separators}
        # Names hold spaces more often than spaces separate them.
        widths = {each: len(names) for each, (_, names) in headers.items()}
        separator = max(widths, key=lambda c: min(widths[c], 1.5) if c == " " else widths[c])
        line, names = headers[separator]
        if names:
            names[0] = names[0].lstrip("#\ufeff ")
            return Table(path, text, separator, line, tuple(names), sheet)
    raise ValueError(f"{path}: found no row of column names with data below it")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.6g}"
    # A spreadsheet would run such text as a formula.
    return (
        f"'{value}"
        if isinstance(value, str) and value.lstrip()[:1] in ("=", "+", "-", "@")
        else value
    )


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode("utf-8", "replace"))
