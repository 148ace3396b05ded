"""The one place where users' own ids become positions 0, 1, 2, …"""

from typing import Any

import numpy as np
import pandas as pd

from .validation import check_no_gaps

UNKNOWN = -1


def as_ids(values: Any) -> pd.Index:
    """One id or many, as a plain Index."""
    if not pd.api.types.is_list_like(values):
        values = [values]
    elif isinstance(values, set | frozenset):
        values = sorted(values)
    ids = pd.Index(values)
    if isinstance(ids, pd.CategoricalIndex):
        ids = pd.Index(np.asarray(ids))
    return ids.infer_objects()


def number_ids(column: pd.Series, extra: Any = None) -> tuple[pd.Index, np.ndarray]:
    """The sorted distinct ids of the column (and of `extra`), and each row's position among them."""
    check_no_gaps(column)
    # There are far fewer ids than rows, and only a NumPy array can be given a hash table of that size.
    values = column.to_numpy() if isinstance(column.dtype, np.dtype) else column
    codes, distinct = pd.factorize(values, size_hint=1_000)
    found = as_ids(distinct)
    _check_one_kind(found, str(column.name))
    ids = found
    if extra is not None:
        extra = as_ids(extra)
        _check_same_kind(found, extra, str(column.name))
        if not found.isin(extra).any():
            raise ValueError(
                f"No rated {column.name} is in the index of {column.name}s: "
                f"index that table by {column.name} id."
            )
        ids = found.append(extra).unique()
    ids = ids.sort_values().rename(column.name)
    return ids, ids.get_indexer(found).astype(np.int32)[codes]


def positions(known: pd.Index, asked: Any) -> np.ndarray:
    """Where each id stands in `known`, or UNKNOWN. Text asked of numbers, or the reverse, is an error."""
    asked = as_ids(asked)
    if asked.hasnans:
        raise ValueError(f"Some {known.name} ids are missing (NaN).")
    _check_same_kind(known, asked, str(known.name))
    return known.get_indexer(asked).astype(np.int32)


def position(known: pd.Index, asked: Any) -> int:
    """Where one id stands in `known`; it must be there."""
    found = int(positions(known, [asked])[0])
    if found == UNKNOWN:
        raise ValueError(f"The {known.name} {asked!r} is unknown: it was not in the training ratings.")
    return found


def _examples_by_kind(ids: pd.Index) -> dict[bool, Any]:
    """An example of the text ids (True) and of the others (False)."""
    sample = ids if ids.dtype == object else ids[:1]
    return {isinstance(value, str): value for value in sample.tolist()}


def _describe(value: Any) -> str:
    return f"{type(value).__name__} (such as {value!r})"


def _check_one_kind(ids: pd.Index, role: str) -> None:
    kinds = _examples_by_kind(ids)
    if len(kinds) > 1:
        raise ValueError(
            f"The {role} ids mix {_describe(kinds[False])} and {_describe(kinds[True])}. "
            "Convert them to one type with .astype."
        )


def _check_same_kind(known: pd.Index, asked: pd.Index, role: str) -> None:
    example = known[:1].tolist()[0]
    stranger = _examples_by_kind(asked).get(not isinstance(example, str))
    if stranger is not None:
        raise ValueError(
            f"The ratings' {role} ids are {_describe(example)}, but these are {_describe(stranger)}. "
            "Convert them to one type with .astype."
        )
