"""The calls that need no notebook, ours and the peers'.

Each function does a cell's set-up, and returns the call to time.
"""

from functools import lru_cache, partial

import joblib
import numpy as np
from sklearn import svm
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV

import svm_widgets as sw
from benchmarks.survey import inputs
from benchmarks.timing import peers_with
from svm_widgets.kernels import KERNELS

PEER_KERNELS = ("rbf", "linear", "poly", "sigmoid")
RIDGE_ROWS = 10_000  # KernelRidge holds all of K.


def special_model(cell, package):
    variant = sw.VARIANTS[cell.variant]
    if cell.interface == "probability":
        return getattr(package, variant.estimator)(probability=True)
    return getattr(package, f"Linear{variant.estimator}")(**variant.fixed)


def peers(cell):
    """Other libraries' estimators of this cell's model, by name."""
    if cell.interface in ("probability", "linear_model"):
        return {"scikit-learn": special_model(cell, svm)}
    if cell.interface not in ("fit", "predict", "predict_one", "search"):
        return {}
    ours = inputs.estimator(cell)
    if sw.VARIANTS[cell.variant].loss.two_sided and type(ours) in (sw.LSSVC, sw.LSSVR):
        # It lacks only the intercept. Its parameters and scores differ, so it joins no search.
        ridge = KernelRidge(0.5 / ours.C, kernel=cell.kernel, coef0=ours.coef0)
        return (
            {"KernelRidge": ridge} if cell.rows <= RIDGE_ROWS and cell.interface != "search" else {}
        )
    defaults = type(ours)().get_params()
    changed = {name: value for name, value in ours.get_params().items() if value != defaults[name]}
    return {
        name: peer(**changed)
        for name, peer in peers_with(type(ours).__name__).items()
        if cell.kernel in PEER_KERNELS and changed.keys() <= peer().get_params().keys()
    }


@lru_cache(1)
def _model(fit_cell, peer):
    return peers(fit_cell)[peer] if peer else inputs.estimator(fit_cell)


def model_of(cell, peer=None):
    """One estimator for all of a model's cells, so that `predict` finds it fitted."""
    return _model(cell._replace(interface="fit"), peer)


def fit(cell, peer=None):
    return partial(model_of(cell, peer).fit, *inputs.data(cell)[:2])


def predict(cell, peer=None, rows=None):
    model, (X, y, new) = model_of(cell, peer), inputs.data(cell)
    if not hasattr(model, "dual_coef_"):
        model.fit(X, y)
    return partial(model.predict, new[:rows])


def predict_one(cell, peer=None):
    call = predict(cell, peer, rows=1)
    call()  # A server's later rows find the model prepared.
    return call


def trace(cell):
    return partial(sw.trace, inputs.estimator(cell), *inputs.data(cell)[:2])


def solver(cell):
    """A trace, since these solvers are there to be watched."""
    model = inputs.estimator(cell).set_params(solver=cell.detail)
    if cell.detail == "sgd" and "fit_intercept" in model.get_params():
        model.fit_intercept = False
    return partial(sw.trace, model, *inputs.data(cell)[:2])


def special_fit(cell, peer=None):
    return partial(special_model(cell, svm if peer else sw).fit, *inputs.data(cell)[:2])


def path(cell):
    return partial(sw.path, inputs.estimator(cell), *inputs.data(cell)[:2])


def share_inside(model, X, y=None):
    return np.mean(model.predict(X) > 0)


def search(cell, peer=None):
    """Three values of C or ν by three of gamma, where the model has them, with five folds."""
    variant, model, (X, y, _) = sw.VARIANTS[cell.variant], model_of(cell, peer), inputs.data(cell)
    grid = {}
    if "C" in variant.parameters:
        grid["C"] = [0.3, 1.0, 3.0]
    elif "nu" in variant.parameters:
        grid["nu"] = [model.nu * factor for factor in (0.9, 1.0, 1.1)]
    if "gamma" in KERNELS[cell.kernel]:
        grid["gamma"] = [factor / cell.columns for factor in (0.5, 1.0, 2.0)]
    scoring = share_inside if y is None else None
    if peer is None:
        return partial(sw.search, model, X, y, grid, scoring=scoring, progress=False)

    def on_threads():
        # Like ours. Processes would outlive a worker that is stopped at the time limit.
        with joblib.parallel_config(backend="threading"):
            return GridSearchCV(model, grid, scoring=scoring, n_jobs=-1).fit(X, y)

    return on_threads


INTERFACES = {
    each.__name__: each for each in (fit, predict, predict_one, trace, solver, path, search)
} | dict.fromkeys(("probability", "linear_model"), special_fit)
