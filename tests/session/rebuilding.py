"""Runs the cell that `to_code` writes, and compares what it gives with the original."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

from tests.widgets.inside import session


def cell_of(board, variables):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "__main__", SimpleNamespace(**variables))
        return board.to_code()


def rebuilt(board, **variables):
    """A checked copy of the board, which writes the same cell; and that cell."""
    copy, code = copy_of(board, variables), cell_of(board, variables)
    assert cell_of(copy, variables) == code
    return copy, code


def copy_of(board, variables):
    """Run a board's cell among these variables, and check the result."""
    code, namespace = cell_of(board, variables), dict(variables)
    *body, last = code.split("\n")
    exec("\n".join(body), namespace)
    copy = namespace[last]
    assert all(namespace[name] is value for name, value in variables.items())
    assert_same(board, copy)
    assert controls_of(copy) == controls_of(board)
    return copy


def controls_of(board):
    return [line for line in board.to_code().splitlines() if ".panel(" in line]


def assert_same(board, copy):
    copy._controller.settled()  # A slow solve goes on in the background.
    np.testing.assert_array_equal(copy.X, board.X)
    np.testing.assert_array_equal(copy.y, board.y)
    assert session(copy).position == session(board).position
    assert repr(session(copy).display) == repr(session(board).display)
    assert copy.pinned == board.pinned
    for ours, theirs in zip(session(board).experiments, session(copy).experiments, strict=True):
        assert theirs.error == ours.error
        assert theirs.dataset.feature_names == ours.dataset.feature_names
        assert theirs.settings.model().get_params() == ours.settings.model().get_params()
        if ours.trace is not None:
            np.testing.assert_array_equal(theirs.data.X_held_out, ours.data.X_held_out)
            assert theirs.trace.classes == ours.trace.classes
            assert theirs.trace.hand_picked == ours.trace.hand_picked
            assert len(theirs.trace) == len(ours.trace)
            step = session(board).position[0]
            np.testing.assert_array_equal(theirs.frame(step).alpha, ours.frame(step).alpha)
