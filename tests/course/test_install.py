"""The course installed outside its checkout. The dependencies are borrowed from the running environment."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import nbformat
import pytest
from tiny_lab import tiny_solution

from recsys_helpers.paths import COURSE_ROOT, NOTEBOOKS

# `uv run` names itself in the variable, whether or not it is on the PATH.
UV = os.environ.get("UV") or shutil.which("uv")
pytestmark = [pytest.mark.thorough, pytest.mark.skipif(not UV, reason="needs uv")]


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_course_lays_out_a_working_copy(source, tmp_path):
    if source == "wheel":
        run(UV, "build", "--python", sys.executable, "--out-dir", tmp_path, cwd=COURSE_ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    elif (COURSE_ROOT / ".git").exists():
        requirement = f"git+{COURSE_ROOT.as_uri()}"
    else:
        pytest.skip("needs a git clone")
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    places = sysconfig.get_paths("venv", vars={"base": tmp_path / "env", "platbase": tmp_path / "env"})
    python, command = (Path(places["scripts"]) / name for name in ("python", "recsys-course"))
    run(UV, "pip", "install", "--no-deps", "--python", python, requirement, cwd=tmp_path)
    (Path(places["purelib"]) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (licence,) = Path(places["purelib"]).glob("recsys_course-*.dist-info/licenses/LICENSE")
    assert licence.read_text().startswith("MIT License")

    run(command, "start", "mine", "--copy-only", cwd=tmp_path)
    copied = {path.relative_to(tmp_path / "mine") for path in (tmp_path / "mine").rglob("*.ipynb")}
    assert copied == {
        path.relative_to(NOTEBOOKS) for path in NOTEBOOKS.rglob("*.ipynb") if "checkpoint" not in path.name
    }

    lab = tmp_path / "mine/labs/05_matrix_factorization.ipynb"
    lab.write_text("my answers")
    assert "Kept your changed labs/05" in run(command, "start", "mine", "--copy-only", cwd=tmp_path)
    assert lab.read_text() == "my answers"

    # Lesson 02 reads two of the small tables.
    assert run(python, "-c", "import recsys_helpers as rh; print(rh.__file__)", cwd=tmp_path).startswith(
        places["purelib"]
    )
    run(command, "figures", "02", "--out", "pictures", cwd=tmp_path)
    assert (tmp_path / "pictures/02_neighbourhoods/also-watched.png").exists()
    assert (Path(places["purelib"]) / "recsys_course/lab_style/custom.css").exists()
    assert any((Path(places["purelib"]) / "recsys_course/lab_style/extensions").rglob("*.js"))

    run(command, "site", "--lessons", "1", "--no-frames", cwd=tmp_path)
    for name in ("01_rating_data.html", "glossary.html", "data.html", "_static/demos.js"):
        assert (tmp_path / "site" / name).exists()

    (tmp_path / "own").mkdir()
    nbformat.write(tiny_solution(), tmp_path / "own/tiny.ipynb")
    assert "2 task(s), 5 points" in run(command, "lab", "own", "--out", "handout", cwd=tmp_path)
    assert "1 notebook(s) graded" in run(command, "grade", "handout", "--solutions", "own", cwd=tmp_path)
