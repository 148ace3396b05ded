"""What `start` does around JupyterLab: compiling ahead, and finding somewhere to write."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import recsys_helpers
from recsys_course import cli, start, warm_up
from recsys_course.scratch_home import FOLDERS_IN_THE_HOME, scratch_home_if_needed

USE_THE_MODELS = """
import recsys_helpers as rh
data = rh.load_dataset()
train, test = rh.random_split(data.ratings.head(5_000))
rh.MatrixFactorization(100, regularization=0).fit(train, validation=test).recommend([1], candidates=[2, 4])
for model in (rh.UserKNN(k=5, damping=1), rh.ItemKNN(), rh.TimeSVDpp(), rh.BPR(), rh.ImplicitALS()):
    model.fit(train).predict(test)
    model.recommend_for({1: 5, 3: 4})
rh.UserKNN().fit(train).neighbours(1, 1)
"""


def run(code, cwd=None, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment |= {name: str(value) for name, value in variables.items()}
    return subprocess.check_output([sys.executable, "-c", code], env=environment, cwd=cwd, text=True)


def test_start_compiles_while_jupyterlab_runs_and_no_longer(monkeypatch):
    started, was_running, popen = [], [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    monkeypatch.setattr(start, "open_jupyterlab", lambda *_: was_running.append(started[0].poll() is None))
    cli.main(["start"])
    assert started[0].args[-1] == warm_up.__name__
    assert was_running == [True] and started[0].poll() is not None


@pytest.mark.thorough
def test_after_the_warm_up_the_models_compile_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with warm_up.compiling_in_the_background() as process:
        assert process.wait() == 0
    log = run(USE_THE_MODELS, NUMBA_CACHE_DIR=tmp_path, NUMBA_DEBUG_CACHE=1).splitlines()
    assert any("data loaded" in line for line in log)
    assert [line for line in log if "data saved" in line] == []


@pytest.mark.skipif(os.name == "nt", reason="Windows has its cache folder elsewhere")
def test_a_model_runs_where_numba_can_write_no_cache(tmp_path):
    # A file where a folder is needed stops even root, whom no permission does.
    package = tmp_path / "recsys_helpers"
    shutil.copytree(recsys_helpers.__path__[0], package, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in [package, *package.glob("*/")]:
        (folder / "__pycache__").touch()
    (home := tmp_path / "home").touch()
    code = (
        "import pandas as pd, recsys_helpers as rh\n"
        "ratings = pd.DataFrame({'user': [1, 2], 'item': [7, 7], 'rating': [2, 4]})\n"
        "print(rh.__path__[0], rh.Baseline().fit(ratings).predict(ratings).mean().round(6))"
    )
    assert run(code, tmp_path, HOME=home, XDG_CACHE_HOME=home).split() == [str(package), "3.0"]
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize("can_write", [True, False])
def test_folders_move_only_out_of_a_home_that_is_closed(can_write, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"NUMBA_CACHE_DIR": "mine"})
    monkeypatch.setattr(Path, "home", lambda: tmp_path if can_write else tmp_path / "absent")
    with scratch_home_if_needed():
        assert os.environ.pop("NUMBA_CACHE_DIR") == "mine"
        assert len(os.environ) == (0 if can_write else len(FOLDERS_IN_THE_HOME) - 1)
        assert all(Path(folder).parent.is_dir() for folder in os.environ.values())
