"""The loop over a large problem's blocks. Each round chooses one, steps in it, and updates g.

It is compiled because a round can be over in 50 µs, and threads that came back for Python's lock
so often would mostly wait for each other. It returns only with a job for Python, and is then
called again with the next stage.
"""

from typing import Any

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.jit import inlined, jit
from svm_widgets.compiled.simd import padded
from svm_widgets.kernels.tiles import SmallJobs, fill_if_small
from svm_widgets.solvers.block import smo
from svm_widgets.solvers.block.table import ALONE, ALPHA, ROWS, G
from svm_widgets.solvers.large import gather, sizing

# The stages of a round, each named after the job that Python may be given in it. Then two ends.
START, REVIEW, FILL, STEP, PASS_ON, DONE, STUCK = range(7)
# Rows of the scratch arrays.
ORDER, CHOSEN, PREVIOUS, MOVED, COUNTS, GROUP_ENDS, LISTS = range(7)
SHIFTS, CHANGES = range(2)

STEPS_PER_POINT = 12
REVIEW_EVERY = 6

TALLY = np.dtype(
    [(name, np.intp) for name in ("rounds", "active", "chosen", "moved", "steps", "first", "last")]
    + [(name, np.intp) for name in ("frozen", "thawed")]
    + [(name, float) for name in ("violation", "enough", "travel")]
)
"""What outlasts a call. `active`, `chosen` and `moved` count the points that lead their scratch
rows. This round goes from step `first` until its block's violation is `enough`, or to step `last`.

After the active points come `frozen` groups, the latest first, whose g is right for an old β.
While they are thawed, changes are passed on only to the active points from `thawed` on.
"""


@jit
def take_rounds(
    resume_after: int,
    tally: Any,
    sizes: sizing.Sizing,
    cells: Floats,
    n_lanes: int,
    pairs: Indices,
    rule: int,
    aim: float,
    cap: int,
    patience: float,
    is_logged: bool,
    loop: tuple[Floats, Indices, np.ndarray],
    rule_memory: Indices | None,
    entries: Floats,
    small_jobs: SmallJobs | None,
    memory: tuple[Floats, np.ndarray],
    asleep: Floats,
    scores: Floats,
    taken: np.ndarray,
    lists: Indices,
    values: Floats,
    weights: np.ndarray,
    old_betas: Floats,
) -> int:
    """Go on until the violation of all points is down to `aim`, or `cap` steps are taken."""
    (floats, integers, scan), done = loop, resume_after
    while True:
        if done < REVIEW and not tally["thawed"]:
            tally["violation"] = gather.score(cells, asleep, n_lanes, pairs, scores)
            is_over = tally["violation"] <= aim or tally["steps"] >= cap
            if is_over and not tally["frozen"]:
                return DONE
            tally["thawed"] = tally["active"] if is_over else 0
            tally["rounds"] += not is_over
            is_due = tally["rounds"] % REVIEW_EVERY == 0 or sizes["kind"] == sizing.NEIGHBOURS
            if is_due and not is_over:
                return REVIEW
        if done < PASS_ON and tally["thawed"]:
            thaw_a_group(tally, cells, old_betas, lists, values)
        elif done < FILL:
            choose_and_freeze(tally, sizes, cells, pairs, asleep, scores, taken, lists, old_betas)

        active, chosen = lists[ORDER, : tally["active"]], lists[CHOSEN, : tally["chosen"]]
        count = 0 if tally["thawed"] else len(chosen)
        width = padded(count)
        block = memory[0][: ROWS * width].reshape(ROWS, width)
        K = memory[1][: count * width].reshape(count, width)
        if done < FILL and not tally["thawed"]:
            if small_jobs is None:
                return FILL
            if not fill_if_small(small_jobs, chosen, chosen, weights, values[:0], K):
                return FILL

        if done < STEP and not tally["thawed"]:
            gather.copy_out(cells, chosen, K, block)
            # A block with no active point left outside may as well be solved to the end.
            share = 0.0 if count == len(active) else sizing.ACCURACY[sizes["kind"]]
            tally["enough"] = enough = max(0.6 * aim, share * tally["violation"])
            tally["first"] = first = tally["steps"]
            tally["last"] = min(cap, first + STEPS_PER_POINT * len(chosen))
            log = entries[: tally["last"] - first]
            problem = block, K, count, n_lanes, pairs
            tally["steps"] += smo.take_steps(
                *problem, rule, enough, patience, floats, integers, scan, rule_memory, log
            )
            if is_logged or floats[smo.REPORT, smo.STATUS] != smo.CONVERGED:
                return STEP

        if done < PASS_ON and not tally["thawed"]:
            steps = tally["steps"] - tally["first"]
            if steps == 0:
                return STUCK
            moved, travel = gather.copy_back(cells, chosen, block, lists[MOVED], values[SHIFTS])
            tally["moved"], tally["travel"] = moved, tally["travel"] + travel
            sizing.note(sizes, tally["violation"], len(chosen), steps, moved, len(active))

        if done < PASS_ON and tally["moved"]:
            stale, sources = active[tally["thawed"] :], lists[MOVED, : tally["moved"]]
            for k in range(len(sources)):
                weights[0, k] = values[SHIFTS, k]
            if small_jobs is None:
                return PASS_ON
            if not fill_if_small(small_jobs, stale, sources, weights, values[CHANGES:], K):
                return PASS_ON
            gather.add_at(cells[G], stale, values[CHANGES])
        if tally["thawed"] and not tally["frozen"]:
            tally["thawed"] = 0
            for i in range(len(active)):
                active[i], asleep[0, i] = i, 0.0
        done = START


