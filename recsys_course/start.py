"""Opening the course in JupyterLab."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from jupyterlab.labapp import LabApp
from traitlets.config import Config

from recsys_helpers.display.saved_state import FOLDER_VARIABLE

from .notebooks import find_lessons
from .stored_outputs import before_saving

# Slide styles; no pop-ups about news; and a small extension for the keys of the slides.
LAB_STYLE = Path(__file__).parent / "lab_style"


def open_jupyterlab(notebooks: Path, jupyter_options: Sequence[str] = ()) -> None:
    """Serve the folder on loopback, behind JupyterLab's usual token, until interrupted."""
    config = Config()
    config.ServerApp.ip = "127.0.0.1"
    config.ServerApp.root_dir = str(notebooks)
    config.ServerApp.tornado_settings = {"static_custom_path": [str(LAB_STYLE)]}
    config.LabApp.app_settings_dir = str(LAB_STYLE)
    config.LabApp.extra_labextensions_path = [str(LAB_STYLE / "extensions")]
    config.LabApp.custom_css = True
    if lessons := find_lessons(notebooks):
        config.LabApp.default_url = f"/lab/tree/{quote(lessons[0].name)}"
    config.LabApp.news_url = None
    config.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
    with TemporaryDirectory(prefix="recsys-demos-") as demo_states:
        os.environ[FOLDER_VARIABLE] = demo_states
        server = LabApp.initialize_server(argv=list(jupyter_options), config=config)
        server.contents_manager.register_pre_save_hook(before_saving)
        server.start()
