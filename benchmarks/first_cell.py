"""Time a notebook's first cell, built for AVX2 as on Colab: `python -m benchmarks.first_cell`."""

import compileall
import tempfile
import time
from pathlib import Path
from statistics import median

import pandas as pd

from benchmarks.__main__ import AVX2
from benchmarks.explorer import IS_PAINTED, OPEN, row
from tests.browser.lab import open_lab
from tests.browser.pointing import BOUNDARY

IMPORTS = "import numba, sklearn.base, bqplot"
REPEATS = 3

EVERY_CHANGE = """
import itertools, time
from svm_widgets.kernels import KERNELS
slowest = 0
for variant, kernel in itertools.product(sw.VARIANTS, KERNELS):
    start = time.perf_counter()
    ex.update(variant=variant, kernel=kernel)
    ex.step(-1)
    slowest = max(slowest, time.perf_counter() - start)
"""


def seconds_to_run(notebook, cell):
    start = time.perf_counter()
    notebook.run(cell, wait_for=None)
    return time.perf_counter() - start


def one_round(lab):
    """Seconds for the imports, and for a first cell with an empty cache and then a full one."""
    with lab.notebook() as notebook:
        times = {"imports": seconds_to_run(notebook, IMPORTS)}
    with tempfile.TemporaryDirectory() as cache:
        use_cache = f"import os; os.environ['NUMBA_CACHE_DIR'] = {cache!r}"
        with lab.notebook() as notebook:
            notebook.execute(use_cache)
            start = time.perf_counter()
            notebook.run(OPEN.format(""), wait_for=None)
            notebook.output.locator(".svmw-data-chart .dot").first.wait_for(state="attached")
            times["points"] = time.perf_counter() - start
            notebook.page.wait_for_function(IS_PAINTED, arg=BOUNDARY, polling=50)
            times["cold"] = time.perf_counter() - start
            assert any(Path(cache).iterdir()), "nothing was compiled"
            times["change"] = notebook.execute(EVERY_CHANGE, "slowest")
        with lab.notebook() as notebook:
            notebook.execute(use_cache)
            times["warm"] = seconds_to_run(notebook, OPEN.format(""))
            assert notebook.value("ex._controller.session.is_fitted"), "it was not warm"
    return times


def main():
    compileall.compile_dir(Path(__file__).parent.parent / "svm_widgets", quiet=1)  # As pip does.
    with open_lab(**AVX2) as lab:
        rounds = [one_round(lab) for _ in range(REPEATS)]
    times = {name: median(each[name] for each in rounds) for name in rounds[0]}
    ratio = {name: seconds / times["imports"] for name, seconds in times.items()}
    rows = [
        row(IMPORTS, times["imports"], "s"),
        row("warm cache: the cell, over those imports", ratio["warm"], "×", at_most=1.5),
        row("empty cache: until the points show, over those imports", ratio["points"], "×"),
        row("empty cache: until the fit shows, over those imports", ratio["cold"], "×", at_most=5),
        row("slowest change of variant or kernel after that", 1000 * times["change"], "ms"),
    ]
    print(pd.DataFrame(rows).to_string(index=False))


if __name__ == "__main__":
    main()
