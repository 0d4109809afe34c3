import os
import subprocess
import sys

import numba
import pytest

from svm_widgets.compiled.threads import usable_cores

EVERY_FIT = """
import sys
import svm_widgets as sw
from svm_widgets import solvers
from svm_widgets.kernels import KERNELS
from tests.truth import FORMS, model_for, problem_for

def signatures():
    modules = [module for name, module in sys.modules.items() if name.startswith("svm_widgets.")]
    return {(name, len(f.signatures)) for m in modules for name, f in vars(m).items()
            if hasattr(f, "py_func") and f.signatures}

solvers.warm_up(large)
assert solvers.is_compiled()
rules = solvers.SELECTION_RULES if large else ("second_order", "max_violating")
before, untried = signatures(), {*FORMS, *KERNELS, *rules}
for name, intercept in FORMS:
    X, y, _ = problem_for(name, n)
    for kernel, rule in zip(KERNELS, ["second_order", *rules * 2]):
        model = model_for(name, intercept, kernel=kernel, selection=rule)
        try:
            trace = sw.trace(model, X, y)
        except sw.Unsolvable:  # Such as a hard margin with an indefinite kernel.
            continue
        untried -= {(name, intercept), kernel, rule}
        trace.history(), trace[1].decide(X[::-1]), trace[1].caption
print(untried, signatures() - before)
"""


def run(script, **environment):
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, text=True, env=os.environ | environment).strip()


@pytest.mark.parametrize(("n", "large"), [(30, False), (700, True)])
def test_after_warming_up_no_variant_kernel_or_rule_compiles_anything(n, large):
    assert run(f"n, large = {n}, {large}\n{EVERY_FIT}") == "set() set()"


@pytest.mark.skipif(numba.version_info.short < (0, 62), reason="Its cache cannot be shut off.")
def test_it_fits_with_no_writable_cache_and_for_a_generic_processor():
    # Such code may be cached on one machine and run on another, so all must pad rows alike.
    # Numba finds no folder when its only locator wants one that is not set.
    script = """
from svm_widgets.compiled import simd
from svm_widgets.kernels import tiles
from tests.truth import model_for, problem_for, violation_of
X, y, _ = problem_for("nu-svr", 900, d=5)
violation = violation_of(model_for("nu-svr").fit(X, y), X, y)
print(tiles.fill.stats.cache_path, simd.SIMD_WIDTH, violation <= 1e-3)
"""
    only = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    assert run(script, NUMBA_CPU_NAME="generic", **only) == "None 8 True"


@pytest.mark.skipif(usable_cores() < 2, reason="One core compiles everything itself.")
def test_with_an_empty_cache_two_processes_share_the_compiling(tmp_path):
    script = """
import gc
from svm_widgets import solvers
from svm_widgets.kernels import tiles
from svm_widgets.solvers.block import smo
was_compiled = solvers.is_compiled()
solvers.warm_up()
compiled_here = [bool(f.stats.cache_misses) for f in (smo.take_steps, tiles.fill)]
print(was_compiled, solvers.is_compiled(), *compiled_here, gc.isenabled())
"""
    only = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator"}
    assert run(script, NUMBA_CACHE_DIR=str(tmp_path), **only) == "False True True False True"
