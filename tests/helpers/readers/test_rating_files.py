import csv
import gzip
import io
import unicodedata
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from reference_data import reference_path

import recsys_helpers as rh
from recsys_helpers.readers import tables

HEADER = ["user", "item", "rating", "timestamp"]
ROWS = [
    ["Zoë", "007", "4.5", "1706659200"],
    ["NA", "0306406152", "0", "1706745600"],
    ["Søren", "Amélie", "-3", "1709164800"],
]
EXPECTED = pd.DataFrame(
    {
        "user": ["Zoë", "NA", "Søren"],
        "item": ["007", "0306406152", "Amélie"],
        "rating": [4.5, 0, -3],
        "timestamp": pd.to_datetime(["2024-01-31", "2024-02-01", "2024-02-29"]).as_unit("us"),
    }
)
pytestmark = pytest.mark.filterwarnings("error")


def text(separator=",", header=HEADER, body=ROWS):
    return "".join(separator.join(row) + "\n" for row in ([header] if header else []) + body)


@pytest.fixture
def read(tmp_path):
    def read(content, name="ratings.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return rh.read_ratings(tmp_path / name, **options)

    return read


def workbook(*sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for number, sheet in enumerate(sheets):
        page = book.create_sheet(f"page {number}")
        for row in sheet:
            page.append(row)
        page["B3"].number_format = "000"
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", "::", "|", ", ", "   "])
@pytest.mark.parametrize("header", [HEADER, None])
@pytest.mark.parametrize("title", ["", "Survey\n\n"])
def test_separators_headers_and_titles(read, separator, header, title):
    assert_frame_equal(read(title + text(separator, header)), EXPECTED)


SAME = {
    "camel case": text(header=["userId", "movieId", "rating", "timestamp"]),
    "words": text(header=["User ID", "Film", "Rating (1-5)", "Date"]),
    "reordered among others": text(
        header=["TIMESTAMP", "RATING", "ITEM_ID", "USER_ID", "title", "name"],
        body=[[*row[::-1], "x", "y"] for row in ROWS],
    ),
    "decimal comma": text(";").replace("4.5", "4,5"),
    "decimal comma, no header": text(";", None).replace("4.5", "4,5"),
    "quoted decimal comma": text().replace("4.5", '"4,5"'),
    "byte-order mark": text().encode("utf-8-sig"),
    "byte-order mark, no header": text(header=None).encode("utf-8-sig"),
    "CRLF": text().replace("\n", "\r\n"),
    "CR": text().replace("\n", "\r"),
    "Windows-1252": text().encode("cp1252"),
    "UTF-16": text("\t").encode("utf-16"),
    "UTF-16 with no mark": text().encode("utf-16-le"),
    "separate accents": unicodedata.normalize("NFD", text()),
    "empty rows": "\n" + text().replace("\n", "\n\n,,,\n  \n"),
    "notes above": "Our survey, spring 2024\nExported by;admin\n" + text(";"),
    "Excel's hint": "sep=;\n" + text(";"),
    "empty last column": text().replace("\n", ",\n"),
    "gzip": gzip.compress(text().encode("cp1252")),
}


@pytest.mark.parametrize("form", SAME)
def test_forms_of_one_file(read, form):
    assert_frame_equal(read(SAME[form]), EXPECTED)


def test_workbook(read):
    sheet = [
        ["Our survey"],
        HEADER,
        ["Zoë", 7, 4.5, datetime(2024, 1, 31)],
        [],
        ["NA", "0306406152", 0, datetime(2024, 2, 1)],
        ["Søren", "Amélie", -3, datetime(2024, 2, 29)],
    ]
    assert_frame_equal(read(workbook(sheet), "r.xlsx"), EXPECTED)
    assert_frame_equal(read(workbook([["notes"]], sheet), "r.XLSX", sheet="page 1"), EXPECTED)
    with pytest.warns(UserWarning, match="'page 1' is read.*sheet="):
        assert_frame_equal(read(workbook([["notes"]], sheet), "r.xlsx"), EXPECTED)


def with_times(times):
    return text(";", body=[[*row[:3], time] for row, time in zip(ROWS, times)])


@pytest.mark.parametrize(
    "times",
    [
        ["2024-01-31", "2024-02-01 00:00", "2024-02-29T01:00:00+01:00"],
        ["1706659200000", "1706745600000", "1709164800000"],
        ["1706659200.0", "1706745600.0", "1709164800.0"],
        ["20240131", "20240201", "20240229"],
        ["31/01/2024", "01/02/2024", "29/02/2024"],
        ["31.1.24", "1.2.24", "29.2.24"],
        ["1/31/2024 12:00 AM", "2/1/2024 12:00 AM", "2/29/2024 12:00 AM"],
        ["31 Jan 2024", "February 1, 2024", "29-Feb-24"],
        ["2024/01/31 1:00:00 AM GMT+1", "2024/02/01 2:00:00 AM GMT+2", "2024/02/28 7:00:00 PM GMT-5"],
    ],
)
def test_forms_of_time(read, times):
    assert_frame_equal(read(with_times(times)), EXPECTED)


def test_day_or_month_first_is_asked(read):
    content = with_times(["01/01/2024", "01/02/2024", "03/04/2024"])
    with pytest.raises(ValueError, match="line 3.*01/02/2024.*dayfirst="):
        read(content)
    assert read(content, dayfirst=True)["timestamp"].dt.month.tolist() == [1, 2, 4]
    assert read(content, dayfirst=False)["timestamp"].dt.month.tolist() == [1, 1, 3]
    assert "timestamp" not in read(content, timestamp=False)


def test_spreadsheet_day_numbers_are_asked(read):
    content = with_times(["45322", "45323", "45351"])
    with pytest.raises(ValueError, match="time_format="):
        read(content)
    assert_frame_equal(read(content, time_format="excel"), EXPECTED)


@pytest.mark.parametrize("odd", ["", "today", "10:30", "March 2024", "2024-02-30", "1/31/2024", "2024-13-01"])
def test_a_bad_time_is_reported(read, odd):
    with pytest.raises(ValueError, match="line 3: the timestamp"):
        read(with_times(["31/01/2024", odd, "29/02/2024"]))


def test_seconds_among_milliseconds_are_reported(read):
    with pytest.raises(ValueError, match="line 3: the timestamp"):
        read(with_times(["1706659200000", "1706745600", "1709164800000"]))


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        (["10", "7", "0"], [10, 7, 0]),
        (["10", "7", "007"], None),
        (["9780306406157", "1", "2"], None),
        (["999999999", " 7 ", "0"], [999999999, 7, 0]),
        (["1000000000", "1", "2"], None),
        (["-1", "1", "2"], None),
        (["0x1F", "1", "2"], None),
        (["٣", "1", "2"], None),
        (["1e3", "1.0", "1"], None),
        (["null", "None", "nan"], None),
        (["=1+1", "<b>", "$5"], None),
    ],
)
def test_ids_stay_as_typed(read, ids, expected):
    frame = read(text(header=HEADER[:3], body=[["Ann", item, "3"] for item in ids]))
    assert frame["item"].tolist() == (expected or ids)


