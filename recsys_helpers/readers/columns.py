"""Columns of text, indexed by line number, as ids, ratings and times."""

import unicodedata
import warnings
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd
import pyarrow as pa

from ..digits import are_digits, to_integers
from ..times import AmbiguousDate, parse_times
from .cells import has_digit, is_rating, tidy, to_number, without_label

USUAL_TOP_RATINGS = (5, 10, 100)


def refuse(source: str, bad: pd.Series, problem: str, remedy: str) -> None:
    """Raise if there are any bad cells."""
    if len(bad):
        value = tidy(bad.iloc[0])
        fault = f"{value[:60]!r} {problem}" if value else "is blank"
        raise ValueError(f"{source}, line {bad.index[0]}: the {bad.name} {fault}.{_others(bad)} {remedy}")


def _others(cells: pd.Series) -> str:
    lines = ", ".join(map(str, cells.index[1:6])) + (", …" if len(cells) > 6 else "")
    return f" So too {len(cells) - 1:,} more (line {lines})." if lines else ""


def to_ids(source: str, column: pd.Series) -> pd.Series:
    """Integers if every id is a plain whole number, and otherwise text as it was typed."""
    if _are_whole_ids(column):
        return to_integers(column)
    distinct = pd.Series(column.unique())
    # ASCII has no accents and no second spellings, so it is tidied and compared a column at a time.
    is_ascii = distinct.str.isascii().all()
    names = distinct.str.strip() if is_ascii else distinct.map(tidy)
    blank = distinct[names == ""]
    refuse(source, column[column.isin(blank)], "is blank", "Mend or delete the line.")
    broken = distinct[names.str.contains("\n", regex=False)]
    remedy = "Mend it, or pass quotes=False if a quotation mark has joined the lines."
    refuse(source, column[column.isin(broken)], "runs over several lines", remedy)
    if _are_whole_ids(names):
        names = to_integers(names)
    elif not (is_ascii and names.str.lower().is_unique):
        warn_of_lookalikes(source, names.tolist())
    if names.equals(distinct):
        return _in_one_piece(column)
    codes, _ = pd.factorize(column)
    return pd.Series(names.array.take(codes), index=column.index, copy=False)


def _in_one_piece(texts: pd.Series) -> pd.Series:
    """Arrow would otherwise join a column's chunks each time that some of its rows are taken."""
    joined = pa.chunked_array(pa.array(texts)).combine_chunks()
    return pd.Series(joined, index=texts.index, dtype="str")


def _are_whole_ids(texts: pd.Series) -> bool:
    """Longer runs of digits, such as ISBNs and bar codes, stay text, as do those with a leading zero."""
    return are_digits(texts, at_most=9, leading_zeros=False)


def warn_of_lookalikes(source: str, names: Iterable[str]) -> None:
    """`Ann` and `ann` stay two ids, but are more likely a slip."""
    spellings: dict[str, str] = {}
    for name in names:
        first = spellings.setdefault(unicodedata.normalize("NFKC", name).casefold(), name)
        if first != name:
            warnings.warn(f"{source} has both {first!r} and {name!r}; they are kept apart.", stacklevel=4)
            return


def to_ratings(
    source: str, column: pd.Series, decimal: str | None, not_rated: Collection[str], also: str = ""
) -> pd.Series:
    """Floats, with NaN where a cell is a mark for "not rated". `also` is further advice on a bad cell."""
    codes, distinct = pd.factorize(column)
    texts = [tidy(text) for text in distinct.tolist()]
    marks = {mark.casefold() for mark in not_rated}
    values = np.array([to_number(without_label(text), decimal) for text in texts])
    skipped = np.array([text.casefold() in marks for text in texts])
    skipped |= np.isin(values, [to_number(mark) for mark in marks])
    bad = column[(np.isnan(values) & ~skipped)[codes]]
    if len(bad):
        first = tidy(bad.iloc[0])
        if is_rating(first):
            refuse(source, bad, "can be read two ways", 'Give the decimal mark: decimal="," or decimal=".".')
        if has_digit(first) and first != "#DIV/0!":
            remedy = "Write it as a plain number: not_rated= is only for marks that mean no rating."
        else:
            all_marks = [*filter(None, not_rated), first]
            remedy = f"If it is a rating, write it as a number. If it means none, pass not_rated={all_marks}."
        refuse(source, bad, "is not a number", remedy + also)
    values[skipped] = np.nan
    return pd.Series(values[codes], index=column.index, copy=False)


def warn_of_outliers(source: str, ratings: pd.Series) -> None:
    """Point out a slip such as 33 among stars, or a code such as 99 for "not seen"."""
    if max(ratings.max(), -ratings.min()) <= 2 * min(USUAL_TOP_RATINGS):
        return  # Nothing is far from any usual scale, so there is no need to count.
    counts = ratings.value_counts()
    sizes = np.abs(counts.index.to_numpy())
    if sizes.min() > 1800 and sizes.max() < 2100:
        warnings.warn(
            f"The ratings in {source} look like years. Name their column with rating=.", stacklevel=3
        )
    for top in USUAL_TOP_RATINGS:
        usual, far = counts[sizes <= top], counts[sizes > 2 * top]
        has_gap = len(far) and len(usual) + len(far) == len(counts)
        if has_gap and (usual.sum() > far.sum() or len(usual) > 2 * len(far)):
            odd = ratings[ratings.abs() > top]
            warnings.warn(
                f"{source}, line {odd.index[0]}: the rating {odd.iloc[0]:g} is far from the others, which go "
                f"from {usual.index.min():g} to {usual.index.max():g}.{_others(odd)} It is kept. "
                f"Mend it, or pass not_rated={odd.iloc[0]:g} if it is a code for no rating.",
                stacklevel=3,
            )
            return


def to_times(source: str, column: pd.Series, dayfirst: bool | None, time_format: str | None) -> pd.Series:
    try:
        times = parse_times(column, dayfirst, time_format)
    except AmbiguousDate as error:
        refuse(source, column[column.index == error.row][:1], str(error), error.remedy)
        raise
    remedy = (
        'Mend it; or give the form, as in time_format="%d.%m.%Y", "s", "ms" or "excel"; '
        "or pass timestamp=False to do without times."
    )
    refuse(source, column[times.isna().to_numpy()], "is not clearly a time", remedy)
    return times.dt.as_unit("us")
