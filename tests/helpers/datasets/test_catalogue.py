"""Published sets by name. Every download is from a server that the test starts on loopback."""

import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from reference_data import reference_path

import recsys_helpers as rh
from recsys_helpers.datasets import catalogue, downloads

DAT = {"ratings.dat": "1::7::4.5::978300760\n2::7::3::978300761\n"}
FILM = '7::"Léon": The Professional (1994)::Crime|Drama\n'
CSV = {
    "ratings.csv": "userId,movieId,rating,timestamp\r\n1,7,4.5,978300760\r\n2,7,3.0,978300761\r\n",
    "movies.csv": 'movieId,title,genres\r\n7,"""Léon"": The Professional (1994)",Crime|Drama\r\n',
    "tags.csv": "userId,movieId,tag,timestamp\r\n1,7,NA,978300760\r\n2,7,a::b,978300760\r\n",
}
SMALL_COPIES = {
    "ml-1m": {
        **DAT,
        "movies.dat": FILM.encode("latin-1"),
        "users.dat": "1::F::1::10::02460\n2::M::56::20::7\n",
    },
    "ml-10m": {**DAT, "movies.dat": FILM, "tags.dat": "1::7::NA::978300760\n2::7::a::b::978300760\n"},
    "ml-20m": CSV,
    "ml-25m": CSV,
    "ml-32m": CSV,
    "ml-latest-small": CSV,
    "coat": {
        "train.ascii": "0 5 0\n3 0 0\n",
        "test.ascii": "1 0 2\n0 0 4\n",
        "propensities.ascii": "0.1 0.2 0.3\n0.4 0.5 0.6\n",
        "user_item_features/user_features.ascii": "1 0 1\n0 1 1\n",
        "user_item_features/user_features_map.txt": "gender:men\ngender:women\nage:over 60",
        "user_item_features/item_features.ascii": "1 0\n0 1\n1 0\n",
        "user_item_features/item_features_map.txt": "jackettype:pea\njackettype:rain",
    },
    "filmtrust": {"ratings.txt": "1 7 2\r\n2 7 3\r\n1 7 4.5\r\n", "trust.txt": "2 1 1\r\n9 1 1\r\n"},
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.n_requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.missing_bytes))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Stands in for every publisher."""
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.n_requests, server.status, server.missing_bytes, server.body = 0, 200, 0, b""
    monkeypatch.setenv("RECSYS_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "cache_folder", lambda: tmp_path / "cache")
    for name, (archive, read) in catalogue.SOURCES.items():
        local = replace(archive, url=f"http://127.0.0.1:{server.server_port}/{name}.zip")
        monkeypatch.setitem(catalogue.SOURCES, name, (local, read))

    def offer(name):
        archive, read = catalogue.SOURCES[name]
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as zipped:
            for file, content in SMALL_COPIES[name].items():
                zipped.writestr(file if name == "filmtrust" else f"{archive.folder}/{file}", content)
        server.body = stream.getvalue()
        algorithm = archive.checksum.split(":")[0]
        checksum = f"{algorithm}:{hashlib.new(algorithm, server.body).hexdigest()}"
        monkeypatch.setitem(catalogue.SOURCES, name, (replace(archive, checksum=checksum), read))

    server.offer = offer
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("name", ["ml-1m", "ml-10m", "ml-20m", "ml-25m", "ml-32m", "ml-latest-small"])
def test_movielens_is_downloaded_once(server, name, capsys):
    server.offer(name)
    assert not catalogue.is_available(name)
    data = rh.load_dataset(name)
    assert "100%" in capsys.readouterr().err
    assert data.name == name
    assert data.ratings.iloc[0].tolist() == [1, 7, 4.5, pd.Timestamp("2000-12-31 22:12:40")]
    assert data.items.loc[7].tolist() == ['"Léon": The Professional (1994)', "Crime|Drama", 1994]
    if name == "ml-1m":
        assert data.users.loc[1].tolist() == ["F", 1, "K-12 student", "02460"]
    else:
        assert data.tags["tag"].tolist() == ["NA", "a::b"]
    assert catalogue.is_available(name)
    assert_frame_equal(rh.load_dataset(name).ratings, data.ratings)
    assert server.n_requests == 1


def test_filmtrust_keeps_the_later_of_a_pair(server):
    server.offer("filmtrust")
    data = rh.load_dataset("filmtrust")
    assert data.ratings.to_numpy().tolist() == [[2, 7, 3], [1, 7, 4.5]]
    assert data.trust.to_dict("list") == {"truster": [2, 9], "trustee": [1, 1]}


def test_coat_has_chosen_and_random_ratings(server):
    server.offer("coat")
    data = rh.load_dataset("coat")
    assert data.ratings.to_numpy().tolist() == [[0, 1, 5, 0.2], [1, 0, 3, 0.4]]
    assert data.random_ratings.to_numpy().tolist() == [[0, 0, 1], [0, 2, 2], [1, 2, 4]]
    assert data.users.loc[1].to_dict() == {"gender": "women", "age": "over 60"}
    assert data.genre_table()["rain"].tolist() == [0, 1, 0]


def test_the_published_coat_ratings():
    reference_path("coat")
    data = rh.load_dataset("coat")
    chosen, drawn = data.ratings, data.random_ratings
    assert (len(chosen), len(drawn), len(data.users), len(data.items)) == (6_960, 4_640, 290, 300)
    weighted = (chosen["rating"] / chosen["propensity"]).sum() / (1 / chosen["propensity"]).sum()
    means = [chosen["rating"].mean(), drawn["rating"].mean(), weighted]
    assert means == pytest.approx([2.61, 2.23, 2.33], abs=0.005)


@pytest.mark.parametrize("fault", ["not found", "cut short", "wrong checksum"])
def test_a_failed_download_leaves_nothing_and_says_what_to_do(server, tmp_path, fault):
    server.offer("filmtrust")
    if fault == "not found":
        server.status = 404
    elif fault == "cut short":
        server.body, server.missing_bytes = server.body[:-50], 50
    else:
        server.body += b"changed"
    with pytest.raises(OSError, match="by hand") as caught:
        rh.load_dataset("filmtrust")
    assert list((tmp_path / "cache").iterdir()) == []

    folder = tmp_path / "data" / "filmtrust"
    assert f"{folder} holds ratings.txt, trust.txt" in str(caught.value)
    folder.mkdir(parents=True)
    for file, content in SMALL_COPIES["filmtrust"].items():
        (folder / file).write_bytes(content.encode())
    assert len(rh.load_dataset("filmtrust").ratings) == 2
    assert server.n_requests == 1


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="'ml-100k'.*not 'ml100k'"):
        rh.load_dataset("ml100k")


def test_the_default_is_ml_latest_small():
    reference_path("ml-latest-small")
    default, published = rh.load_dataset(), rh.load_dataset("ml-latest-small")
    assert_frame_equal(default.ratings, published.ratings)
    assert_frame_equal(default.items, published.items)
    assert (len(default.ratings), len(default.items), len(published.tags)) == (100_836, 9_742, 3_683)


def test_ml_100k_and_its_published_folds():
    folder = reference_path("ml-100k")
    data = rh.load_dataset("ml-100k")
    assert data.users.loc[1].tolist() == [24, "M", "technician", "85711"]
    assert data.items.loc[1].tolist() == ["Toy Story (1995)", "Animation|Children's|Comedy", 1995]
    for part, name in zip(data.published_folds()[0], ["u1.base", "u1.test"]):
        published = pd.read_csv(folder / name, sep="\t", header=None).to_numpy()[:, :3]
        assert (part.sort_values(["user", "item"]).iloc[:, :3].to_numpy() == published).all()
    with pytest.raises(ValueError, match="published folds"):
        rh.Dataset(data.ratings.head(), name="ml-100k").published_folds()


def test_filmtrust():
    reference_path("filmtrust")
    data = rh.load_dataset("filmtrust")
    assert (len(data.ratings), len(data.trust)) == (35_497 - 3, 1_853)
