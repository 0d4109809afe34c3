import asyncio
import threading

import numpy as np
import pytest

import svm_widgets as sw
from svm_widgets.session import fitter
from tests.widgets.inside import dashboard


def test_the_points_are_shown_while_the_solver_compiles(monkeypatch):
    compiled, compiles = threading.Event(), []
    monkeypatch.setattr(fitter.solvers, "is_compiled", compiled.is_set)
    monkeypatch.setattr(fitter.solvers, "warm_up", lambda: compiles.append(compiled.wait(60)))
    fitter._warming_up.cache_clear()

    async def main():
        explorer = sw.explore("five-points", kernel="linear")
        explorer.C = 10
        (shown,) = dashboard(explorer).displays
        assert shown.words == fitter.COMPILING
        assert [panel.name for panel in shown.showing] == ["data"]
        compiled.set()
        async with asyncio.timeout(60):
            while shown.words == fitter.COMPILING:
                await asyncio.sleep(0.01)
        boundary = shown.showing[0].boundary
        assert boundary.x + boundary.y == pytest.approx(3, abs=1e-6)
        assert compiles == [True]
        explorer.close()

    asyncio.run(main())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": "mons"}, "Did you mean 'moons'"),
        ({"model": "nusvc"}, "Did you mean 'nu-svc'"),
        ({"target": [0, 1]}, "pass the data first"),
        ({"kernel": "precomputed"}, "kernel as a function"),
        ({"model": "ls-svr", "C": np.inf}, "use a finite C"),
        ({"controls": ["lamda"]}, "Did you mean 'lam'"),
    ],
)
def test_arguments_that_cannot_be_shown_are_refused_with_the_cure(arguments, message):
    with pytest.raises(ValueError, match=message):
        sw.explore(**arguments)


def test_a_kernel_of_ones_own_is_drawn():
    explorer = sw.explore("five-points", kernel=lambda A, B: A @ B.T, C=10)
    boundary = explorer.panel("data").boundary
    assert boundary.x + boundary.y == pytest.approx(3, abs=1e-6)


def test_a_parameter_that_the_default_model_lacks_is_not_ignored_in_silence():
    with pytest.warns(UserWarning, match="no effect on epsilon-svr.*model='quantile-svr'") as said:
        sw.explore("sinc", quantile=0.9).close()
    assert __file__ in [warning.filename for warning in said]
