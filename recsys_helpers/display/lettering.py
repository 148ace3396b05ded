"""A canvas that remembers how each text looks. Texts are most of a redraw, and most come back unchanged."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import FontProperties, findfont, get_font

REMEMBERED_TEXTS = 4096


class Stamp(NamedTuple):
    """A text's ink, and how far its lower left corner is to the right of and below the text's origin."""

    ink: np.ndarray
    right: int
    down: int


@lru_cache(REMEMBERED_TEXTS)
def _extent(text: str, font: FontProperties, is_math: Any, dpi: float) -> tuple[float, float, float]:
    return RendererAgg(1, 1, dpi).get_text_width_height_descent(text, font, is_math)


@lru_cache
def _line_heights(font: FontProperties, dpi: float) -> tuple:
    """A line's ascent, descent and gap in pixels, or three times None if the font doesn't say."""
    face = get_font(findfont(font))
    if (table := face.get_sfnt_table("OS/2")) is None or "sTypoAscender" not in table:
        return None, None, None
    scale = 1 / face.units_per_EM * font.get_size_in_points() * dpi / 72
    return table["sTypoAscender"] * scale, -table["sTypoDescender"] * scale, table["sTypoLineGap"] * scale


@lru_cache(REMEMBERED_TEXTS)
def _stamp(text: str, font: FontProperties, angle: float, dpi: float) -> Stamp | None:
    length, height, _ = _extent(text, font, False, dpi)
    margin = height + font.get_size_in_points() * dpi / 72
    # The origin is in the middle of a sheet that holds the text at this angle.
    x = round(abs(length * math.cos(math.radians(angle))) + margin)
    y = round(abs(length * math.sin(math.radians(angle))) + margin)
    sheet = RendererAgg(2 * x, 2 * y, dpi)
    sheet.draw_text(sheet.new_gc(), x, y, text, font, angle)
    ink = np.asarray(sheet.buffer_rgba())[..., 3].copy()
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    if not len(rows):
        return None
    top, bottom, left, right = int(rows[0]), int(rows[-1]) + 1, int(columns[0]), int(columns[-1]) + 1
    return Stamp(ink[top:bottom, left:right].copy(), left - x, bottom - y)


class _Renderer(RendererAgg):
    """A font can be changed later, so the caches get a copy of it."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple:
        return _extent(s, prop.copy(), ismath, self.dpi)

    def _get_font_height_metrics(self, prop: FontProperties) -> tuple:
        """Where a renderer lacks this, matplotlib looks the font up for every text."""
        return _line_heights(prop.copy(), self.dpi)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        is_far_outside = max(abs(x), abs(y)) > 10 * max(self.width, self.height)
        if ismath or is_far_outside:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        elif stamp := _stamp(s, prop.copy(), angle, self.dpi):
            agg: Any = self._renderer  # type: ignore[attr-defined]
            agg.draw_text_image(stamp.ink, round(x) + stamp.right, round(y) + stamp.down, 0, gc)


class LetteringCanvas(FigureCanvasAgg):
    _size: tuple | None = None

    def get_renderer(self) -> RendererAgg:
        size = (*self.get_width_height(physical=True), self.figure.dpi)
        if size != self._size:
            self._size, self.renderer = size, _Renderer(*size)
        return self.renderer
