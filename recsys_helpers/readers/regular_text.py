"""Regular text as columns, split by Arrow many times quicker than by the csv module.

Text is regular if every line is empty or is one whole row, and its quotation marks are as a program writes
them. The two libraries agree on such text. The csv module reads the rest, and can say what is wrong with it.
"""

import csv
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, open_csv

LINE_END = re.compile(rb"[\r\n]")
# Arrow splits at a single byte, so this one stands in for a longer separator such as "::".
STAND_IN = "\x1f"
# The csv module takes a run of spaces or tabs for one separator, and Arrow would not.
SINGLY_SPACED = r'^[\r\n]*[^\pZ\pC"]+(?:(?: |[\r\n]+)[^\pZ\pC"]+)*[\r\n]*$'


class IrregularText(Exception):
    """The text has to be read row by row."""


class RegularText:
    """UTF-8 text for Arrow to split. Making one, or asking for its columns, may raise `IrregularText`."""

    def __init__(self, utf_8: bytes, separator: str, quotes: bool) -> None:
        if not _has_short_lines(utf_8):
            raise IrregularText
        self._skips_spaces = len(separator) == 1 and b" " in utf_8
        if len(separator) > 1 and STAND_IN.encode() not in utf_8 and separator.isprintable():
            utf_8, separator, quotes = utf_8.replace(separator.encode(), STAND_IN.encode()), STAND_IN, False
        elif separator == " ":
            _require(SINGLY_SPACED, utf_8)
        elif separator not in (",", ";", "\t", "|"):
            raise IrregularText
        elif quotes and b'"' in utf_8:
            _require(_plainly_quoted(separator), utf_8)
        self._utf_8 = utf_8
        # Empty lines stay as rows for now, so that a row's position gives its line.
        self._parsing = ParseOptions(
            delimiter=separator, quote_char='"' if quotes else False, ignore_empty_lines=False
        )

    def columns(self, first_line: int, width: int, positions: Mapping[Any, int]) -> pd.DataFrame:
        """The chosen columns of the rows from `first_line` on that hold anything, indexed by line number."""
        chunks: dict[Any, list[pa.Array]] = {name: [] for name in positions}
        is_filled = []
        for batch in self._batches(first_line, width):
            is_filled.append(_hold_anything(batch))
            for name, n in positions.items():
                chunks[name].append(pc.ascii_ltrim(batch[n], " ") if self._skips_spaces else batch[n])
        kept = np.concatenate(is_filled)
        texts = {name: pd.array(pa.chunked_array(chunks[name]), dtype="str") for name in positions}
        lines = np.arange(first_line, first_line + len(kept), dtype=np.int32)
        frame = pd.DataFrame(texts, index=pd.Index(lines, copy=False), copy=False)
        return frame if kept.all() else frame[kept]

    def _batches(self, first_line: int, width: int) -> Iterator[pa.RecordBatch]:
        names = [str(n) for n in range(width)]
        reading = ReadOptions(use_threads=False, column_names=names, skip_rows_after_names=first_line - 1)
        as_text = ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False)
        try:
            yield from open_csv(pa.BufferReader(self._utf_8), reading, self._parsing, as_text)
        except pa.ArrowInvalid as error:
            raise IrregularText from error


def _plainly_quoted(separator: str) -> str:
    """A pattern for text whose quoted cells have no line break, no space first, and nothing around them."""
    quoted = r'"(?:(?:[^ "\r\n]|"")(?:[^"\r\n]|"")*)?"'
    bare = rf' *(?:[^ "{separator}\r\n][^{separator}\r\n]*)?'
    return rf"^(?:{quoted}|{bare})(?:[{separator}\r\n](?:{quoted}|{bare}))*$"


def _require(pattern: str, utf_8: bytes) -> None:
    if not pc.match_substring_regex(pa.scalar(utf_8, pa.large_string()), pattern).as_py():
        raise IrregularText


def _has_short_lines(utf_8: bytes) -> bool:
    """True only if no line reaches the csv module's limit for a cell. Such a line would cover a whole step."""
    step = csv.field_size_limit() // 2
    return all(LINE_END.search(utf_8, end - step, end) for end in range(step, len(utf_8) + 1, step))


def _hold_anything(batch: pa.RecordBatch) -> np.ndarray:
    """For each row, whether it has more than spaces. The first column nearly always settles it."""
    is_filled = np.zeros(len(batch), dtype=bool)
    for cells in batch.columns:
        is_space = pc.utf8_is_space(cells).to_numpy(zero_copy_only=False)
        is_filled |= (pc.binary_length(cells).to_numpy() > 0) & ~is_space
        if is_filled.all():
            break
    return is_filled
