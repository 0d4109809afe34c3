"""The checks on a request to save, and the writing of the file."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import numpy as np

from svm_widgets.errors import choose
from svm_widgets.export.sheet import Size

Item = TypeVar("Item")

SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".html")
DEFAULT_FRAMES = 150
MAX_FRAMES = 1000
MAX_INCHES = 40


def checked_path(path: str | os.PathLike[str]) -> Path:
    path = Path(path).expanduser()
    choose("file type", path.suffix.lower(), SUFFIXES)
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {str(path.parent)!r}; create it first.")
    return path


def checked_inches(size: Any) -> Size:
    sides = list(size) if isinstance(size, Iterable) else []
    if len(sides) != 2 or not all(
        isinstance(s, Real) and 1 <= float(s) <= MAX_INCHES for s in sides
    ):
        raise ValueError(
            f"size={size!r} is not a width and a height in inches, each from 1 to {MAX_INCHES}; "
            "use one such as size=(6, 4)."
        )
    return float(sides[0]), float(sides[1])


def steps_to_show(steps: Iterable[int] | None, last_step: int) -> list[int]:
    """By default all, or an even sample of a long solve."""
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


def with_progress(items: Sequence[Item]) -> Iterator[Item]:
    """The bar is text: a widget would leave an error behind in the saved notebook."""
    from tqdm import tqdm

    # Not the file's name, which a Windows console may be unable to print.
    yield from tqdm(items, "Saving", unit="frame", leave=False, delay=0.5, file=sys.stdout)


def write(path: Path, content: bytes) -> None:
    """An existing file is replaced only by a whole one."""
    target = path.resolve()
    draft = target.with_name(f".{uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        draft.replace(target)
    except PermissionError as error:
        # Windows refuses to replace a file that is open anywhere.
        is_locked = draft.exists() and target.is_file()
        advice = (
            "It may be open in another program, or read-only. Close it, or choose another name."
            if is_locked
            else "Choose a name in a folder that you may write to."
        )
        raise PermissionError(f"{str(path)!r} cannot be written. {advice}") from error
    finally:
        draft.unlink(missing_ok=True)
