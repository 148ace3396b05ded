"""Rows as a table: where the header is, and which column is which."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..validation import check_choice
from .cells import has_digit, is_number, is_time, tidy
from .headings import Column, Names, matching
from .text_files import FilePath, Row, TextFile
from .workbooks import sheet_rows

OTHER_FORMATS = {".xls", ".ods", ".numbers", ".zip", ".bz2", ".xz", ".parquet", ".json", ".jsonl", ".pdf"}
HEAD_ROWS = 1000
LOWEST_HEADER = 50
ROWS_PER_CHUNK = 100_000


def n_filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


class Table:
    """A file being read. `head` has its first rows to look at; `rows` or `columns` then reads it, once."""

    def __init__(
        self,
        path: FilePath,
        *,
        header: bool | None,
        separator: str | None,
        encoding: str | None,
        quotes: bool,
        sheet: str | None,
        ragged: bool = False,
    ) -> None:
        check_choice("header", header, (None, True, False))
        path = Path(path).expanduser()
        self.name = path.name
        self.has_header = header  # what the caller says
        self.header: list[str] = []
        self.separator: str | None = None
        self._form: dict[str, str] = {}
        self._text: TextFile | None = None
        if path.suffix.lower() in OTHER_FORMATS or path.is_dir():
            raise ValueError(f"{path.name} cannot be read as it is. Unpack it, or save it as .csv or .xlsx.")
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            self._rest = sheet_rows(path, sheet)
        else:
            self._text = text = TextFile(path, separator, encoding, quotes, ragged)
            self._rest, self.separator = iter(text), text.separator
            self._form = {"separator": repr(text.separator), "encoding": text.encoding}
        self.head = list(_tidied(islice(self._rest, HEAD_ROWS)))
        if not self.head:
            raise ValueError(f"{self.name} is empty.")

    @property
    def width(self) -> int:
        """The number of columns up to the last that has a name, or with no header a value."""
        rows = [self.header] if self.header else [cells for _, cells in self.head]
        return max(n + 1 for cells in rows for n, cell in enumerate(cells) if cell)

    @property
    def top(self) -> int:
        """The first row of `head` that has more than one cell, and so is no title."""
        return next((row for row, (_, cells) in enumerate(self.head) if n_filled(cells) > 1), 0)

    def sample(self, column: int, start: int = 0) -> list[str]:
        """A column's cells in `head`."""
        return [cells[column] if column < len(cells) else "" for _, cells in self.head[start:]]

    def row_naming(self, roles: Iterable[tuple[Column, Names]], at_least: int) -> int | None:
        """The row of `head` that names most of the roles, if it names enough of them."""
        roles = list(roles)
        if any(isinstance(given, str) for given, _ in roles):
            at_least = 1
        rows = [cells for _, cells in self.head[:LOWEST_HEADER]]
        counts = [len({n for role in roles for n in matching(cells, *role)[:1]}) for cells in rows]
        return counts.index(max(counts)) if max(counts) >= at_least and self.has_header is not False else None

    def looks_like_header(self, row: int) -> bool | None:
        """Whether a row is a header, by the shape of the values under it. None if they do not tell."""
        names = self.head[row][1]
        below = [cells for _, cells in self.head[row + 1 :]]
        values = {cell for cells in below for cell in cells if cell}
        if not below or any(name in values or is_number(name) for name in names):
            return False
        verdict = None if n_filled(names) >= max(map(n_filled, below)) else False
        for n, name in enumerate(names):
            column = [cell for cell in self.sample(n, row + 1) if cell]
            if not (name and column and all(map(has_digit, column))):
                continue
            # A few codes such as "7up" under a word may be chance.
            are_codes = not has_digit(name) and (len(set(column)) > 4 or all(map(is_time, column)))
            if len(column) > 1 and (are_codes or all(map(is_number, column))):
                return True
            if has_digit(name):
                verdict = False
        return verdict

    def settle_header(self, row: int, looks_like_one: bool | None) -> None:
        """Take a row as the header if the caller says so, or else if it looks like one; or ask."""
        is_header = looks_like_one if self.has_header is None else self.has_header
        if is_header is None:
            line, cells = self.head[row]
            raise ValueError(
                f"{self.name}, line {line} may be a header or data: {cells[:8]}. "
                "Pass header=True or header=False."
            )
        if is_header:
            self.take_header(row)

    def take_header(self, row: int) -> None:
        """What stands above this row of `head` is a title or notes."""
        line, names = self.head[row]
        self.header = names[: max(n + 1 for n, name in enumerate(names) if name)]
        for above, cells in self.head[:row]:
            if n_filled(cells) >= max(3, n_filled(self.header)) and any(cell.isdigit() for cell in cells):
                raise ValueError(
                    f"{self.name}, line {above} looks like data, but the header is line {line}. "
                    "Move or delete one of them."
                )
        self.head = self.head[row + 1 :]
        self._form["header"] = f"line {line}"
        if not self.head:
            raise ValueError(f"{self.name} has a header but no rows.")

    def skip_title(self) -> None:
        if not any(cells[0].isdigit() for _, cells in self.head[: self.top]):
            del self.head[: self.top]

    def locate(self, argument: str, given: Column, names: Names = ()) -> int | None:
        """The position of the column that `argument` gives, or else of one with a usual name, if any."""
        if given is False:
            return None
        if isinstance(given, int):
            if given is True or not 0 <= given < self.width:
                raise ValueError(f"{argument}={given}, but {self.name} has columns 0 to {self.width - 1}.")
            return given
        found = matching(self.header, given, names)
        if len(found) > 1:
            raise ValueError(
                f"In {self.name}, any of {[self.header[n] for n in found]} could be the {argument} column. "
                f"Say which with {argument}=, by name or by position from 0."
            )
        if not found and given is not None:
            raise self.lacks(argument, f"column {given!r}")
        return found[0] if found else None

    def lacks(self, argument: str, what: str, also: str = "") -> ValueError:
        return ValueError(
            f"{self.name} has no {what}; its columns are {self.header or self.head[0][1]}. "
            f"Say which with {argument}=, by name or by position from 0.{also}"
        )

    def heading(self, column: int) -> str:
        """A column as messages call it."""
        name = self.header[column] if column < len(self.header) else ""
        return repr(name) if name else f"column {column}"

    def rows(self) -> list[Row]:
        return [*self.head, *_tidied(self._rest)]

    def columns(self, positions: Mapping[Any, int]) -> pd.DataFrame:
        """The chosen columns as text, indexed by line number."""
        chunks = self._row_by_row(self.head, positions)
        if following := next(self._rest, None):
            first_line, _ = following
            regular = self._text.regular_columns(first_line, self.width, positions) if self._text else None
            if regular is None:
                chunks += self._row_by_row(chain([following], self._rest), positions)
            else:
                chunks.append(regular)
        self._text, self._rest = None, iter(())  # Frees the file's bytes before the columns are converted.
        return pd.concat(chunks)

    def _row_by_row(self, rows: Iterable[Row], positions: Mapping[Any, int]) -> list[pd.DataFrame]:
        rows, width = iter(rows), self.width
        chunks: list[pd.DataFrame] = []
        while True:
            lines, flat = [], []  # One flat list: a list for each row would keep the garbage collector busy.
            for line, cells in islice(rows, ROWS_PER_CHUNK):
                lines.append(line)
                flat += cells if len(cells) == width else self._fitted(line, cells, width)
            if not lines:
                return chunks
            texts = {name: pd.array(flat[n::width], dtype="str") for name, n in positions.items()}
            chunks.append(pd.DataFrame(texts, index=np.array(lines, dtype=np.int32)))

    def _fitted(self, line: int, cells: list[str], width: int) -> list[str]:
        if "".join(cells[width:]).strip():
            raise ValueError(
                f"{self.name}, line {line} has {len(cells)} cells where {width} are expected: {cells[:12]}. "
                "Put quotes round a value that holds the separator, or name the right one with separator=."
            )
        return (cells + [""] * width)[:width]

    def report(self, result: str, taken: Mapping[str, str]) -> dict[str, str]:
        """What was taken for what. It is logged too, and after `rh.setup()` a notebook shows it."""
        read_as = {**taken, "header": "none", **self._form}
        details = ", ".join(f"{role}: {source}" for role, source in read_as.items())
        logging.getLogger("recsys_helpers").info(f"Read {result} from {self.name} ({details}).")
        return read_as


def _tidied(rows: Iterable[Row]) -> Iterator[Row]:
    return ((line, [tidy(cell) for cell in cells]) for line, cells in rows)
