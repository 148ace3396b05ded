"""The `recsys-course` command. Each action imports what it needs, so that --help is instant."""

import argparse
import ast
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from recsys_helpers.paths import IS_CHECKOUT, NOTEBOOKS

DEFAULT_FOLDER = Path("recsys-course")
LESSONS_HELP = "numbers, names or ranges, such as 1 2 8-12"
JUPYTER_FLAGS = ("--no-browser", "--allow-root", "--debug")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options, options_left = parser.parse_known_args(arguments)
    for option in options_left:
        # "--name value" would pass its value off as the folder.
        if options.run is not _start or not (
            option in JUPYTER_FLAGS or (option[:2] == "--" and "=" in option)
        ):
            parser.error(f"unrecognized argument {option}")
    options.jupyter_options = options_left
    try:
        options.run(options)
    except (ValueError, OSError) as error:
        sys.exit(f"recsys-course: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="recsys-course", description="A course on recommender systems.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable, summary: str, **more: Any) -> Callable[..., Any]:
        subparser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False, **more)
        subparser.set_defaults(run=run)
        return subparser.add_argument

    passed_on = f"{', '.join(JUPYTER_FLAGS)} and options written as --name=value go to JupyterLab."
    add = command("start", _start, "open the course in JupyterLab", epilog=passed_on)
    add(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR",
        help="lay out or update a working copy here, and open it",
    )
    add(
        "--solutions",
        action=argparse.BooleanOptionalAction,
        help="whether DIR gets solutions and hidden tests",
    )
    add("--lessons", nargs="+", metavar="LESSON", help=f"the only lessons for DIR: {LESSONS_HELP}, or all")
    add("--restore", nargs="*", metavar="LESSON", help="bring back deleted notebooks (default: all)")
    add("--copy-only", action="store_true", help="don't open JupyterLab")
    add("--port", type=int, help="JupyterLab's port")

    add = command("build", _build, "re-execute lessons in place and regenerate their labs")
    add("lessons", nargs="*", metavar="LESSON", help="a number or a name (default: all)")

    add = command("figures", _figures, "write the lessons' figures to files, with an index page")
    add("lessons", nargs="*", metavar="LESSON", help="a number, a name or a notebook's path (default: all)")
    add("--out", type=Path, default=Path("figures"), metavar="DIR", help="default: figures")
    add("--format", choices=["png", "svg", "pdf"], default="png", help="default: png")

    add = command("site", _site, "build a web site of the lessons, with recorded demos")
    add("--lessons", nargs="+", default=[], metavar="LESSON", help=f"{LESSONS_HELP} (default: all)")
    add("--out", type=Path, default=Path("site"), metavar="DIR", help="default: site")
    add("--no-frames", action="store_true", help="run no lesson, and show each demo as a still picture")

    add = command("handouts", _handouts, "write each lesson as a PDF file, and a question sheet with its key")
    add("--lessons", nargs="+", default=[], metavar="LESSON", help=f"{LESSONS_HELP} (default: all)")
    add("--out", type=Path, default=Path("handouts"), metavar="DIR", help="default: handouts")
    add("--with-code", action="store_true", help="also print the code that is not folded")
    add("--browser", metavar="PROGRAM", help="the Chrome, Chromium or Edge that prints them")

    add = command("lab", _lab, "check labs of your own, and make the folder that students get")
    add("source", type=Path, metavar="SOLUTIONS", help="a folder of nbgrader notebooks and their data files")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to hand out")

    add = command("grade", _grade, "grade labs; this runs the students' code, and is no sandbox")
    add(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder with a folder or a notebook per student",
    )
    add("--out", type=Path, default=Path("grades.csv"), metavar="FILE", help="default: grades.csv")
    add("--feedback", type=Path, metavar="DIR", help="default: feedback, beside the grades")
    add(
        "--solutions", type=Path, default=NOTEBOOKS / "solutions", metavar="DIR", help="default: the course's"
    )
    add("--timeout", type=_positive, default=60, metavar="SECONDS", help="for each cell (default: 60)")
    add("--jobs", type=_positive, default=1, help="notebooks at a time (default: 1)")

    add = command("challenge", _challenge, "split a ratings file into a public part and hidden ratings")
    add("ratings", type=Path, metavar="FILE", help="anything that rh.read_ratings reads")
    add("--out", type=Path, default=Path("challenge"), metavar="DIR", help="default: challenge")
    add("--task", choices=["both", "predictions", "lists"], default="both", help="default: both")
    add(
        "--split",
        choices=["latest", "date", "random"],
        default="latest",
        help="the fifth to hide: each user's latest (the default), all after one date, or a random one",
    )
    add(
        "--read",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an argument for rh.read_ratings, such as rating=Stars; may be repeated",
    )

    add = command("leaderboard", _leaderboard, "rank a folder of entries to a challenge")
    add("challenge", type=Path, metavar="CHALLENGE", help="the folder that `challenge` wrote")
    add("entries", type=Path, metavar="ENTRIES", help="a folder of the students' CSV files")
    add(
        "--out", type=Path, default=Path("leaderboard.html"), metavar="FILE", help="default: leaderboard.html"
    )
    return parser


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"must be NAME=VALUE, not {text!r}")
    try:
        return name, ast.literal_eval(value)
    except (ValueError, SyntaxError):
        return name, value


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least 1, not {text!r}")
    return int(text)


