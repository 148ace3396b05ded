"""Regular text as columns, which Arrow splits many times quicker than the csv module does.

Text is regular if the two agree on its cells, and no cell holds a line break. The csv module reads any other
text row by row, and can say what is wrong with it, and where.
"""

import csv
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, open_csv

LINE_END = re.compile(rb"[\r\n]")
# Arrow splits at a single byte, so this one stands in for "::".
STAND_IN = "\x1f"
# Unlike Arrow, the row reader takes a run of spaces or tabs for one separator.
WORD = r'[^\pZ\pC"]+'
SINGLY_SPACED = rf"^[\r\n]*{WORD}(?:(?: |[\r\n]+){WORD})*[\r\n]*$"


def is_regular(utf_8: bytes, separator: str, quotes: bool) -> bool:
    if not _has_short_lines(utf_8):
        return False
    if separator == "::":
        return STAND_IN.encode() not in utf_8
    if separator == " ":
        return _matches(SINGLY_SPACED, utf_8)
    if separator not in (",", ";", "\t", "|"):
        return False
    return not quotes or b'"' not in utf_8 or _matches(_plainly_quoted(separator), utf_8)


def split_columns(
    utf_8: bytes, separator: str, quotes: bool, first_line: int, width: int, positions: Mapping[Any, int]
) -> pd.DataFrame | None:
    """The rows from `first_line` on that hold anything, indexed by line. None if one has another width."""
    if separator == "::":
        utf_8, separator, quotes = utf_8.replace(b"::", STAND_IN.encode()), STAND_IN, False
    chunks: dict[Any, list[pa.Array]] = {name: [] for name in positions}
    filled_by_batch = []
    try:
        for batch in _batches(utf_8, separator, quotes, first_line, width):
            filled_by_batch.append(_hold_anything(batch))
            for name, n in positions.items():
                chunks[name].append(batch[n] if separator == STAND_IN else _without_first_spaces(batch[n]))
    except pa.ArrowInvalid:
        return None
    is_filled = np.concatenate(filled_by_batch)
    texts = {name: pd.array(pa.chunked_array(chunks[name]), dtype="str") for name in positions}
    lines = np.arange(first_line, first_line + len(is_filled), dtype=np.int32)
    frame = pd.DataFrame(texts, index=pd.Index(lines, copy=False), copy=False)
    return frame if is_filled.all() else frame[is_filled]


def _batches(utf_8: bytes, separator: str, quotes: bool, first_line: int, width: int) -> pa.RecordBatchReader:
    names = [str(n) for n in range(width)]
    return open_csv(
        pa.BufferReader(utf_8),
        ReadOptions(use_threads=False, column_names=names, skip_rows_after_names=first_line - 1),
        # Empty lines stay as rows, so that a row's position gives its line.
        ParseOptions(delimiter=separator, quote_char='"' if quotes else False, ignore_empty_lines=False),
        ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
    )


def _plainly_quoted(separator: str) -> str:
    """A pattern for text whose quoted cells have no line break, no space first, and nothing around them."""
    quoted = r'"(?:(?:[^ "\r\n]|"")(?:[^"\r\n]|"")*)?"'
    bare = rf' *(?:[^ "{separator}\r\n][^{separator}\r\n]*)?'
    return rf"^(?:{quoted}|{bare})(?:[{separator}\r\n](?:{quoted}|{bare}))*$"


def _matches(pattern: str, utf_8: bytes) -> bool:
    return pc.match_substring_regex(pa.scalar(utf_8, pa.large_string()), pattern).as_py()


def _has_short_lines(utf_8: bytes) -> bool:
    """A cell past the csv module's limit would span a whole step with no line end in it."""
    step = csv.field_size_limit() // 2
    return all(LINE_END.search(utf_8, end - step, end) for end in range(step, len(utf_8) + 1, step))


def _without_first_spaces(cells: pa.Array) -> pa.Array:
    """The csv module skips them. Most columns have no space at all, which their bytes show at a glance."""
    _, _, all_bytes = cells.buffers()
    return pc.ascii_ltrim(cells, " ") if b" " in all_bytes.to_pybytes() else cells


def _hold_anything(batch: pa.RecordBatch) -> np.ndarray:
    """For each row, whether it has more than spaces. The first column nearly always settles it."""
    is_filled = np.zeros(len(batch), dtype=bool)
    for cells in batch.columns:
        is_space = pc.utf8_is_space(cells).to_numpy(zero_copy_only=False)
        is_filled |= (pc.binary_length(cells).to_numpy() > 0) & ~is_space
        if is_filled.all():
            break
    return is_filled
