"""Interrupts, long cells and page reloads lose nothing and leave nothing behind."""

import asyncio
import gc
import threading
import time
import weakref
from types import SimpleNamespace

import ipywidgets
import pytest

import svm_widgets as sw
from svm_widgets.solvers import watching
from svm_widgets.solvers.jobs import Job, Stopped
from svm_widgets.widgets.explorer import ExplorerDashboard
from svm_widgets.widgets.toolkit.dispatcher import Dispatcher
from tests.widgets.inside import dashboard, session
from tests.widgets.test_large_data import HeldKernel, X, until, y


def interrupt(*_):
    raise KeyboardInterrupt


def test_gestures_that_wait_behind_an_interrupted_one_are_still_applied_in_order():
    async def main():
        done = []
        dispatcher = Dispatcher(done.append)
        await asyncio.sleep(0)
        for action, argument in ((done.append, 1), (interrupt, None), (done.append, 2)):
            dispatcher.post(action, argument)
        with pytest.raises(KeyboardInterrupt):
            dispatcher.drain()
        dispatcher.post(done.append, 3)
        await until(lambda: len(done) > 1)
        assert done == [1, 2, 3]

    asyncio.run(main())


def test_interrupting_a_cell_that_waits_for_a_solve_stops_it_and_keeps_the_edit(monkeypatch):
    async def main():
        kernel = HeldKernel()
        explorer = sw.explore(X[::3], y[::3], kernel=kernel)
        explorer.add_point([0, 0], y[0])
        job = session(explorer).fitter.job
        with monkeypatch.context() as patch:
            patch.setattr("svm_widgets.session.fitter.wait", interrupt)
            with pytest.raises(KeyboardInterrupt):
                explorer.seek(0)
        kernel.go.set()
        assert isinstance(job.future.exception(30), Stopped)
        await until(lambda: dashboard(explorer).transport.play.description == "Solve")
        explorer.solve()
        assert len(explorer.trace.y) == len(X[::3]) + 1

    asyncio.run(main())


def test_a_stopped_job_lets_go_of_its_matrices():
    held = []

    def work():
        matrix = X @ X[:5].T
        held.append(weakref.ref(matrix))
        raise Stopped

    job = Job(work)
    assert isinstance(job.future.exception(30), Stopped)
    asyncio.run(until(lambda: held[0]() is None))


def test_an_interrupted_opening_leaves_no_widget(monkeypatch):
    made = []
    monkeypatch.setattr(ExplorerDashboard, "draw_step", interrupt)
    ipywidgets.Widget.on_widget_constructed(made.append)
    try:
        with pytest.raises(KeyboardInterrupt):
            sw.explore()
    finally:
        ipywidgets.Widget.on_widget_constructed(None)
    assert len(made) > 50
    assert not [widget for widget in made if widget.comm is not None]


def test_a_closed_explorer_that_is_still_held_lets_go_of_its_charts():
    explorer = sw.explore()
    panel = weakref.ref(explorer.panel("data"))
    explorer.close()
    gc.collect()
    assert panel() is None


def test_cvxopt_can_be_stopped_between_two_of_its_iterations(monkeypatch):
    def stop_at_the_third(progress):
        if progress.steps == 3:
            raise Stopped

    monkeypatch.setattr("svm_widgets.solvers.qp.repair", lambda *_: pytest.fail("cvxopt finished"))
    with pytest.raises(Stopped), watching(stop_at_the_third):
        sw.SVC(solver="qp").fit(X[::20], y[::20])


def test_freeing_the_charts_during_cvxopts_check_keeps_the_steps_taken_by_hand(monkeypatch):
    go = threading.Event()
    monkeypatch.setattr("svm_widgets.solvers.qp.interior_points", lambda _: go.wait(30))

    async def main():
        explorer = sw.explore(X[::3], y[::3])
        explorer.seek(0)
        assert explorer.move_pair(0, int((y[::3] != y[0]).argmax()))
        trace, explorer.check = explorer.trace, True
        assert session(explorer).fitter.job is not None
        explorer._lifetime.sleep()
        go.set()
        assert explorer.trace is trace

    asyncio.run(main())


def test_a_cell_that_is_run_again_closes_its_explorer_though_a_reload_spoilt_the_count(monkeypatch):
    hooks = set()
    shell = SimpleNamespace(
        kernel=SimpleNamespace(get_parent=lambda: {"metadata": {"cellId": "first"}}),
        events=SimpleNamespace(
            register=lambda _, hook: hooks.add(hook), unregister=lambda _, hook: hooks.remove(hook)
        ),
    )
    monkeypatch.setattr("svm_widgets.widgets.lifetime.get_ipython", lambda: shell)
    monkeypatch.setattr("svm_widgets.widgets.lifetime.GRACE", 0)

    async def main():
        explorer = sw.explore()
        explorer._ipython_display_()
        explorer._view_count = 2  # The page that was reloaded never took its view back.
        (before_cell,) = hooks
        before_cell(SimpleNamespace(cell_id="first"))
        explorer._view_count = 1
        await until(lambda: explorer.comm is None)
        assert not hooks

    asyncio.run(main())


def test_no_still_is_drawn_for_an_output_that_has_gone(monkeypatch):
    shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=dict))
    monkeypatch.setattr("svm_widgets.export.still.get_ipython", lambda: shell)
    monkeypatch.setattr("svm_widgets.export.still.QUIET_SECONDS", 600)

    async def main():
        explorer = sw.explore()
        explorer._ipython_display_()
        await until(lambda: len(asyncio.all_tasks()) == 2)
        explorer._lifetime.sleep()
        await until(lambda: len(asyncio.all_tasks()) == 1)
        explorer._lifetime.wake()
        await until(lambda: len(asyncio.all_tasks()) == 2)
        explorer.close()

    asyncio.run(main())


def test_play_outlasts_a_cell_that_holds_up_the_browsers_receipt(monkeypatch):
    monkeypatch.setattr("svm_widgets.widgets.toolkit.playback.PATIENCE", 2)

    async def main():
        explorer = sw.explore(speed=30)
        explorer.play()
        await until(lambda: explorer.frame.step == 5)  # Two batches, and then it wants a receipt.
        time.sleep(2.1)
        await asyncio.sleep(0.05)
        explorer._controller.dispatcher.echo.answered += 1
        await until(lambda: explorer.frame.step > 5 or not explorer.playing)
        assert explorer.playing
        explorer.close()

    asyncio.run(main())
