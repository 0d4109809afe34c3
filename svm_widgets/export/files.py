"""Save a solve under a file name, whose suffix says in which form."""

import os
from collections.abc import Callable, Iterable
from itertools import islice
from numbers import Integral
from pathlib import Path
from uuid import uuid4

import numpy as np

from svm_widgets.errors import checked_number, choose
from svm_widgets.export.sheet import Sheet

SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".html")
DEFAULT_FRAMES = 150
MAX_FRAMES = 1000


def save(
    path: str | os.PathLike[str],
    sheet_at: Callable[[int], Sheet],
    step: int,
    last_step: int,
    steps: Iterable[int] | None = None,
    speed: float = 8,
) -> Path:
    """Write a still of `step`, or an animation of `steps` at `speed` a second; return the path.

    `sheet_at` gives the picture of any step from 0 to `last_step`. An animation shows them all by
    default, or an even sample of a long solve. An existing file is replaced only by a whole one.
    """
    path = Path(path).expanduser()
    suffix = choose("file type", path.suffix.lower(), SUFFIXES)
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {str(path.parent)!r}; create it first.")
    checked_number("speed", speed, lambda rate: 0 < rate < np.inf, "frames a second, above 0")

    # These import Matplotlib, which an explorer that saves nothing should not wait for.
    from tqdm.auto import tqdm

    from svm_widgets.export import movies, page

    if animate := {".gif": movies.gif, ".html": movies.player}.get(suffix):
        shown = _steps_to_show(steps, last_step)
        with tqdm(shown, f"Saving {suffix}", unit="frame", leave=False, delay=0.5) as progress:
            content = animate(map(sheet_at, progress), sheet_at(shown[-1]), speed)
    else:
        content = page.picture(sheet_at(step), suffix[1:])
    _replace(path.resolve(), content)
    return path


def _steps_to_show(steps: Iterable[int] | None, last_step: int) -> list[int]:
    if steps is None:
        count = min(last_step + 1, DEFAULT_FRAMES)
        return np.linspace(0, last_step, count).round().astype(int).tolist()
    if not isinstance(steps, Iterable):
        raise ValueError(f"steps={steps!r} is not a list of steps; use one such as range(10).")
    shown = list(islice(steps, MAX_FRAMES + 1))
    if not 0 < len(shown) <= MAX_FRAMES:
        raise ValueError(
            f"An animation has from 1 to {MAX_FRAMES} frames; choose that many steps, such as "
            f"steps=range(0, {last_step + 1}, {last_step // MAX_FRAMES + 1})."
        )
    for step in shown:
        if not (isinstance(step, Integral) and 0 <= step <= last_step):
            raise ValueError(f"There is no step {step!r}; this solve has steps 0 to {last_step}.")
    return shown


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
