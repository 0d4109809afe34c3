import asyncio
import threading

import numpy as np
import pytest
from sklearn import svm

import svm_widgets as sw
from svm_widgets.solvers.jobs import Stopped
from svm_widgets.widgets.panels.data.layers import Check
from tests.widgets.inside import dashboard, session

X, y = sw.dataset("moons", n=2000, noise=0.3)


class HeldKernel:
    """An RBF kernel that keeps any background solve waiting until it is let go."""

    def __init__(self):
        self.go = threading.Event()

    def __call__(self, A, B):
        if threading.current_thread() is not threading.main_thread():
            assert self.go.wait(30)
        return np.exp(-((A[:, None] - B) ** 2).sum(axis=2))


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def test_a_large_solve_leaves_the_loop_free_and_is_drawn_when_it_ends():
    async def main():
        kernel = HeldKernel()
        explorer = sw.explore(X[::3], y[::3], kernel=kernel)
        data, button = dashboard(explorer).panel("data"), dashboard(explorer).transport.play
        assert button.description == "Stop"
        assert (len(data.canvas.rows), data.boundary.x.size) == (len(X[::3]), 0)
        kernel.go.set()
        await until(lambda: data.boundary.x.size)
        assert button.description == "Play"

    asyncio.run(main())


def test_a_newer_change_cancels_an_older_solve_and_code_waits_for_the_newer():
    async def main():
        kernel = HeldKernel()
        explorer = sw.explore(X[::3], y[::3], kernel=kernel, tol=1e-6)
        older = session(explorer).fitter.job
        explorer.update(kernel="rbf", C=3)
        kernel.go.set()
        truth = svm.SVC(C=3, tol=1e-6).fit(X[::3], y[::3]).decision_function(X)
        assert explorer.model.decision_function(X) == pytest.approx(truth, abs=1e-3)
        assert isinstance(older.future.exception(30), Stopped)

    asyncio.run(main())


def test_a_stopped_solve_says_so_and_can_be_started_again():
    async def main():
        kernel = HeldKernel()
        explorer = sw.explore(X[::3], y[::3], kernel=kernel)
        dashboard(explorer).transport.play.click()
        assert "stopped" in explorer.error
        assert explorer.model is None
        kernel.go.set()
        dashboard(explorer).transport.play.click()
        assert explorer.trace.converged

    asyncio.run(main())


def test_the_sliders_suit_the_data_before_its_first_solve_ends():
    async def main():
        kernel = HeldKernel()
        explorer = sw.explore(X[::3], 1e4 * X[::3, 0], kernel=kernel)
        stops = [stop for _, stop in dashboard(explorer).bar.inputs["epsilon"].widget.options]
        explorer.stop()
        kernel.go.set()
        assert 0.3 <= max(stops) / np.ptp(explorer.y) <= 1

    asyncio.run(main())


def test_a_small_solve_that_drags_on_moves_to_the_background(monkeypatch):
    monkeypatch.setattr("svm_widgets.session.fitter.PATIENCE", -1)
    monkeypatch.setattr("svm_widgets.session.fitter.GRACE", 0)

    async def main():
        explorer = sw.explore("breast-cancer", kernel="linear", C=1000, solver="smo")
        assert session(explorer).fitter.is_pending
        job = session(explorer).fitter.job
        explorer.close()
        assert isinstance(job.future.exception(30), Stopped)

    asyncio.run(main())


def test_cvxopt_checks_a_large_fit_in_the_background():
    async def main():
        explorer = sw.explore(X[::3], y[::3], check=True)
        await until(lambda: explorer.panel("data").layer(Check).line.x.size)
        assert "largest difference from cvxopt" in dashboard(explorer).displays[0].figures.value

    asyncio.run(main())


def test_all_rows_are_fitted_while_a_stated_sample_and_binned_bars_are_drawn():
    explorer = sw.explore(X, y, tol=1e-6)
    truth, alpha = svm.SVC(tol=1e-6).fit(X, y), np.zeros(len(X))
    alpha[truth.support_] = np.abs(truth.dual_coef_[0])
    assert "of 2,000 points drawn" in explorer.panel("data").remarks.text
    assert set(truth.support_) <= set(explorer.panel("data").canvas.rows.tolist())
    duals = explorer.panel("duals")
    assert duals.chart.x_axis.label == "points, by class and final α"
    tops = duals.bars.y[1:][duals.bars.y[1:] > 0]
    assert np.abs(tops[:, None] - alpha).min(axis=1).max() < 1e-3
