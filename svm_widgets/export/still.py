"""A picture of a widget's last state, kept in the notebook for when the kernel is gone."""

import asyncio
import base64
import html
import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from uuid import uuid4

from IPython import get_ipython
from IPython.display import display

from svm_widgets.export.sheet import Sheet

ZOOM = 1.25
QUIET_SECONDS = 1.0

# The picture hides while its widget lives anywhere on the page, whatever the host puts round the
# two. Once the widget is gone, the error that ipywidgets leaves in the output above is hidden.
# Inside :has(), a * would make the browser check the rule whenever any element is added.
_STYLE = """<style>
:root:has(.NAME > .svmw-stage) .NAME-still,
:has(+ div > div > .NAME-still > :is(img, p)):not(:has(.svmw-stage)) > .jupyter-widgets
{display: none}
</style>"""

# One at a time, so that a notebook full of widgets leaves the other cores to the user.
_QUEUE = ThreadPoolExecutor(1, "svm-widgets-still")


class Still:
    """A second output, right under a widget whose root has the CSS classes `svmw` and `name`.

    `sheet` returns what the widget shows now, or a sentence to keep when it shows no chart.
    The picture is drawn once the widget has been quiet for a moment, and in another process:
    a thread would compete with gestures for Python's interpreter lock.
    """

    def __init__(self, sheet: Callable[[], Sheet | str]) -> None:
        self.name = f"svmw-{uuid4().hex}"
        self._sheet = sheet
        self._handle: Any = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._task: asyncio.Task | None = None
        self._due: float | None = None

    def display(self) -> None:
        """Add the output. Call it right after displaying the widget."""
        kernel = getattr(get_ipython(), "kernel", None)
        # A terminal shows no pictures, and Voila saves no notebook.
        if kernel is None or "VOILA_REQUEST_URL" in os.environ:
            return
        self._handle = display(_bundle(self.name, ""), raw=True, display_id=True)
        # nbconvert and its kin take no input, and stop listening when the cell ends.
        if kernel.get_parent().get("content", {}).get("allow_stdin", True):
            self._loop = asyncio.get_running_loop()
        self.refresh()

    @property
    def is_following(self) -> bool:
        """Whether it will draw again after a later change. Under nbconvert it draws only once."""
        return self._loop is not None

    def refresh(self) -> None:
        """Note that the widget has changed. It is cheap, and safe from any thread."""
        if self._loop is not None:
            self._due = self._loop.time() + QUIET_SECONDS
            if self._task is None:
                self._loop.call_soon_threadsafe(self._start)
        elif self._handle is not None and self._due is None:
            self._due = 0.0
            get_ipython().events.register("post_execute", self._draw_as_cell_ends)

    def rest(self) -> None:
        """Give up a picture that is still waiting for its turn: the output has gone."""
        task, self._task = self._task, None
        if task is not None and not task.get_loop().is_closed():
            task.get_loop().call_soon_threadsafe(task.cancel)

    def close(self) -> None:
        """Stop following the widget; the last picture stays."""
        self.rest()
        self._loop = self._handle = self._due = None

    def _draw_as_cell_ends(self) -> None:
        from svm_widgets.export.page import encoded

        get_ipython().events.unregister("post_execute", self._draw_as_cell_ends)
        if self._handle is None:
            return
        sheet = self._sheet()
        self._show(sheet, b"" if isinstance(sheet, str) else encoded(sheet, "png", ZOOM))
        self._due = None

    def _start(self) -> None:
        if self._task is None and self._loop is not None:
            self._task = self._loop.create_task(self._follow(self._loop))

    async def _follow(self, loop: asyncio.AbstractEventLoop) -> None:
        try:
            while (due := self._due) is not None:
                if due > loop.time():
                    await asyncio.sleep(due - loop.time())
                    continue
                self._due = None
                sheet, png = self._sheet(), b""
                if not isinstance(sheet, str):
                    png = await loop.run_in_executor(_QUEUE, _draw_apart, sheet)
                self._show(sheet, png)
        except Exception as error:
            # A picture of an earlier state would pass for this one.
            logging.getLogger(__name__).debug("No still was drawn", exc_info=True)
            self._show(f"No picture of this widget could be kept: {error}", b"")
        finally:
            if self._task is asyncio.current_task(loop):
                self._task = None

    def _show(self, sheet: Sheet | str, png: bytes) -> None:
        if self._handle is not None:
            words = sheet if isinstance(sheet, str) else f"{sheet.title}. {sheet.caption}"
            self._handle.update(_bundle(self.name, words, png), raw=True)


def _draw_apart(sheet: Sheet) -> bytes:
    # -P keeps files in the notebook's folder from standing in for modules.
    command = [sys.executable, "-P", "-m", "svm_widgets.export", str(ZOOM)]
    paths = {
        "PYTHONPATH": os.pathsep.join(path for path in sys.path if path and path != os.getcwd())
    }
    done = subprocess.run(
        command,
        input=pickle.dumps(sheet),
        capture_output=True,
        env=os.environ | paths,
        start_new_session=True,  # Jupyter sends an interrupt to the kernel's whole process group.
    )
    if done.returncode:
        last_lines = done.stderr.decode(errors="replace").strip().splitlines()[-1:]
        raise RuntimeError("".join(last_lines) or "its drawing was interrupted")
    return done.stdout


def _bundle(name: str, words: str, png: bytes = b"") -> dict[str, str]:
    """HTML for Jupyter's own front ends, and a plain picture for viewers that allow none."""
    bundle, content = {"text/plain": words}, words and f"<p>{html.escape(words)}</p>"
    if png:
        bundle["image/png"] = base64.b64encode(png).decode()
        source = f"data:image/png;base64,{bundle['image/png']}"
        content = f'<img src="{source}" alt="{html.escape(words)}" style="max-width: 100%">'
    style = _STYLE.replace("NAME", name)
    return bundle | {"text/html": f'<div class="svmw-still {name}-still">{content}</div>{style}'}
