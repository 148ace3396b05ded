"""Making a matplotlib figure and turning it into pixels, without pyplot's global state."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from threading import RLock

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogFormatter, NullFormatter
from PIL import Image

from .lettering import LetteringCanvas
from .style import colours, course_style

WIDTH_INCHES = 10.5
DPI = 120
SHOWN_WIDTH_PIXELS = 1000

# JupyterLab delivers a slider's moves on a thread of their own, and matplotlib is not thread-safe.
_one_drawing_at_a_time = RLock()


@contextmanager
def drawing() -> Iterator[None]:
    with _one_drawing_at_a_time, course_style():
        yield


@dataclass(frozen=True)
class Panels:
    """A row of `count` axes, `height` inches tall, with these relative widths."""

    count: int
    height: float
    widths: Sequence[float] | None = None

    def create(self) -> tuple[Figure, list[Axes]]:
        figure = Figure((WIDTH_INCHES, self.height), dpi=DPI, layout="constrained")
        LetteringCanvas(figure)
        figure.get_layout_engine().set(w_pad=0.1, h_pad=0.06)  # type: ignore[union-attr, call-arg]
        return figure, list(figure.subplots(1, self.count, width_ratios=self.widths, squeeze=False)[0])


def use_plain_log_labels(figure: Figure) -> None:
    """0.01 and 1,000 instead of powers of ten, which need the formula parser."""
    for ax in figure.axes:
        for axis in (ax.xaxis, ax.yaxis):
            if isinstance(axis.get_major_formatter(), LogFormatter):
                axis.set_major_formatter(
                    FuncFormatter(lambda x, _: f"{x:,.0f}" if 1 <= x < 1e9 else f"{x:g}")
                )
            if isinstance(axis.get_minor_formatter(), LogFormatter):
                axis.set_minor_formatter(NullFormatter())


def pixels(figure: Figure) -> np.ndarray:
    figure.canvas.draw()
    return np.array(figure.canvas.buffer_rgba())  # type: ignore[attr-defined]


def as_png(rgba: np.ndarray, *, quick: bool = False) -> bytes:
    file = BytesIO()
    Image.fromarray(rgba).convert("RGB").save(file, "png", compress_level=1 if quick else 9)
    return file.getvalue()


def with_caption(png: bytes, text: str) -> bytes:
    """A demo's picture above a strip of text, for where there are no controls to show its settings."""
    lines = textwrap.wrap(text, 140)
    with drawing():
        strip, (ax,) = Panels(1, 0.1 + 0.2 * len(lines)).create()
        ax.remove()
        strip.text(0.01, 0.5, "\n".join(lines), va="center", fontsize=9.5, color=colours.grey)
        picture = np.asarray(Image.open(BytesIO(png)).convert("RGBA"))
        return as_png(np.vstack([picture, pixels(strip)]))


def as_stored(png: bytes, settings: str) -> bytes:
    """What a notebook shows of a demo until it is run."""
    return with_caption(png, f"To move the controls, choose Run ▸ Run All Cells. {settings}")
