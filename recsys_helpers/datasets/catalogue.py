"""Data sets by name."""

from collections.abc import Callable
from pathlib import Path

from ..validation import check_choice
from . import downloads, movielens
from .coat import read_coat
from .dataset import DEFAULT_NAME, Dataset
from .downloads import Archive
from .filmtrust import read_filmtrust

GROUPLENS = "https://files.grouplens.org/datasets/movielens"

SOURCES: dict[str, tuple[Archive, Callable[[Path], Dataset]]] = {
    "ml-100k": (
        Archive(
            f"{GROUPLENS}/ml-100k.zip",
            "sha256:50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229",
            "ml-100k",
            ("u.data", "u.item", "u.user", "u.genre"),
        ),
        movielens.read_100k,
    ),
    "ml-1m": (
        Archive(
            f"{GROUPLENS}/ml-1m.zip",
            "sha256:a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
            "ml-1m",
            ("ratings.dat", "movies.dat", "users.dat"),
        ),
        movielens.read_1m,
    ),
    "ml-10m": (
        Archive(
            f"{GROUPLENS}/ml-10m.zip",
            "md5:ce571fd55effeba0271552578f2648bd",
            "ml-10M100K",
            ("ratings.dat", "movies.dat", "tags.dat"),
        ),
        movielens.read_10m,
    ),
    "ml-20m": (
        Archive(
            f"{GROUPLENS}/ml-20m.zip",
            "md5:cd245b17a1ae2cc31bb14903e1204af3",
            "ml-20m",
            ("ratings.csv", "movies.csv", "tags.csv"),
        ),
        movielens.read_latest,
    ),
    "ml-25m": (
        Archive(
            f"{GROUPLENS}/ml-25m.zip",
            "md5:6b51fb2759a8657d3bfcbfc42b592ada",
            "ml-25m",
            ("ratings.csv", "movies.csv", "tags.csv"),
        ),
        movielens.read_latest,
    ),
    "ml-32m": (
        Archive(
            f"{GROUPLENS}/ml-32m.zip",
            "md5:d472be332d4daa821edc399621853b57",
            "ml-32m",
            ("ratings.csv", "movies.csv", "tags.csv"),
        ),
        movielens.read_latest,
    ),
    "ml-latest-small": (
        Archive(
            f"{GROUPLENS}/ml-latest-small.zip",
            "sha256:696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436",
            "ml-latest-small",
            ("ratings.csv", "movies.csv", "tags.csv"),
        ),
        movielens.read_latest,
    ),
    "filmtrust": (
        Archive(
            "https://guoguibing.github.io/librec/datasets/filmtrust.zip",
            "sha256:de4a55cb4ae26f663d88e9ad1ba1fae2d0d6d7a7499e37dc5245bab470c2d13c",
            "filmtrust",
            ("ratings.txt", "trust.txt"),
        ),
        read_filmtrust,
    ),
    "coat": (
        Archive(
            "https://www.cs.cornell.edu/~schnabts/mnar/coat.zip",
            "sha256:6073d0b515ed1f6e830e4fead66dc76ad7991a7553eaa58e228b234a9d19daed",
            "coat",
            (
                "train.ascii",
                "test.ascii",
                "propensities.ascii",
                "user_item_features/user_features.ascii",
                "user_item_features/user_features_map.txt",
                "user_item_features/item_features.ascii",
                "user_item_features/item_features_map.txt",
            ),
        ),
        read_coat,
    ),
}


def load_dataset(name: str = DEFAULT_NAME) -> Dataset:
    """MovieLens small, which is always installed, or a published set by name.

    The names are "ml-100k", "ml-1m", "ml-10m", "ml-20m", "ml-25m", "ml-32m", "ml-latest-small" (the
    default, plus tags), "filmtrust" and "coat". A set is looked for, unpacked, in the folder that RECSYS_DATA
    names; otherwise it is downloaded once. data/README.md gives each set's terms.
    """
    check_choice("name", name, (DEFAULT_NAME, *SOURCES))
    if name == DEFAULT_NAME:
        return movielens.read_default()
    archive, read = SOURCES[name]
    return read(downloads.find(archive) or downloads.download(archive))


def is_available(name: str) -> bool:
    """Whether `load_dataset(name)` would work without a download."""
    check_choice("name", name, (DEFAULT_NAME, *SOURCES))
    return name == DEFAULT_NAME or downloads.find(SOURCES[name][0]) is not None
