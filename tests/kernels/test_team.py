"""The helper threads that live in compiled code."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from svm_widgets.compiled import team
from svm_widgets.compiled.jit import jit
from svm_widgets.compiled.threads import usable_cores

pytestmark = pytest.mark.skipif(usable_cores() < 2, reason="One core has no helpers.")


@jit
def count_visits(visits, crew, seat):
    team.gather(crew, seat, team.this_call())
    piece = team.next_piece(crew)
    while piece < visits.shape[1]:
        visits[seat, piece] += 1
        piece = team.next_piece(crew)
    team.disband(crew, seat)


@jit
def meet(arrived, crew, seat):
    """Neither thread can leave until the other has come."""
    team.gather(crew, seat, team.this_call())
    team.fetch_add(arrived, 0, 1)
    polls = 0
    while team.peek(arrived, 0) < 2 and polls < 10**9:
        polls += 1
    team.disband(crew, seat)


def test_a_helper_joins_the_call():
    arrived = np.zeros(1, np.int64)
    for _ in range(5):  # A helper that is just falling asleep misses one call.
        arrived[0] = 0
        meet(arrived, team.team_of(2), 0)
        if arrived[0] == 2:
            break
    assert arrived[0] == 2


def test_each_piece_is_done_once_while_several_callers_compete_for_the_helpers():
    def miscounted(size):
        visits, calls = np.zeros((3, size), np.int64), 3000
        for _ in range(calls):
            count_visits(visits, team.team_of(3), 0)
        return np.count_nonzero(visits.sum(axis=0) != calls)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(miscounted, [1, 7, 300, 3000])) == [0] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="Reads the threads' states from /proc.")
def test_helpers_fall_asleep_after_a_call_and_let_the_process_end():
    script = """
import pathlib, threading, time, numpy as np
from svm_widgets.kernels import Formula
X = np.ones((3000, 2))
Formula("rbf").expand(X, X, np.ones((1, 3000)), 2)
(helper,) = (thread for thread in threading.enumerate() if thread.daemon)
status = pathlib.Path(f"/proc/self/task/{helper.native_id}/status")
while True:  # A thread that wakes at all adds to its count of switches.
    before = status.read_text()
    time.sleep(0.2)
    if "(sleeping)" in before and status.read_text().split()[-3:] == before.split()[-3:]:
        break
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)
