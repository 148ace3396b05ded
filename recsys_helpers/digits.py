"""Columns of digits as integers, many times quicker than with a pattern and `pd.to_numeric`."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def are_digits(texts: pd.Series, at_most: int) -> bool:
    """Whether every text is 1 to `at_most` of the digits 0 to 9. A gap is not."""
    cells = pa.array(texts)
    if not pc.all(pc.ascii_is_decimal(cells), skip_nulls=False).as_py():
        return False
    return pc.max(pc.binary_length(cells)).as_py() <= at_most


def to_integers(digits: pd.Series) -> pd.Series:
    integers = pa.array(digits).cast(pa.int64()).to_numpy()
    return pd.Series(integers, index=digits.index, name=digits.name, copy=not integers.flags.writeable)
