"""Finding and running the course's notebooks."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

SECONDS_PER_CELL = 600


def find_lessons(folder: Path, wanted: Iterable[str] = ()) -> list[Path]:
    """The lessons named by number ("5", "05"), name or path, in order. Naming none means all."""
    lessons = sorted(folder.glob("[0-9][0-9]_*.ipynb"))
    by_name = {name: path for path in lessons for name in (path.stem, path.stem[:2], path.stem[3:])}
    names = [Path(name).stem.zfill(2) for name in wanted]
    for name in names:
        if name not in by_name:
            raise ValueError(
                f"There is no lesson {name!r}. The lessons are: {', '.join(p.stem for p in lessons)}."
            )
    return sorted({by_name[name] for name in names}) if names else lessons


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb" and not path.is_dir()


def is_litter(relative_path: Path) -> bool:
    """Checkpoints and other things that programs leave in a folder."""
    return any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in relative_path.parts)


def read(path: Path) -> nbformat.NotebookNode:
    content = path.read_bytes()
    try:
        return nbformat.reads(content, as_version=4)
    except Exception as error:
        raise ValueError(f"{path.name} can't be read as a notebook.") from error


def execute(
    notebook: nbformat.NotebookNode,
    folder: Path,
    environment: Mapping[str, str],
    seconds_per_cell: int | None = SECONDS_PER_CELL,
) -> None:
    """Run every cell in a new kernel, replacing the outputs. A cell's error raises CellExecutionError."""
    client = NotebookClient(
        notebook,
        timeout=seconds_per_cell,
        record_timing=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",  # a slow shutdown prints tracebacks over output that is still on its way
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    )
    with_a_second_start(client.execute, env=dict(environment))


def with_a_second_start(starts_a_kernel: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """A kernel's ports are chosen before it opens them, so now and then another process takes one first."""
    try:
        return starts_a_kernel(*arguments, **options)
    except RuntimeError as error:
        if "Kernel died before replying" not in str(error):
            raise
    return starts_a_kernel(*arguments, **options)
