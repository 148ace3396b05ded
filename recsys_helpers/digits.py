"""Columns of digits as integers, many times quicker than with a pattern and `pd.to_numeric`."""

import numpy as np
import pandas as pd
import pyarrow as pa


def are_digits(texts: pd.Series, at_most: int, leading_zeros: bool = True) -> bool:
    """Whether every text is 1 to `at_most` of the digits 0 to 9. A gap is not."""
    cells = _cells(texts)
    chunks = (chunk for chunk in cells.chunks if len(chunk))
    return not cells.null_count and all(_holds_digits(chunk, at_most, leading_zeros) for chunk in chunks)


def _holds_digits(cells: pa.LargeStringArray, at_most: int, leading_zeros: bool) -> bool:
    """Arrow keeps the cells' bytes end to end, so NumPy can check them all at once."""
    _, offset_buffer, byte_buffer = cells.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, count=cells.offset + len(cells) + 1)[cells.offset :]
    lengths = np.diff(offsets)
    if lengths.min() == 0 or lengths.max() > at_most:
        return False
    all_bytes = np.frombuffer(byte_buffer, np.uint8)
    characters = all_bytes[offsets[0] : offsets[-1]]
    if characters.min() < ord("0") or characters.max() > ord("9"):
        return False
    return leading_zeros or not np.any((all_bytes[offsets[:-1]] == ord("0")) & (lengths > 1))


def to_integers(digits: pd.Series) -> pd.Series:
    integers = np.empty(len(digits), np.int64)
    start = 0
    for chunk in _cells(digits).chunks:  # All at once would take twice the memory.
        integers[start : start + len(chunk)] = chunk.cast(pa.int64())
        start += len(chunk)
    return pd.Series(integers, index=digits.index, name=digits.name, copy=False)


def _cells(texts: pd.Series) -> pa.ChunkedArray:
    return pa.chunked_array(pa.array(texts, pa.large_string()))
