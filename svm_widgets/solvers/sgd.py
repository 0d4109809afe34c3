"""Pegasos (Shalev-Shwartz, Singer and Srebro, 2007): stochastic subgradient descent on the primal.

With λ = 1/(Cn), visit t shrinks w by 1 − 1/t, and adds y φ(x) / (λt) if the point has slack. So w
is always n/t times the sum of C y φ(x) over those visits. After a whole pass, that makes αᵢ equal
to C times the share of the passes in which point i had slack, which lies in the dual's box.
"""

import itertools
from collections.abc import Callable

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Dual, Iterate
from svm_widgets.errors import Advice, Unsolvable
from svm_widgets.solvers.interface import USE_AUTO, Solver, SolverOptions
from svm_widgets.solvers.iterative import Moves, UntilGapCloses, refuse_large
from svm_widgets.solvers.work import product_work


def moves(it: Iterate, options: SolverOptions) -> Moves:
    """One shuffled pass over the points for each step. It always starts from w = 0."""
    dual, n = it.dual, it.dual.n_points
    K, random = it.gram.whole[:, :n], np.random.default_rng(options.seed)
    sign, linear, C = dual.sign.tolist(), dual.linear.tolist(), dual.upper.tolist()
    hits, pushes, t = np.zeros(len(sign)), np.zeros(n), 0
    for passes in itertools.count(1):
        hits_before = hits.sum()
        for i in random.permutation(n).tolist():
            f = pushes.item(i) * n / max(t, 1)
            t += 1
            for k in range(i, len(sign), n):  # A regression has a variable for each side.
                if sign[k] * f + linear[k] < 0:  # For C-SVC, y f < 1.
                    hits[k] += 1
                    pushes += C[k] * sign[k] * K[i]
        after = Iterate(dual, it.gram, dual.upper * (hits / passes), pushes / passes)
        yield after, product_work(int(hits.sum() - hits_before), n)


def votes(at: Callable[[int], Iterate], passes: int) -> Floats:
    """C where a point had slack in that pass, and 0 elsewhere. α is the mean of all such votes."""
    upper, before = at(passes).dual.upper, at(passes - 1).alpha
    return upper * np.round((before + passes * (at(passes).alpha - before)) / upper)


def refusal(dual: Dual) -> Unsolvable | None:
    if dual.squared or dual.total is not None:
        return Unsolvable(
            "solver='sgd' needs a loss that is linear past a fixed margin or tube.", USE_AUTO
        )
    if dual.balanced:
        return Unsolvable(
            "solver='sgd' moves one variable at a time, which an intercept's equality forbids.",
            Advice("Set fit_intercept=False.", {"fit_intercept": False}),
            USE_AUTO,
        )
    return refuse_large(dual)


SGD = Solver(
    "sgd",
    "Pegasos",
    "In one shuffled pass, each point with slack pulls w its way, ever more gently.",
    UntilGapCloses("sgd", moves),
    refusal,
    finds_support=False,
    aim=votes,
    target="this pass's votes",
)
