"""What a worker process does with a cell: set it up, then time it and note how it went."""

import asyncio
import ctypes
import gc
import re
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.survey import explorers, library
from benchmarks.survey.cells import plan
from benchmarks.timing import repeated

INTERFACES = library.INTERFACES | explorers.INTERFACES
BUDGET = 0.1
ANIMATIONS = (".gif", ".html")
MEMORY_FROM_ROWS = 5000
# The most calls of an interface, and the time that stands for them. A gesture is a new one each
# time, and a view or a file would find the first call's work kept.
REPEATS = (
    dict.fromkeys(library.INTERFACES, (10, min))
    | dict.fromkeys(("seek", "step", "slider", "drag"), (5, median))
    | dict.fromkeys(("open", "table", "view", "layer", "fill", "export", "page", "code"), (1, min))
)
_ready = []


def warm_up():
    """Load the compiled code, the views and the exporters, so that no cell pays for them."""
    shown = [cell for cell in plan(0, [50]) if cell.variant == "c-svc"]
    fitted = [cell for cell in plan(0, [3000]) if cell.interface in ("fit", "predict")]
    cells = [cell for cell in shown if cell.interface != "fill" and cell.detail not in ANIMATIONS]
    cells += [cell for cell in fitted if cell.variant in ("c-svc", "ls-svr")]
    for cell in cells:
        if cell.rows == 50 or cell.kernel in ("rbf", "linear"):
            with suppress(Exception):  # The survey's own cells will report it.
                prepare(cell)
                measure(cell)
    gc.freeze()  # Or a collection that walks the imported modules would land in some cell.


def prepare(cell, *peer):
    with warnings.catch_warnings(action="ignore"):
        _ready[:] = [INTERFACES[cell.interface](cell, *peer)]


def measure(cell):
    """Time the call that `prepare` has left."""
    most, typical = REPEATS[cell.interface]
    before = forget_peak() if cell.rows >= MEMORY_FROM_ROWS else None
    with warnings.catch_warnings(record=True, action="always") as caught:
        times, result = repeated(_ready.pop(), BUDGET, most)
    found = {"status": "ok", "seconds": typical(times)}
    if before is not None:
        found["megabytes"] = megabytes("VmHWM") - before
    if hasattr(result, "support_"):
        found |= {"support": len(result.support_), "steps": int(np.sum(result.n_iter_))}
    if notes := [
        str(w.message)
        for w in caught
        if not issubclass(w.category, (DeprecationWarning, FutureWarning))
    ]:
        found |= {"status": "warned", "note": " ".join(dict.fromkeys(notes))}
    return found


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def forget_peak():
    """Start the peak afresh from the memory in use, which it returns. Needs Linux and glibc."""
    ctypes.CDLL(None).malloc_trim(0)  # Freed memory would be reused without showing.
    Path("/proc/self/clear_refs").write_text("5")
    return megabytes("VmRSS")


_event_loop = cache(asyncio.new_event_loop)


def as_in_a_notebook(action, *args):
    """Run under an event loop, where an explorer moves long solves to the background."""

    async def run():
        return action(*args)

    return _event_loop().run_until_complete(run())