@inlined
def thaw_a_group(
    tally: Any, cells: Floats, old_betas: Floats, lists: Indices, values: Floats
) -> None:
    """Make the latest frozen group active, and list the changes in β that its g has missed."""
    tally["frozen"] = group = tally["frozen"] - 1
    tally["thawed"], tally["active"] = tally["active"], lists[GROUP_ENDS, group]
    count = 0
    for i in range(old_betas.shape[1]):
        shift = (cells[ALPHA, i] - cells[ALPHA + 1, i]) - old_betas[group, i]
        lists[MOVED, np.uintp(count)], values[SHIFTS, np.uintp(count)] = i, shift
        count += shift != 0
    tally["moved"] = count


@inlined
def choose_and_freeze(
    tally: Any,
    sizes: sizing.Sizing,
    cells: Floats,
    pairs: Indices,
    asleep: Floats,
    scores: Floats,
    taken: np.ndarray,
    lists: Indices,
    old_betas: Floats,
) -> None:
    """Pick the next block, and freeze the points that are far from any step."""
    active, violation = lists[ORDER, : tally["active"]], tally["violation"]
    if len(active) <= sizes["size"]:
        for k in range(len(active)):
            lists[CHOSEN, k] = active[k]
        tally["chosen"] = len(active)
        return
    for k in range(tally["chosen"]):
        lists[PREVIOUS, k] = lists[CHOSEN, k]
    tally["chosen"] = gather.choose(
        cells,
        active,
        scores,
        violation,
        lists[PREVIOUS, : tally["chosen"]],
        sizing.most_kept(sizes),
        sizes["kind"] == sizing.NEIGHBOURS,
        sizes["breadth"],
        taken,
        lists[MOVED],
        lists[COUNTS],
        lists[CHOSEN, : sizes["size"]],
    )
    # A pair's score counts on the steepest partner, a safety margin that singles lack.
    level = -violation if pairs[0, 1] == ALONE else 0.0
    tally["active"] = gather.freeze(active, scores, level, taken, asleep, lists[MOVED])
    for k in range(tally["chosen"]):
        taken[lists[CHOSEN, k]] = False
    if tally["active"] < len(active):
        group = tally["frozen"]
        tally["frozen"], lists[GROUP_ENDS, group] = group + 1, len(active)
        for i in range(old_betas.shape[1]):
            old_betas[group, i] = cells[ALPHA, i] - cells[ALPHA + 1, i]
