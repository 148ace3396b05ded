"""Downloads the named sets that tests use, and prints the folder to give them as RECSYS_DATA."""

from dataclasses import replace

from recsys_helpers.datasets.catalogue import SOURCES
from recsys_helpers.datasets.downloads import cache_folder, download

# Each set, with the files that the tests read besides those that its loader needs.
MORE_FILES = {"ml-100k": ("u1.base", "u1.test"), "ml-latest-small": (), "filmtrust": (), "coat": ()}

for name, more_files in MORE_FILES.items():
    archive, _ = SOURCES[name]
    download(replace(archive, files=(*archive.files, *more_files)))
print(cache_folder())
