"""Helper threads that live in compiled code, and join in a call within a microsecond.

A function is shared by running it on every thread at once, each in a `seat` of its own:

    gather(team, seat, this_call())     # The caller has seat 0. Helpers get seats 1, 2, ...
    ...                                 # Work on next_piece(team), while there are any.
    disband(team, seat)

The caller never waits for a helper to arrive, only for one to finish its piece. So a busy machine,
a second fit that has the helpers, or a fork that has lost them just leaves it more pieces. Between
calls a helper polls briefly, giving way to any other thread that wants its core, and then sleeps.
"""

import ctypes
import os
import sys
import threading
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from svm_widgets.compiled.jit import inlined, intrinsic, jit
from svm_widgets.compiled.simd import aligned
from svm_widgets.compiled.threads import usable_cores

Team = tuple[np.ndarray, np.ndarray]
"""The process's board, where calls are posted, and the calling thread's own counters."""

MOST_HELPERS = 63
# Slots of the board. Those that are polled lie in cache lines of their own.
SEATS, CALL, ARGUMENTS, FINISHED, BUSY, YIELD, ACQUIRE, RELEASE = 0, 1, 2, 16, 32, 48, 49, 50
ASLEEP, LOCK = 64, 128  # One for each helper.
# Slots of a caller's counters.
PIECE, THREADS, OFFERED = 0, 16, 17

POLLS_BEFORE_SLEEP = 20_000  # Each gives way once, and all take a few milliseconds.
POLLS_BEFORE_GIVING_WAY = 200_000  # About as long as a piece takes.

_WORD = ir.IntType(64)


