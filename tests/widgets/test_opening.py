from types import SimpleNamespace

import numpy as np
import pytest

import svm_widgets as sw
from svm_widgets.widgets import opening


@pytest.mark.parametrize("compiled", [False, True])
def test_a_notebook_is_told_of_a_compile_for_as_long_as_it_lasts(monkeypatch, compiled):
    events = []

    def display(notice, display_id):
        events.append(notice.data)
        return SimpleNamespace(update=lambda notice: events.append(notice.data))

    monkeypatch.setattr(opening, "get_ipython", lambda: SimpleNamespace(kernel=None))
    monkeypatch.setattr(opening, "display", display)
    monkeypatch.setattr(opening.solvers, "is_compiled", lambda: compiled)
    monkeypatch.setattr(opening.solvers, "warm_up", lambda: events.append("warm up"))
    opening.open_session(None, None, [None], {})
    assert events == (["warm up"] if compiled else [opening.COMPILING, "warm up", ""])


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
