"""Remembered texts must look as matplotlib's own do."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from recsys_helpers.display.lettering import LetteringCanvas


def drawn(canvas, text, x, angle, font, colour):
    renderer = canvas(Figure((4, 4), dpi=120)).get_renderer()
    gc = renderer.new_gc()
    gc.set_foreground(colour)
    renderer.draw_text(gc, x, 240, text, font, angle)
    size = renderer.get_text_width_height_descent(text, font, False)
    return np.array(renderer.buffer_rgba(), int)[..., 3], np.array(renderer.buffer_rgba()), size


@pytest.mark.parametrize("text", ["Amélie (2001), λ = 0.1", "_", "Jg", " "])
@pytest.mark.parametrize("angle", [0, 45, 90, 270])
@pytest.mark.parametrize("x", [-20, 200, 10**7])
def test_a_text_has_matplotlibs_pixels(text, angle, x):
    font = FontProperties(size=12)
    # One font object, changed in between, so that a stale picture would show.
    for size, colour in ((12, "red"), (15, "red"), (15, "blue")):
        font.set_size(size)
        ink, pixels, extent = drawn(LetteringCanvas, text, x, angle, font, colour)
        true_ink, true_pixels, true_extent = drawn(FigureCanvasAgg, text, x, angle, font, colour)
        assert extent == true_extent
        np.testing.assert_allclose(ink, true_ink, atol=2)
        np.testing.assert_array_equal(pixels[ink == 255], true_pixels[ink == 255])


@pytest.mark.parametrize("style", [{"size": 9}, {"size": 13, "weight": "bold"}, {"family": "monospace"}])
def test_lines_are_as_far_apart_as_in_matplotlib(style):
    boxes = [
        canvas(Figure(dpi=120)).figure.text(0.5, 0.5, "two\nlines", **style).get_window_extent().bounds
        for canvas in (LetteringCanvas, FigureCanvasAgg)
    ]
    assert boxes[0] == boxes[1]
