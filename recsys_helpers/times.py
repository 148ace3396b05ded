"""Times as people and programs write them, in a file or in a frame."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from .digits import are_digits, to_integers
from .validation import check_no_gaps

PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
# Unix seconds of 1973 and 2200. A smaller number could as well be a day, a count or a year.
EARLIEST, LATEST = 1e8, 7.3e9
DAY_AND_MONTH = r"^(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d{2})\b"
HAS_A_DAY = r"\d{4}\D+\d+\D+\d|\d{8}|\d\W*(?:st|nd|rd|th)?\W+\w+\W+\d{2}|[A-Za-z]{3}\W+\d+\w*\W+\d{4}"
# pandas would complete "10:30" with today's date, and mend a month 13 by swapping it with the day.
NO_DATE = r"\d+:|\d{4}\D(?:1[3-9]|[2-9]\d)\D"
# The zones that North American and European exports name by letters, and their hours from UTC.
ZONES = {
    **{"HST": -10, "AKST": -9, "AKDT": -8, "PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5},
    **{"EST": -5, "EDT": -4, "AST": -4, "ADT": -3, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2},
    **{"EET": 2, "EEST": 3},
}


class AmbiguousDate(ValueError):
    """The date in `row` can be read in two ways. `remedy` names the arguments that settle it."""

    def __init__(self, row: object, problem: str, remedy: str) -> None:
        super().__init__(problem)
        self.row, self.remedy = row, remedy


def as_times(timestamps: pd.Series) -> np.ndarray:
    """A frame's timestamp column as datetime64 in UTC. Small numbers serve as seconds, and gaps stay."""
    advice = "Convert it with pd.to_datetime(..., format=...)."
    try:
        times = parse_times(timestamps, earliest=-np.inf)
    except AmbiguousDate as error:
        raise ValueError(f"The timestamp in row {error.row} {error}. {advice}") from None
    unread = timestamps[times.isna().to_numpy() & timestamps.notna().to_numpy()]
    if len(unread):
        raise ValueError(
            "The timestamp column must hold datetimes, dates or Unix times, "
            f"but row {unread.index[0]} has {unread.tolist()[0]!r}. {advice}"
        )
    return times.to_numpy()


def whole_times(timestamps: pd.Series, unit: str) -> np.ndarray:
    """Whole days ("D") or seconds ("s") since 1970. A gap is an error."""
    check_no_gaps(timestamps)
    return as_times(timestamps).astype(f"datetime64[{unit}]").view(np.int64)


def parse_times(
    column: pd.Series, dayfirst: bool | None = None, pattern: str | None = None, earliest: float = EARLIEST
) -> pd.Series:
    """Datetimes with no zone, and NaT for what is not clearly a time. A stated zone becomes UTC."""
    if column.dtype.kind == "M" or column.isna().all():
        return column if pd.api.types.is_datetime64_dtype(column) else _parsed(column, None)
    if pattern and "%" in pattern:
        return _parsed(column.astype("str").str.strip(), pattern)
    if pd.api.types.is_numeric_dtype(column):
        return _from_numbers(column, pattern, earliest)
    text = column.astype("str")
    if are_digits(text, at_most=18):  # More may not fit in 64 bits.
        return _from_numbers(to_integers(text), pattern, earliest)
    if not pattern and (times := _from_iso(text)) is not None:
        return times
    text = text.str.strip()
    if pattern or text.str.fullmatch(r"[0-9]+\.?[0-9]*").mean() > 0.5:
        return _from_numbers(pd.to_numeric(text, errors="coerce"), pattern, earliest)
    # Dates repeat, so each is read once. It keeps its first row, which a message may need.
    codes, _ = pd.factorize(text, use_na_sentinel=False)
    dates = text[~pd.Index(codes).duplicated()]
    dates = dates.where(dates.str.contains(HAS_A_DAY) & ~dates.str.match(NO_DATE), "")
    return _parsed(_with_offsets(_year_first(dates, dayfirst)), "mixed").take(codes).set_axis(text.index)


def _parsed(column: pd.Series, pattern: str | None) -> pd.Series:
    return pd.to_datetime(column, format=pattern, utc=True, errors="coerce").dt.tz_localize(None)


