"""A text file, perhaps gzipped, as numbered rows of cells."""

import csv
import json
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from gzip import BadGzipFile
from io import BytesIO, TextIOWrapper
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, Any

import pandas as pd
from bs4 import UnicodeDammit
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect
from xopen import xopen

from .regular_text import is_regular, split_columns

FilePath = str | PathLike[str]
Row = tuple[int, list[str]]  # the line's number, and its cells

SEPARATORS = ["::", "\t", ";", ",", "|"]
SAMPLE_LINES = 200
# What Cyrillic, Chinese or UTF-8 text looks like when it is read as Windows-1252.
GARBLED = re.compile(r"[^\x00-\x7f]{4}|Ã[\xa0-\xbf]")
QUOTED_OR_DECIMAL = re.compile(r'"[^"]*"|(?<=[ \t;])-?\d+,\d+(?=[\s;])')


@contextmanager
def unpacked(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked if it is gzipped."""
    try:
        # With no name to go by, xopen goes by the content: some browsers unpack a file and keep its ".gz".
        with path.open("rb") as named, open(named.fileno(), "rb", closefd=False) as nameless:
            yield xopen(nameless, "rb", threads=0)
    except (EOFError, BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path.name} is damaged or cut short: {error}") from error


class TextFile:
    """Iterating gives the rows that hold anything. `ragged` says that their lengths may differ."""

    def __init__(
        self, path: Path, separator: str | None, encoding: str | None, quotes: bool, ragged: bool
    ) -> None:
        self.name = path.name
        content = BytesIO()
        with unpacked(path) as stream:
            shutil.copyfileobj(stream, content)  # stream.read() would hold a large file twice.
        self.encoding, self._utf_8 = self._decoded(content.getvalue(), encoding)
        if hint := re.match(rb"sep=(.)(?=[\r\n])", self._utf_8):  # Excel's way to name the separator
            separator, self._utf_8 = separator or hint[1].decode(), self._utf_8[hint.end() :]
        self.separator = separator or _find_separator("".join(islice(self._lines(), SAMPLE_LINES)), ragged)
        self._quotes = quotes
        has_quotes = quotes and b'"' in self._utf_8
        if has_quotes and b'\\"' in self._utf_8 and not self._quotes_pair_up():
            self._utf_8 = self._utf_8.replace(b'\\"', b'""')
        # Programs that separate by tabs often quote nothing, and then a quotation mark is just text.
        if has_quotes and self.separator == "\t":
            self._quotes = self._quotes_pair_up()

    def __iter__(self) -> Iterator[Row]:
        lines: Iterable[str] = self._lines()
        if len(self.separator) > 1:
            rows = ((n, line.rstrip("\n").split(self.separator)) for n, line in enumerate(lines, 1))
            yield from (row for row in rows if "".join(row[1]).strip())
            return
        if self.separator == " ":
            lines = (line.strip().replace("\t", " ") for line in lines)
        quote = '"' if self._quotes else None
        reader = csv.reader(
            lines, delimiter=self.separator, quotechar=quote, skipinitialspace=True, strict=True
        )
        line = 1
        try:
            for cells in reader:
                if "".join(cells).strip():
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise ValueError(
                f"{self.name}, line {line}: a quotation mark is unmatched or out of place ({error}). "
                "Mend it, or pass quotes=False to read quotation marks as ordinary text."
            ) from error

    def regular_columns(
        self, first_line: int, width: int, positions: Mapping[Any, int]
    ) -> pd.DataFrame | None:
        """The chosen columns from `first_line` on, or None if the text has to be read row by row."""
        if not is_regular(self._utf_8, self.separator, self._quotes):
            return None
        return split_columns(self._utf_8, self.separator, self._quotes, first_line, width, positions)

    def _decoded(self, content: bytes, encoding: str | None) -> tuple[str, bytes]:
        """The encoding, and the text as UTF-8, which takes less memory than a `str`."""
        advice = 'Save it as "CSV UTF-8", or name its encoding, such as encoding="cp1251".'
        if not content:
            raise ValueError(f"{self.name} is empty.")
        if not encoding and content.isascii() and json.detect_encoding(content) == "utf-8":
            return "utf-8", content  # Decoding and encoding it again would only copy it twice.
        if encoding:
            try:
                text = content.decode(encoding)
            except UnicodeError as error:
                raise ValueError(f"{self.name} is not {encoding} text throughout. {advice}") from error
        else:
            # On a short file a free choice among all code pages garbles names, so the others are on request.
            decoded = UnicodeDammit(content, user_encodings=[json.detect_encoding(content), "cp1252"])
            text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
            is_western = encoding == "cp1252" and not GARBLED.search(text)
            if decoded.contains_replacement_characters or not (encoding.startswith("utf") or is_western):
                raise ValueError(f"{self.name} is not UTF-8, UTF-16 or Windows-1252 throughout. {advice}")
        return encoding, text.removeprefix("\ufeff").encode()

    def _lines(self) -> TextIOWrapper:
        return TextIOWrapper(BytesIO(self._utf_8), "utf-8")

    def _quotes_pair_up(self) -> bool:
        if is_regular(self._utf_8, self.separator, quotes=True):
            return True
        try:
            return not any("\t" in cell and "\n" in cell for _, cells in self for cell in cells)
        except ValueError:
            return False


def _find_separator(sample: str, ragged: bool) -> str:
    lines = [line.strip(" ") for line in QUOTED_OR_DECIMAL.sub('"', sample).split("\n") if line.strip()]
    share = {mark: sum(mark in line for line in lines) / max(1, len(lines)) for mark in SEPARATORS}
    candidates = [mark for mark in SEPARATORS if share[mark] >= 1 / 3 or (ragged and share[mark])]
    # Uneven rows give clevercsv little to go on, and names hold commas far more often than tabs.
    if ragged and max(share["\t"], share[";"]) >= 1 / 3 and 0 < share[","] < 1:
        candidates.remove(",")
    if not candidates:
        return "," if ragged and '"' in lines else " "
    if len(candidates) == 1 or candidates[0] == "::":
        return candidates[0]
    dialects = [SimpleDialect(mark, '"', "") for mark in candidates]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)
