"""Picks a block of points that are close together in the feature space.

What SMO leaves longest is an error in which neighbouring variables cancel, so that g hardly shows
it. A block removes it only if it holds those neighbours together, as in domain decomposition.
"""

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.jit import jit_brief
from svm_widgets.kernels import Gram
from svm_widgets.solvers.block.table import is_free


def neighbourhood(gram: Gram, cells: Floats, active: Indices, scores: Floats, size: int) -> Indices:
    """Up to `size` points that are free or want to be, around the one that is furthest off."""
    found = np.empty(len(active) + 1, np.intp)
    count = list_candidates(cells, active, scores, found)
    candidates = found[1 : 1 + count]
    if count <= size:
        return candidates
    distances = gram.diagonal[candidates] - 2 * gram.product(candidates, found[:1], np.ones(1))
    return candidates[np.sort(distances.argpartition(size)[:size])]


@jit_brief
def list_candidates(cells: Floats, active: Indices, scores: Floats, found: Indices) -> int:
    """Put the centre in found[0] and the candidates after it, and count the latter.

    At the optimum all free points have one rate in each lane, so their mean stands for that.
    """
    for k in range(len(active)):
        found[1 + k] = is_free(cells, active[k])
    found[0], furthest = active[0], 0.0
    for lane in range(len(scores) - 1):
        level, members = 0.0, 1e-9
        for k in range(len(active)):
            score = scores[lane, np.uintp(active[k])]
            counts = (found[1 + k] & 1) & (score > -np.inf)
            level, members = level + (score if counts else 0.0), members + counts
        level /= members
        for k in range(len(active)):
            excess = scores[lane, np.uintp(active[k])] - level
            found[1 + k] |= 2 * (excess > 0)
            if excess > furthest:
                found[0], furthest = active[k], excess
    count = 0
    for k in range(len(active)):
        is_candidate = found[1 + k] > 0
        found[1 + count] = active[k]
        count += is_candidate
    return count
