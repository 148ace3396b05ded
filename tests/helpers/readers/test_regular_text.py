"""What Arrow reads of a file is what the row reader and pandas would read."""

import csv
import random

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import recsys_helpers as rh
from recsys_helpers import times
from recsys_helpers.readers import tables
from recsys_helpers.readers.text_files import TextFile

SEPARATORS = [",", ";", "\t", "|", " ", "::"]
ODD_CELLS = [
    *["", " ", "\t", "\xa0", " 7", "7 ", "\xa07", "007", "Zoë", "a b", "\ufeff7", "7\x1f7", "7\x0c", ":"],
    *['"', '""', '"7"', '"7"7', '7"7', ' "7"', '"7" ', '" 7"', '"7""7"', '"7,7"', '"7\n7"', '"7\r7"', '\\"'],
]


def random_file(chance, separator):
    rows = [[str(chance.randint(1, 5)) for _ in range(3)] for _ in range(12)]
    for row in chance.sample(rows[3:], chance.randint(0, 2)):
        row[chance.randrange(3)] = chance.choice(ODD_CELLS)
    odd_rows = [[], [], [" "], ["", "", ""], ["\xa0", "", " "], ["1", "2"], ["1", "2", "3", ""], ["1"] * 4]
    for row in chance.sample(odd_rows, chance.randint(0, 1)):
        rows.insert(chance.randint(3, len(rows)), row)
    line_end = chance.choice(["\n", "\r\n", "\r"])
    lines = [separator.join(row) for row in [["user", "item", "rating"], *rows]]
    return chance.choice(["", "Title" + line_end * 2]) + line_end.join(lines) + line_end * chance.randrange(3)


def cells_or_refusal(path, separator, quotes):
    try:
        table = tables.Table(path, header=None, separator=separator, encoding=None, quotes=quotes, sheet=None)
        table.take_header(table.top)
        return table.columns({"user": 0, "rating": 2}).to_dict("split")
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize("separator", SEPARATORS)
def test_arrow_and_the_row_reader_agree(tmp_path, monkeypatch, separator):
    monkeypatch.setattr(tables, "HEAD_ROWS", 3)
    chance, path = random.Random(0), tmp_path / "ratings.csv"
    for _ in range(150):
        content, quotes = random_file(chance, separator), chance.random() < 0.8
        path.write_bytes(content.encode())
        found = cells_or_refusal(path, separator, quotes)
        with monkeypatch.context() as patch:
            patch.setattr("recsys_helpers.readers.text_files.is_regular", lambda *_, **__: False)
            assert found == cells_or_refusal(path, separator, quotes), content


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("row", [*(mark.join("123") for mark in SEPARATORS), '"1",2,"a, ""b"""', "1, 2, Zoë"])
def test_usual_files_are_split_by_arrow(tmp_path, row, line_end):
    path = tmp_path / "ratings.csv"
    path.write_bytes(line_end.join([row, row, "", row, ""]).encode())
    text = TextFile(path, separator=None, encoding=None, quotes=True, ragged=False)
    assert text.regular_columns(2, 3, {"item": 1})["item"].to_dict() == {2: "2", 4: "2"}


@pytest.mark.parametrize(
    ("last_row", "message"),
    [
        ("1,2,good", "the rating 'good'"),
        (" ,2,3", "the user is blank"),
        ("1,2,3,4", "has 4 cells"),
        ('1,"2"2,3', "a quotation mark"),
        (f"1,{'2' * (csv.field_size_limit() + 1)},3", "field limit"),
    ],
    ids=range(5),
)
def test_a_fault_far_down_is_reported_with_its_line(tmp_path, last_row, message):
    path = tmp_path / "ratings.csv"
    rows = [f"1,{'long name ' * 50},3\r\n\r\n"] * 3000  # More than one of Arrow's blocks.
    path.write_bytes("".join(["user,item,rating\r\n", *rows, last_row]).encode())
    with pytest.raises(ValueError, match=f"line 6002.*{message}"):
        rh.read_ratings(path)


@pytest.mark.parametrize("time", ["1706659200", "2024-01-31"])
@pytest.mark.parametrize("n_rows", [2, 2 * tables.HEAD_ROWS])
def test_the_frame_can_be_changed(tmp_path, time, n_rows):
    """Arrow's own memory is read-only."""
    path = tmp_path / "ratings.csv"
    path.write_text("user,item,rating,timestamp\n" + f"1,Up,3,{time}\n" * n_rows, encoding="utf-8")
    ratings, expected = rh.read_ratings(path), rh.read_ratings(path)
    for column in ratings:
        ratings.loc[0, column] = expected.loc[1, column]
    assert_frame_equal(ratings, expected)


@pytest.mark.parametrize("day", ["2024-02-29", "2023-02-29", "1969-12-31", "0001-01-02", "9999-12-30"])
def test_arrow_and_pandas_agree_on_iso_times(monkeypatch, day):
    clocks = ["", " 10", "T10:30", " 23:59:60", " 24:00", " 10:30:15.5", "T10:30:15.123456789"]
    texts = [day + clock + offset for clock in clocks for offset in ["", "Z", "+01:00", "-0830"]]
    columns = [pd.Series([text, None], index=[5, 7], name="timestamp") for text in texts]
    found = [times.parse_times(column) for column in columns]
    monkeypatch.setattr(times, "_from_iso", lambda _: None)
    for column, parsed in zip(columns, found):
        assert_series_equal(parsed, times.parse_times(column))