def _slot(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = cgutils.create_struct_proxy(signature.args[0])(context, builder, value=values[0])
    return builder.gep(array.data, [values[1]])


def _atomic(operation: str) -> Any:
    """An intrinsic that changes array[index] in one indivisible step, and returns what it was."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        slot = _slot(context, builder, signature, values)
        return builder.atomic_rmw(operation, slot, values[2], "seq_cst")

    def atomic(_: Any, array: Any, index: Any, value: Any) -> Any:
        return types.int64(array, types.intp, types.int64), generate

    return intrinsic(atomic)


fetch_add, exchange = _atomic("add"), _atomic("xchg")


@intrinsic
def peek(_: Any, array: Any, index: Any) -> Any:
    """array[index], as another thread last left it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(_slot(context, builder, signature, values), "seq_cst", 8)

    return types.int64(array, types.intp), generate


@intrinsic
def call_address(_: Any, address: Any, first: Any, second: Any) -> Any:
    """Call a C function of up to two integers or pointers, and ignore its result."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [_WORD, _WORD])
        builder.call(builder.inttoptr(values[0], kind.as_pointer()), values[1:])

    return types.none(types.int64, types.int64, types.int64), generate


@intrinsic
def this_call(_: Any) -> Any:
    """Addresses (f, p) such that f(p, seat) repeats the running call with another last argument."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        running, module = builder.function, builder.module
        arguments = cgutils.make_anonymous_struct(builder, running.args[:-1])
        kept = cgutils.alloca_once_value(builder, arguments)
        kind = ir.FunctionType(ir.VoidType(), [_WORD, _WORD])
        entry = ir.Function(module, kind, f"again.{running.name}")
        entry.linkage = "internal"
        inner = ir.IRBuilder(entry.append_basic_block())
        copy = inner.load(inner.inttoptr(entry.args[0], kept.type), typ=arguments.type)
        fields = [inner.extract_value(copy, k) for k in range(len(running.args) - 1)]
        inner.call(running, [*fields, entry.args[1]], attrs=("noinline",))
        inner.ret_void()
        addresses = [builder.ptrtoint(pointer, _WORD) for pointer in (entry, kept)]
        return context.make_tuple(builder, signature.return_type, addresses)

    return types.UniTuple(types.int64, 2)(), generate


@inlined
def gather(team: Team, seat: int, call: tuple[int, int]) -> None:
    """Offer seats in this call to as many helpers as the team's THREADS allows."""
    board, own = team
    if seat == 0:
        own[PIECE] = own[OFFERED] = 0
        if own[THREADS] > 1 and exchange(board, BUSY, 1) == 0:
            board[CALL], board[ARGUMENTS] = call
            board[FINISHED], own[OFFERED] = 0, own[THREADS] - 1
            exchange(board, SEATS, own[OFFERED])
            for helper in range(own[OFFERED]):
                if exchange(board, ASLEEP + helper, 0):
                    call_address(board[RELEASE], board[LOCK + helper], 0)


@inlined
def next_piece(team: Team) -> int:
    return fetch_add(team[1], PIECE, 1)


@inlined
def disband(team: Team, seat: int) -> None:
    """Withdraw the empty seats, and wait for the helpers that took one."""
    board, own = team
    if seat == 0 and own[OFFERED]:
        empty, polls = exchange(board, SEATS, 0), 0
        while peek(board, FINISHED) < own[OFFERED] - (empty if empty > 0 else 0):
            polls += 1
            if polls > POLLS_BEFORE_GIVING_WAY:
                call_address(board[YIELD], 0, 0)
        exchange(board, BUSY, 0)


@jit
def serve(board: np.ndarray, helper: int) -> None:
    """A helper's whole life. Python's plain locks work without the GIL, on every platform."""
    polls = 0
    while True:
        seat = fetch_add(board, SEATS, -1) if peek(board, SEATS) > 0 else 0
        if seat > 0:
            call_address(board[CALL], board[ARGUMENTS], seat)
            fetch_add(board, FINISHED, 1)
            polls = 0
        elif polls < POLLS_BEFORE_SLEEP:
            call_address(board[YIELD], 0, 0)
            polls += 1
        else:
            exchange(board, ASLEEP + helper, 1)
            call_address(board[ACQUIRE], board[LOCK + helper], 1)
            polls = 0


def _address_of(function: Any) -> int | None:
    return ctypes.cast(function, ctypes.c_void_p).value


def _zeros(count: int) -> np.ndarray:
    words = aligned(1, count, np.int64)[0]
    words.fill(0)
    return words


class _Helpers:
    """One set for the process, started as they are first wanted."""

    def __init__(self) -> None:
        self.count, self._starting, self._callers = 0, threading.Lock(), threading.local()
        self.board = board = _zeros(LOCK + MOST_HELPERS)
        if sys.platform == "win32":
            board[YIELD] = _address_of(ctypes.windll.kernel32.SwitchToThread)
        else:
            board[YIELD] = _address_of(ctypes.CDLL(None).sched_yield)
        board[ACQUIRE] = _address_of(ctypes.pythonapi.PyThread_acquire_lock)
        board[RELEASE] = _address_of(ctypes.pythonapi.PyThread_release_lock)

    def team(self, threads: int) -> Team:
        if threads > 1:
            threads = min(threads, usable_cores(), 1 + MOST_HELPERS)
            if self.count < threads - 1:
                self._start(threads - 1)
        if not hasattr(self._callers, "team"):
            self._callers.team = self.board, _zeros(OFFERED + 1)
        self._callers.team[1][THREADS] = threads
        return self._callers.team

    def _start(self, count: int) -> None:
        # Compiled here, so that no helper holds Numba's lock during a fork or at exit.
        serve.compile((numba.typeof(self.board), types.intp))
        new_lock = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_allocate_lock", ctypes.pythonapi))
        with self._starting:
            for helper in range(self.count, count):
                self.board[LOCK + helper] = lock = new_lock()
                ctypes.pythonapi.PyThread_acquire_lock(ctypes.c_void_p(lock), 1)
                arguments = self.board, helper
                threading.Thread(None, serve, "svm-widgets", arguments, daemon=True).start()
                self.count += 1


_HELPERS = _Helpers()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_HELPERS.__init__)  # type: ignore[misc]


def team_of(threads: int) -> Team:
    """The team for this thread's next calls. It may have fewer threads than were asked for."""
    return _HELPERS.team(threads)
