"""One look for every figure and table."""

import logging
import sys
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from cycler import cycler
from IPython.core.getipython import get_ipython


class Palette(NamedTuple):
    """Okabe and Ito's colours, which stay apart under colour blindness, and two neutrals."""

    blue: str = "#0072B2"
    orange: str = "#E69F00"
    green: str = "#009E73"
    red: str = "#D55E00"
    purple: str = "#CC79A7"
    sky: str = "#56B4E9"
    grey: str = "#767676"
    ink: str = "#222222"


colours = Palette()

STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 12,
    "text.color": colours.ink,
    # Fitting letters to the pixels is slow, and the browser rescales the picture anyway.
    "text.hinting": "none",
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    # A fixed height spares matplotlib measuring every tick label at each redraw.
    "axes.titley": 1.01,
    "axes.prop_cycle": cycler(color=colours),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": colours.grey,
    "axes.formatter.useoffset": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
    "lines.linewidth": 2.5,
    "legend.frameon": False,
    "legend.fontsize": 11.5,
    "figure.facecolor": "white",
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
    "image.cmap": "cividis",
    "svg.hashsalt": "recsys-course",
}


def course_style() -> AbstractContextManager[None]:
    """The style for one figure, in which a `$` in a film's title is no formula."""
    return mpl.rc_context({**STYLE, "text.parse_math": False})


def setup() -> None:
    """Show numbers to three decimals, keep text in tables as text, and style plain matplotlib plots.

    From now on, a file reader also prints what it took for what.
    """
    log = logging.getLogger("recsys_helpers")
    log.handlers = [logging.StreamHandler(sys.stdout)]
    log.setLevel(logging.INFO)
    mpl.rcParams.update(STYLE)
    np.set_printoptions(precision=3, suppress=True, legacy="1.25")
    pd.set_option("display.float_format", "{:z.3f}".format)
    pd.set_option("display.html.use_mathjax", False)
    pd.set_option("display.max_colwidth", 80)
    pd.set_option("display.width", 140)
    if (shell := get_ipython()) and shell.display_formatter:
        plain_text = shell.display_formatter.formatters["text/plain"]
        for kind in (float, np.float32, np.float64):
            plain_text.for_type(kind, lambda number, printer, _: printer.text(f"{number:z.3f}"))
