"""Frank-Wolfe: head for the corner of the feasible set that the gradient prefers.

On the hard margin a corner is one point of each class, and this is Gilbert's walk between the two
convex hulls. An optimum that lies between corners is only reached by an ever finer zigzag.
"""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Dual, Iterate, best_corner
from svm_widgets.errors import Unsolvable
from svm_widgets.solvers.interface import USE_AUTO, Solver, SolverOptions
from svm_widgets.solvers.iterative import Moves, UntilGapCloses, line_search, refuse_large
from svm_widgets.solvers.work import product_work


def corner(it: Iterate) -> Floats:
    return best_corner(it.dual, it.gradient)


def moves(it: Iterate, _: SolverOptions) -> Moves:
    while after := line_search(it, target := corner(it)):
        yield after, product_work(int(np.count_nonzero(it.dual.beta(target))), len(it.g))
        it = after


def refusal(dual: Dual) -> Unsolvable | None:
    if dual.squared:
        return Unsolvable(
            "solver='frank-wolfe' steps towards corners, and a squared loss leaves α with no cap "
            "and so with no corners.",
            USE_AUTO,
        )
    return refuse_large(dual)


FRANK_WOLFE = Solver(
    "frank-wolfe",
    "Frank-Wolfe",
    "The gradient picks a corner of the feasible set, and α moves to the best point on the way.",
    UntilGapCloses("frank-wolfe", moves),
    refusal,
    finds_support=False,
    aim=lambda at, step: corner(at(step - 1)),
    target="the corner",
)
