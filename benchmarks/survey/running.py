"""Runs the cells in worker processes, so that none can hang or end the survey."""

import multiprocessing
import pkgutil
import time
from collections import defaultdict
from contextlib import ExitStack

from pebble import ProcessPool

import svm_widgets as sw
from benchmarks.survey import explorers, library, measuring
from benchmarks.survey.ranking import LEAD, TIMED
from benchmarks.timing import PEERS, SPIN

# These make dozens of fits, and get this many times the limit.
PATIENCE = {"path": 8, "search": 8, "fill": 2}
LEAST_PEER_LIMIT = 1.5
# The cell without which an interface has nothing to work on.
NEEDS = dict.fromkeys(("predict", "predict_one", "trace", "path", "search", "open"), "fit") | (
    dict.fromkeys(explorers.INTERFACES.keys() - {"open", "table"}, "open")
)


def attempt(pool, cell, limit, *peer, set_up_limit):
    """One cell's result. A time-out's `seconds` is a bound that the call has passed."""

    def call(seconds, *args):
        return pool.schedule(measuring.as_in_a_notebook, args, timeout=seconds).result()

    timed_out = {"status": "skipped", "note": "Its set-up passed the time limit."}
    try:
        call(set_up_limit, measuring.prepare, cell, *peer)
        timed_out = {"status": "time-out", "seconds": limit}
        return call(limit + 2 * measuring.BUDGET, measuring.measure, cell)
    except TimeoutError:
        return timed_out
    except sw.Unsolvable as refusal:
        return {"status": "refused", "note": str(refusal)}
    except Exception as failure:  # A worker's crash too.
        return {"status": "error", "note": repr(failure)}


class Survey:
    """A worker for us and one for each peer. Only one of them works at a time."""

    def __init__(self, pools, limit):
        self.pools, self.limit = pools, limit
        self.results = defaultdict(dict)

    def obstacle(self, cell, who):
        """Why the cell is not worth starting, from the results so far."""
        so_far = self.results[who]
        needed = so_far.get(cell._replace(interface=NEEDS.get(cell.interface), detail=""))
        if needed and needed["status"] not in TIMED:
            return f"It needs {NEEDS[cell.interface]}, which has no result."
        smaller = so_far.get(cell._replace(rows=cell.rows // 10), {})
        if smaller.get("status") == "time-out":
            return "It passed the limit on a tenth of the rows."
        return None

    def result(self, cell, limit, *peer):
        who = peer[0] if peer else None
        if note := self.obstacle(cell, who):
            found = {"status": "skipped", "note": note}
        else:
            found = attempt(self.pools[who], cell, limit, *peer, set_up_limit=2 * self.limit)
        self.results[who][cell] = found
        return found

    def against_peers(self, cell, limit):
        """The faster peer's time or, if all were stopped, the bound that they passed."""
        found = {peer: self.result(cell, limit, peer) for peer in library.peers(cell)}
        times = {peer: each["seconds"] for peer, each in found.items() if each["status"] in TIMED}
        stopped = [peer for peer, each in found.items() if each["status"] == "time-out"]
        if times:
            time.sleep(SPIN / 2)  # The next cell's repeats outlast the rest.
            return {"peer": min(times, key=times.get), "peer_seconds": min(times.values())}
        return {"peer": " and ".join(stopped), "peer_bound": limit} if stopped else {}

    def row(self, cell):
        start, limit = time.perf_counter(), self.limit * PATIENCE.get(cell.interface, 1)
        found = self.result(cell, limit)
        if "seconds" in found and len(self.pools) > 1:
            # A peer runs only until it is clear that we have our lead.
            enough = max(LEAD * found["seconds"], LEAST_PEER_LIMIT)
            found = found | self.against_peers(cell, min(enough, limit))
        return cell._asdict() | found | {"spent": time.perf_counter() - start}


def run(cells, limit, with_peers):
    """A row for each cell, as it is finished."""
    # A stopped worker's successor is forked with everything already imported.
    context = multiprocessing.get_context("forkserver")
    package = [found.name for found in pkgutil.walk_packages(sw.__path__, "svm_widgets.")]
    modules = [name for name in package if not name.endswith("__main__")]
    context.set_forkserver_preload([measuring.__name__, *modules])
    starts = {None: measuring.warm_up} | dict.fromkeys([*PEERS, "KernelRidge"] * with_peers)
    with ExitStack() as stack:
        pools = {}
        for who, start in starts.items():
            pools[who] = stack.enter_context(ProcessPool(1, initializer=start, context=context))
            stack.callback(pools[who].stop)
        yield from map(Survey(pools, limit).row, cells)
