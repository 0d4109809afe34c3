"""Each variant's dual, written out by hand in plain NumPy, to check the views against."""

from functools import cache

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

import svm_widgets as sw
from svm_widgets.datasets import load
from svm_widgets.estimators import make_model
from svm_widgets.variants import VARIANTS
from tests.widgets.inside import scene_of

N, C, NU, EPSILON, QUANTILE, GAMMA = 24, 2.0, 0.45, 0.15, 0.7, 1.5
CASES = [
    (name, intercept)
    for name, variant in VARIANTS.items()
    for intercept in ([True, False] if variant.optional_intercept else [False])
]


class Problem:
    """Minimise ½ a'Qa + p'a over 0 ≤ a ≤ u, beside the package's trace of the same problem."""

    def __init__(self, name, intercept, solver, weighted):
        self.name, self.intercept, self.task = name, intercept, VARIANTS[name].task
        rng = np.random.default_rng(3)
        self.X = rng.normal(size=(N, 1 if self.task == "regression" else 2))
        noisy = np.sin(2 * self.X[:, 0]) + 0.3 * rng.normal(size=N)
        labels = np.where(noisy > np.median(noisy), 1.0, -1.0)
        self.y = y = {"regression": noisy, "classification": labels}.get(self.task, np.ones(N))
        self.m = m = rng.choice([0.5, 1.0, 2.0], N) if weighted else np.ones(N)
        self.K = rbf_kernel(self.X, gamma=GAMMA)

        self.paired = self.task == "regression" or name == "ls-svc"
        self.squared = name.startswith(("squared", "ls"))
        self.s = np.repeat([1.0, -1.0], N) if self.paired else y
        self.point = np.arange(len(self.s)) % N
        self.epsilon = EPSILON if name in ("epsilon-svr", "squared-svr") else 0.0
        self.p = self.epsilon - self.s * y[self.point]
        if not self.paired:
            self.p = np.full(N, {"c-svc": -1.0, "squared-svc": -1.0, "svdd": -0.5}.get(name, 0.0))
        self.cap = {"nu-svc": 1.0, "one-class": 1.0, "svdd": 1 / (NU * m.sum())}.get(name, C)
        self.cap = np.inf if self.squared or name == "hard-svc" else self.cap
        self.prices = np.array([QUANTILE, 1 - QUANTILE] if name == "quantile-svr" else [1.0, 1.0])
        self.u = self.cap * m[self.point] * np.where(self.s > 0, *self.prices)
        self.Q = self.K[np.ix_(self.point, self.point)] * np.outer(self.s, self.s)
        self.Q += np.diag(self.squared / (2 * C * m[self.point]))

        settings = {"C": C, "nu": NU, "epsilon": EPSILON, "quantile": QUANTILE}
        settings = {key: settings[key] for key in VARIANTS[name].parameters}
        if self.task != "novelty":
            settings["fit_intercept"] = intercept
        tol = 1e-3 if solver == "smo" else 1e-8
        model = make_model(name, gamma=GAMMA, solver=solver, tol=tol, **settings)
        target = None if self.task == "novelty" else y
        self.dataset = load(self.X, target, task=self.task)
        self.trace = sw.trace(model, self.X, target, sample_weight=m if weighted else None)

    def scene(self, step, notation="alpha", phase=None):
        return scene_of(self.trace, self.dataset, step, phase, notation=notation)

    def D(self, a):
        return a @ self.Q @ a / 2 + self.p @ a

    def beta(self, a):
        return np.bincount(self.point, self.s * a)

    def factors(self, notation):
        """What turns multipliers, and levels of f, into those of the notation."""
        if notation == "alpha" or self.name in ("hard-svc", "svdd"):
            return 1.0, 1.0
        return (1 / self.m.sum(),) * 2 if self.name in ("nu-svc", "one-class") else (1 / C, 1.0)

    def solved(self):
        """Each point's position and the edge's, from the fitted estimator's public attributes."""
        model = self.trace.model
        if self.task == "regression":
            return self.y - model.predict(self.X), getattr(model, "epsilon_", self.epsilon)
        f = model.decision_function(self.X)
        if self.name == "ls-svc":
            return self.y - f, 0.0
        if self.name == "svdd":
            return model.radius_**2 - f, model.radius_**2
        if self.name == "one-class":
            return f + model.rho_, model.rho_
        edge = model.rho_ if self.name == "nu-svc" else 1.0
        return self.y * f * edge, edge

    def slack(self):
        position, edge = self.solved()
        if self.paired:
            return np.maximum(np.abs(position) - edge, 0)
        return np.maximum(position - edge if self.name == "svdd" else edge - position, 0)


@cache
def problem(name, intercept=True, solver="auto", weighted=False):
    return Problem(name, intercept, solver, weighted)
