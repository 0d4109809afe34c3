"""What a step costs, in multiplications. Steps of different solvers compare only by this.

The counts come from formulas, so that a race can be replayed. They take K as given, since all
solvers share it, and keep only the terms that grow with the number of points, n.
"""

from svm_widgets.dual import Dual

# For each possible partner: the curvature, the squared slope, and their quotient.
SECOND_ORDER_CHOICE = 3


def product_work(columns: int, n: int) -> float:
    """Multiply this many columns of K by a vector, as when so many variables change."""
    return float(columns * n)


def smo_work(dual: Dual, is_second_order: bool) -> float:
    return product_work(
        1 + dual.moves_in_pairs + SECOND_ORDER_CHOICE * is_second_order, dual.n_points
    )


def newton_work(size: int, n: int) -> float:
    """A Cholesky factor for `size` variables, two triangular solves, and the new gradient."""
    return size**3 / 6 + size**2 + product_work(size, n)


def primal_work(features: int, n: int) -> float:
    """One Newton step on w: form the Hessian from n points, and solve with it."""
    return n * features**2 / 2 + newton_work(features, 2 * n)