def test_ids_that_differ_only_in_case_are_pointed_out(read):
    with pytest.warns(UserWarning, match="both 'Ann' and 'ann'"):
        assert read("Ann,Up,3\nann,Heat,4\n")["user"].tolist() == ["Ann", "ann"]


def test_a_late_odd_id_or_accent_counts_for_the_whole_file(read, monkeypatch):
    monkeypatch.setattr(tables, "ROWS_PER_CHUNK", 64)
    frame = read(("user,item,rating\n" + "1,2,3\n" * 500 + "Zoë,02,4\n").encode("cp1252"))
    assert frame.iloc[[0, -1]].to_numpy().tolist() == [["1", "2", 3], ["Zoë", "02", 4]]


@pytest.mark.parametrize("odd", ["", "good", "NaN", "inf", "#N/A", "4/5", "1_0"])
def test_a_bad_rating_is_reported_with_its_line(read, odd):
    content = f'Survey\nuser,item,rating,note\nAnn,Up,3,"two\nlines"\n\nBen,Up,{odd},\n'
    with pytest.raises(ValueError, match="line 6: the rating.*not_rated="):
        read(content)
    assert read(content, not_rated=odd)["user"].tolist() == ["Ann"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("user,item,rating\n", "no rows"),
        ("1,2,\n1,3,4\n2,3,4\n", "line 1"),
        ("1,2,good\n1,3,4\n2,3,4\n", "line 1"),
        ("user,item,rating\nAnn,Up,3\n,Up,4\n", "line 3: the user is blank"),
        ("user,item,rating\nAnn,Up,3\nTotal,,3\n", "line 3: the item is blank"),
        ("user,item,rating\nAnn,Up,3,5\n", "line 2 has 4 cells"),
        ('user,item,rating\nAnn,"Up,3\nBen,Up,4\n', "line 2: a quotation mark"),
        ("1,2,3\nuser,item,rating\n1,3,4\n", "line 1 looks like data"),
        ("who,what,marks\nAnn,Up,3\n", "user=0, item=1, rating=2"),
        ("user,thing,rating\nAnn,Up,3\n", "item="),
        ("user,item,rating,Rating\nAnn,Up,3,4\n", "rating="),
        ("user,item\nAnn,Up\n", "three columns|no rating column"),
        ("1,4,50\n2,5,31\n", "may not be the rating"),
        ("Ann,3.5,2\nBen,4,1\n", "may not be the rating"),
        ("1,2,3,4,5\n", "not clear"),
        ("1,2,3,5\n1,3,4,5\n", "not clearly a time"),
        ("user;item;rating\nAnn;Up;1,234\n", "decimal="),
        ("Name,Up,Heat\nAnn,3,4\n", "wide=True"),
        ("user,item,rating\nИван,Брат,4\nМария,Ирония судьбы,3\n".encode("cp1251"), "encoding="),
        # Parallel workers must agree on this case's name, so its bytes may not hold the time.
        (gzip.compress(b"1,2,3\n" * 99, mtime=0)[:-9], "cut short"),
    ],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_arguments_settle_what_is_ambiguous(read):
    expected = [["Иван", "Up", 1.234]]
    content = "what;who;marks\nUp;Иван;1,234\n".encode("cp1251")
    options = {"user": "who", "item": "what", "rating": "marks", "encoding": "cp1251"}
    assert read(content, decimal=",", **options).to_numpy().tolist() == expected
    assert read(content, decimal=".", **options)["rating"].item() == 1234
    assert read("x#1.234#Up#Иван", user=3, item=2, rating=1, separator="#").to_numpy().tolist() == expected


