import tracemalloc

import pytest

import svm_widgets as sw
from svm_widgets.datasets import load
from svm_widgets.session import edits
from svm_widgets.session.history import History, Revision
from svm_widgets.session.source import Source


def history_of(n):
    dataset = load(*sw.dataset("moons", n=n))
    return History(Revision(Source(dataset), dataset))


def undo_all(history):
    steps = 0
    while history.can_undo:
        history.undo()
        steps += 1
    return steps


def test_undo_reaches_back_a_thousand_steps():
    history = history_of(10)
    for place in range(1010):
        history.edit(edits.move_point, 0, [place, 0])
    assert undo_all(history) == 1000
    assert history.dataset.X[0].tolist() == [9, 0]


@pytest.mark.parametrize("task", ["classification", "novelty"])
@pytest.mark.parametrize("edit", [(edits.move_point, 0, [1, 2]), (edits.remove_point, 0)])
def test_undo_keeps_its_share_of_memory_and_no_more(monkeypatch, task, edit):
    monkeypatch.setattr("svm_widgets.session.history.MOST_BYTES", share := 4_000_000)
    history = History(history_of(5000).current.for_task(task))
    tracemalloc.start()
    for _ in range(100):
        history.edit(*edit)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held == pytest.approx(share, rel=0.1)
    assert 3 < undo_all(history) < 100
