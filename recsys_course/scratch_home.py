"""Somewhere for Jupyter and the caches to write, on a shared server whose home folders are read-only."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

FOLDERS_IN_THE_HOME = (
    "IPYTHONDIR",
    "JUPYTER_DATA_DIR",
    "JUPYTERLAB_SETTINGS_DIR",
    "JUPYTERLAB_WORKSPACES_DIR",
    "MPLCONFIGDIR",
    "NUMBA_CACHE_DIR",
    "SURPRISE_DATA_FOLDER",  # Surprise makes this folder as soon as it is imported.
)


@contextmanager
def scratch_home_if_needed() -> Iterator[None]:
    """The libraries read these variables when they are imported. Those that the user has set are kept."""
    with TemporaryDirectory(prefix="recsys-home-") as scratch:
        if not os.access(Path.home(), os.W_OK):
            for variable in FOLDERS_IN_THE_HOME:
                os.environ.setdefault(variable, str(Path(scratch) / variable.lower()))
        yield