NAMES = st.text("abé北😀 ,;|\t\"'.-7", min_size=1, max_size=8).map(str.strip).filter(bool).map("x{}".format)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.tuples(NAMES, NAMES, st.integers(-20, 20).map(lambda n: n / 2)), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, ratings, separator, encoding):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="", encoding=encoding) as stream:
        csv.writer(stream, delimiter=separator).writerows([HEADER[:3], *ratings])
    assert list(rh.read_ratings(path).itertuples(index=False, name=None)) == ratings


def test_published_files_read_as_their_loaders_read_them():
    assert_frame_equal(rh.read_ratings(reference_path("ml-100k/u.data")), rh.load_dataset("ml-100k").ratings)
    assert len(rh.read_ratings(reference_path("filmtrust/ratings.txt"))) == 35_497


ANSWERS = [["Ann", "Up", 5], ["Ann", "1917", 0], ["007", "1917", 3.5]]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Student,Up,1917\nAnn,5,0\n007,,3.5\n", {}),
        ("Film night\n\n;Up;1917;Unseen\nAnn;5;0;\n007;;3,5;\nCy;;;\n", {}),
        ("Up,1917,Name\n5,0,Ann\n-,3.5,007\n", {"not_rated": "-"}),
        ("Who,Up,1917,Shoe\nAnn,5,0,38\n007,99.0,3.5,44\n", {"not_rated": 99, "ignore": "Shoe", "user": 0}),
        ("Name,Up,1917,\nAnn,5,0,\n007,,3.5,\n", {}),
        ("Film,Ann,007\nUp,5,\n1917,0,3.5\n", {}),
    ],
)
def test_survey(read, content, options):
    assert read(content, wide=True, **options).to_numpy().tolist() == ANSWERS


def test_survey_says_what_it_leaves_out(read):
    content = (
        "Timestamp,Your name,Age,Rate these [Up],Rate these [1917],Comments\n"
        "2024-01-31,Ann,19,5,0,fun\n2024-02-01,007,20,,3.5,\n,Average,19.5,5,1.75,\n"
    )
    with pytest.warns(UserWarning, match="Average.*Timestamp.*Age.*Comments"):
        assert read(content, wide=True).to_numpy().tolist() == ANSWERS
    with pytest.warns(UserWarning):
        assert read(content, wide=True, timestamp="Timestamp")["timestamp"].dt.day.tolist() == [31, 31, 1]


def test_anonymous_survey(read):
    with pytest.raises(ValueError, match="user=False"):
        read("Up,Heat\n5,4\n3,2\n", wide=True)
    assert read("Up,Heat\n5,4\n3,2\n", wide=True, user=False)["user"].tolist() == [2, 2, 3, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Name,Up,Heat\nAnn,5,4\nBen,3,not seen\n", "line 3: the rating of 'Heat' 'not seen'"),
        ("Name,Up,Up\nAnn,5,4\n", "more than one column named 'Up'"),
        ("Name,Up,Heat\nAnn,5,4\n,3,2\n", "line 3: the user is blank"),
        ("user,item,rating\n1,2,3\n", "wide=True"),
    ],
)
def test_survey_refusals(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content, wide=True)