def _from_iso(text: pd.Series) -> pd.Series | None:
    """Strict ISO 8601 times, all with an offset or all without, which Arrow reads quickly. Else None."""
    has_offset = text.iloc[:1].str.contains(r":.*[-+Z]").any()
    try:
        times = pa.array(text).cast(pa.timestamp("us", "UTC" if has_offset else None))
    except pa.ArrowInvalid:
        return None
    return pd.Series(times.to_numpy(zero_copy_only=False), index=text.index, name=text.name)


def _from_numbers(numbers: pd.Series, unit: str | None, earliest: float) -> pd.Series:
    if unit == "excel":
        return pd.to_datetime(numbers, unit="D", origin="1899-12-30", errors="coerce").dt.round("s")
    if unit is None:
        for pattern, shift in (("%Y%m%d", 1), ("%Y%m%d%H%M%S", 10**6)):
            if 1900_01_01 * shift <= numbers.min() and numbers.max() < 2100_01_01 * shift:
                dates = _parsed(numbers.round().astype("Int64").astype("str"), pattern)
                if dates.notna().mean() >= 0.5:
                    return dates
        unit = _unit_of(numbers.min())
        if unit != _unit_of(numbers.max()):
            unit = _unit_of(numbers.median())
        # Seconds among milliseconds would otherwise fall in January 1970.
        lowest = earliest if unit == "s" else EARLIEST * PER_SECOND[unit]
        is_in_range = numbers.between(lowest, LATEST * PER_SECOND[unit])
        if not is_in_range.all():
            numbers = numbers.where(is_in_range)
    if unit not in PER_SECOND:
        raise ValueError(f'time_format must be a pattern with %, "excel" or one of {list(PER_SECOND)}.')
    return pd.to_datetime(numbers, unit=unit, errors="coerce")


def _unit_of(unix_time: float) -> str:
    return next((name for name, per in PER_SECOND.items() if unix_time < LATEST * per), "ns")


def _with_offsets(text: pd.Series) -> pd.Series:
    """PST and GMT-8 as -08:00. pandas refuses the first, and takes the second to be ahead of UTC."""
    text = text.str.replace(r"(?:GMT|UTC)([-+])", r"\1", regex=True)
    for zone in ZONES.keys() & set(text.str[-4:].str.strip().unique()):
        text = text.str.replace(rf" {zone}$", f" {ZONES[zone]:+03}:00", regex=True)
    return text


def _year_first(text: pd.Series, dayfirst: bool | None) -> pd.Series:
    """31/01/2024 or 1/31/24 as 2024-01-31."""
    dates = text[text.str.match(DAY_AND_MONTH)]
    if dates.empty:
        return text
    if dayfirst is None:
        dayfirst = _is_day_first(dates[~dates.str[:10].duplicated()])
    text = text.str.replace(DAY_AND_MONTH, r"\3-\2-\1" if dayfirst else r"\3-\1-\2", regex=True)
    # Two-digit years as strptime reads them: 69 to 99 are in the 1900s.
    text = text.str.replace(r"^(69|[7-9]\d)(-\d)", r"19\1\2", regex=True)
    text = text.str.replace(r"^(\d\d-\d)", r"20\1", regex=True)
    return text.mask(text.str.match(NO_DATE), "")


def _is_day_first(dates: pd.Series) -> bool:
    """One number above 12 settles the order for the whole column, unless that number may be the year."""
    first, second, third = (part for _, part in dates.str.extract(DAY_AND_MONTH).astype(int).items())
    example = dates.iloc[0]
    if dates.str.match(r"\d\d\D\d+\D\d\d\b").all() and second.max() <= 12 and third.between(1, 31).all():
        # Years vary less than days do. If neither varies, only hyphens speak for the year.
        lead = third.nunique() - first.nunique()
        if lead > 0 or (lead == 0 and "-" in example[:3]):
            clock = re.sub(r"\d+:\d+", "%H:%M", example[8:], count=1)
            pattern = example[2].join(["%y", "%m", "%d"]) + re.sub(r":\d+", ":%S", clock)
            remedy = f'If it does, pass time_format="{pattern}"; if not, dayfirst=True or dayfirst=False.'
            raise AmbiguousDate(dates.index[0], "may have the year first", remedy)
    if max(first.max(), second.max()) <= 12 and (first != second).any():
        row = (first != second).idxmax()
        raise AmbiguousDate(
            row, "may have the day or the month first", "Pass dayfirst=True or dayfirst=False."
        )
    return bool(first.max() > 12)
