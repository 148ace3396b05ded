"""Live demos: controls above a picture that a plain function draws."""

import gc
import inspect
import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from . import WIDGET_VIEW, saved_state
from .canvas import SHOWN_WIDTH_PIXELS, Panels, as_png, as_stored, with_caption
from .controls import Control
from .figures import Shown, check_name, show_picture, shown
from .painter import Painter
from .style import colours

CACHED_PICTURES = 200
SAVED_PICTURES = Path("saved-pictures")

# Every demo that this kernel has shown, by name, for tests and benchmarks to drive.
running: dict[str, "Demo"] = {}


def demo(
    name: str,
    alt: str,
    *,
    height: float = 3.8,
    widths: Sequence[float] | None = None,
    relayout: bool = False,
    **controls: Control,
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Decorate `draw(ax, …, setting, …)` to show it live, with one control for each setting.

    The function's other parameters each get a panel. The layout is worked out once; pass `relayout=True`
    if labels outside the axes change their width. `name` and `alt` are as for `figure`.
    """
    check_name(name)

    def show(draw: Callable[..., None]) -> Callable[..., None]:
        parameters = inspect.signature(draw).parameters.values()
        n_panels = sum(p.name not in controls and p.kind is not p.VAR_KEYWORD for p in parameters)
        running[name] = Demo(name, Painter(draw, Panels(n_panels, height, widths), relayout), controls)
        running[name].show(alt)
        _set_libraries_aside()
        return draw

    return show


@cache
def _set_libraries_aside() -> None:
    """Every few moves, the garbage collector would stop for 0.2 s to look through all that is imported."""
    gc.collect()
    gc.freeze()


class Demo:
    """The widgets of one demo.

    Redrawing inside the callback is what prevents a backlog: the browser holds back a control's
    further moves until the kernel is idle, and then sends only the last.
    """

    def __init__(self, name: str, painter: Painter, controls: Mapping[str, Control]) -> None:
        for key, control in controls.items():
            if not isinstance(control, Control):
                raise ValueError(f"{key} must be a Slider, Choice, Toggle or TextBox, not {control!r}.")
        self.name, self.painter, self.controls = name, painter, controls
        self.defaults = {key: control.default for key, control in controls.items()}
        self.inputs = {key: control.widget() for key, control in controls.items()}
        self.picture = widgets.Image(format="png", layout=widgets.Layout(width="100%", margin="0"))
        self.message = widgets.HTML(layout=widgets.Layout(flex="1", overflow="auto", height="30px"))
        self.reset_button = widgets.Button(description="Reset", icon="undo")
        self.save_button = widgets.Button(description="Save picture", icon="download")
        self.view = self._layout()
        self.error: Exception | None = None
        self._is_setting_several = False
        self._png = lru_cache(CACHED_PICTURES)(self._paint)
        for widget in self.inputs.values():
            widget.observe(self._update, "value")
        self.reset_button.on_click(lambda _: self._set(self.defaults))
        self.save_button.on_click(self._save)

    @property
    def settings(self) -> dict[str, Any]:
        return {key: widget.value for key, widget in self.inputs.items()}

    def show(self, alt: str) -> None:
        self.picture.value = as_png(self.painter.paint(self.defaults), quick=True)
        shown[self.name] = Shown(alt, lambda: self.painter.fresh_figure(self.defaults))
        still = as_stored(bytes(self.picture.value), self._describe(self.defaults))
        self._leave_state()
        if saved := saved_state.saved_settings(self.name):
            self._set({key: self.controls[key].value_of(saved[key]) for key in saved.keys() & self.controls})
            self.message.value = self.message.value or "These are the settings that you saved."
        view = {"model_id": self.view.model_id, "version_major": 2, "version_minor": 0}
        show_picture(still, f"Demo: {alt}", alt, {WIDGET_VIEW: view})

    def _layout(self) -> widgets.Widget:
        # Two or three controls to a row, or fewer where that would leave a slider no room beside its label.
        share = "50% - 10px" if len(self.inputs) in (1, 2, 4) else "33.3% - 14px"
        longest = max((len(control.label) for control in self.controls.values()), default=0)
        column = f"minmax(max({min(200 + 7 * longest, 360)}px, {share}), 1fr)"
        grid = widgets.Layout(grid_template_columns=f"repeat(auto-fill, {column})", grid_gap="0 20px")
        rows = [
            widgets.GridBox(list(self.inputs.values()), layout=grid),
            self.picture,
            widgets.HBox([self.reset_button, self.save_button, self.message]),
        ]
        box = widgets.VBox(rows, layout=widgets.Layout(width="100%", max_width=f"{SHOWN_WIDTH_PIXELS}px"))
        return box.add_class("recsys-demo")

    def _describe(self, settings: Mapping[str, Any]) -> str:
        return "; ".join(self.controls[key].describe(value) for key, value in settings.items())

    def _paint(self, values: tuple[Any, ...]) -> bytes:
        return as_png(self.painter.paint(dict(zip(self.controls, values))), quick=True)

    def _update(self, _change: Any = None) -> None:
        if self._is_setting_several:
            return
        try:
            self.picture.value = self._png(tuple(self.settings.values()))
        except Exception as error:
            self.error = error
            self.picture.add_class("recsys-stale")
            summary = escape(traceback.format_exception_only(error)[-1])
            self.message.value = f'<b style="color:{colours.red}">No new picture. {summary}</b>'
        else:
            self.error = None
            self.picture.remove_class("recsys-stale")
            self.message.value = ""
            self._leave_state()

    def _set(self, settings: Mapping[str, Any]) -> None:
        self._is_setting_several = True
        for key, value in settings.items():
            self.inputs[key].value = value
        self._is_setting_several = False
        self._update()

    def _leave_state(self) -> None:
        settings = self.settings
        moved = {key: self.controls[key].text_of(v) for key, v in settings.items() if v != self.defaults[key]}
        state = saved_state.State(self.name, moved, self._describe(settings), bytes(self.picture.value))
        saved_state.leave(self.view.model_id, state)

    def _save(self, _button: Any) -> None:
        if self.error:
            self.message.value = (
                f'<b style="color:{colours.red}">Not saved: these settings have no picture.</b>'
            )
            return
        paths = (SAVED_PICTURES / f"{self.name}-{number}.png" for number in count(1))
        path = next(path for path in paths if not path.exists())
        try:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(with_caption(bytes(self.picture.value), self._describe(self.settings)))
            self.message.value = f"Saved as {path}"
        except OSError as error:
            self.message.value = f"Not saved: {escape(str(error))}"