def _start(options: argparse.Namespace) -> None:
    from .scratch_home import scratch_home_if_needed
    from .warm_up import compiling_in_the_background
    from .working_copy import lay_out

    folder = (options.folder or (NOTEBOOKS if IS_CHECKOUT else DEFAULT_FOLDER)).resolve()
    if folder != NOTEBOOKS:
        changes = lay_out(NOTEBOOKS, folder, options.solutions, options.lessons, options.restore)
        print(f"{folder}: {changes}", flush=True)
    elif options.solutions is False or options.copy_only or options.lessons or options.restore is not None:
        raise ValueError("Name a folder for the copy, such as: recsys-course start handout --no-solutions")
    if options.copy_only:
        return
    with scratch_home_if_needed(), compiling_in_the_background():
        from .start import open_jupyterlab

        port = [] if options.port is None else [f"--port={options.port}"]
        open_jupyterlab(folder, [*port, *options.jupyter_options])


def _build(options: argparse.Namespace) -> None:
    from .build import build_lesson
    from .selection import choose

    if not IS_CHECKOUT:
        raise ValueError(
            "build rewrites the course's own notebooks, so it runs only in a checkout. "
            "For labs of your own, see `recsys-course lab --help`."
        )
    _for_each_lesson(choose(NOTEBOOKS, options.lessons), "Building", build_lesson)


def _figures(options: argparse.Namespace) -> None:
    from .gallery import export_figures, write_index
    from .selection import notebooks_named

    notebooks = notebooks_named(NOTEBOOKS, options.lessons)
    counts = _for_each_lesson(
        notebooks, "Drawing", lambda path: export_figures(path, options.out, options.format)
    )
    print(f"{sum(counts.values())} figures: {write_index(options.out)}")


def _site(options: argparse.Namespace) -> None:
    lessons = _lessons_to_publish(options.lessons)
    from .publishing.frames import recorded_demos
    from .publishing.site import claim_folder, write_site

    claim_folder(options.out)
    demos = {}
    if not options.no_frames:
        demos = _for_each_lesson(
            lessons, "Recording", lambda path: recorded_demos(path, options.out / "frames")
        )
    print(f"{len(lessons)} lesson(s): {write_site(lessons, demos, options.out)}")


def _handouts(options: argparse.Namespace) -> None:
    lessons = _lessons_to_publish(options.lessons)
    from tqdm import tqdm

    from .publishing.handouts import handout_pages
    from .publishing.printing import find_browser, print_page

    browser = find_browser(options.browser)
    for stem, page in tqdm(handout_pages(lessons, options.with_code).items(), desc="Printing", unit="file"):
        print_page(page, options.out / f"{stem}.pdf", browser)
    print(f"{len(lessons)} lesson(s), questions.pdf and answers.pdf: {options.out}")


def _lessons_to_publish(names: list[str]) -> list[Path]:
    from .selection import choose, missing_prerequisites

    _need_extra("site", ["myst_nb", "furo", "latex2mathml", "ziamath"])
    lessons = choose(NOTEBOOKS, names)
    for warning in missing_prerequisites(lessons):
        print(warning, file=sys.stderr)
    return lessons


def _need_extra(extra: str, modules: list[str]) -> None:
    if not all(map(find_spec, modules)):
        raise ValueError(
            f"This needs the extra {extra!r}. In a checkout, start the command with  uv run --extra {extra}  "
            f'or first run  pip install ".[{extra}]"'
        )


def _for_each_lesson(lessons: list[Path], activity: str, action: Callable[[Path], Any]) -> dict[str, Any]:
    from nbclient.exceptions import CellExecutionError
    from tqdm import tqdm

    results = {}
    for lesson in tqdm(lessons, desc=activity, unit="lesson"):
        try:
            results[lesson.stem] = action(lesson)
        except CellExecutionError as error:
            raise ValueError(
                f"{error}\nThat was in {lesson.stem}. The notebook that failed is unchanged."
            ) from error
    return results


def _lab(options: argparse.Namespace) -> None:
    from .own_labs import hand_out

    print(hand_out(options.source, options.out))


def _grade(options: argparse.Namespace) -> None:
    _need_extra("grading", ["nbgrader", "nh3", "latex2mathml", "mdit_py_plugins"])
    from .grading.batch import grade_folder

    feedback = options.feedback or options.out.parent / "feedback"
    print(
        grade_folder(
            options.submissions, options.solutions, options.out, feedback, options.timeout, options.jobs
        )
    )


def _challenge(options: argparse.Namespace) -> None:
    from recsys_helpers import read_ratings

    from .competition.challenge import make_challenge

    try:
        ratings = read_ratings(options.ratings, **dict(options.read))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{error}\nHere, an argument is given as --read NAME=VALUE.") from error
    challenge = make_challenge(ratings, options.out, options.task, options.split)
    print(f"Read as: {ratings.attrs['read_as']}")
    print(f"Hand out {options.out / 'public'}, with {len(challenge.train):,} ratings. Keep private/.")
    for task, hidden in challenge.hidden.items():
        print(f"Hidden for {task}: {len(hidden):,} ratings by {hidden['user'].nunique():,} users.")


def _leaderboard(options: argparse.Namespace) -> None:
    from .competition.challenge import read_challenge
    from .competition.leaderboard import write_leaderboard

    print(write_leaderboard(read_challenge(options.challenge), options.entries, options.out))
