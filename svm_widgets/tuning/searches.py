"""Cross-validates a grid of settings, sharing kernel work and warm starts between its cells."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.metrics import check_scoring
from sklearn.model_selection import ParameterGrid, check_cv

from svm_widgets.datasets import steps
from svm_widgets.errors import Unsolvable, choose
from svm_widgets.estimators import inputs
from svm_widgets.estimators.adopt import Adopted, adopt, with_svm
from svm_widgets.estimators.checks import check_settings
from svm_widgets.solvers.jobs import StopFlag, Stopped, as_configured
from svm_widgets.tuning import folds
from svm_widgets.tuning.grids import search_values, searched
from svm_widgets.variants import PARAMETERS, TUNABLE

if TYPE_CHECKING:
    import pandas as pd

MAX_FITS = 1_000_000
# Smaller problems spend most of their time in Python, where threads only get in each other's way.
WORTH_THREADS = 1000
# A line's cells share one score function, so a parameter that the score depends on cannot vary.
_ALONG = [name for name, parameter in PARAMETERS.items() if parameter.grid]
MEASURES = folds.Outcome._fields[:6]


def search(
    model: Any,
    X: Any,
    y: Any = None,
    grid: Any = None,
    cv: Any = 5,
    scoring: Any = None,
    groups: Any = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Search:
    """Cross-validate every cell of `grid`, as scikit-learn's GridSearchCV would.

    `model` is an estimator, a variant's name, or a Pipeline that ends in an SVM; preprocessing is
    fitted inside each fold. By default the grid has seven values each of two of its parameters.
    Folds and kernels are joblib tasks, which run on threads unless a backend is configured.
    """
    from tqdm import tqdm

    result = Search(model, X, y, grid, cv, scoring, groups, n_jobs)
    with tqdm(
        desc="Searching", total=result.n_fits, unit="fit", delay=0.3, disable=not progress
    ) as bar:
        for count in result.fill(mixed=True):
            bar.update(count)
    for message in result.warnings:
        warnings.warn(message, stacklevel=2)
    result.best_estimator_  # noqa: B018  Fit it now, so that an empty search raises here.
    return result


class Search:
    """A grid with its scores so far. `fill` computes them; the rest is as in GridSearchCV."""

    def __init__(
        self,
        model: Any,
        X: Any,
        y: Any = None,
        grid: Any = None,
        cv: Any = 5,
        scoring: Any = None,
        groups: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        adopted = adopt(model)
        self._model, self._path = adopted.model, adopted.path
        self._whole = with_svm(model, adopted.model)
        self._prefix = "".join(f"{name}__" for name in adopted.path)
        task = self._model.variant.task
        if scoring is None and task == "novelty":
            raise ValueError(
                f"{self._model.variant.name} has no score of its own; pass scoring=, such as "
                "'roc_auc' with y = +1 for normal rows and -1 for novel ones."
            )
        if isinstance(scoring, list | tuple | set | dict):
            raise ValueError(
                f"scoring={scoring!r} has several measures; pass the one to choose by."
            )
        self.scoring, self._n_jobs = scoring, n_jobs
        self._scorer = None if scoring is None else check_scoring(self._model, scoring)
        self._X = X.tocsr() if sp.issparse(X) else X
        self._n = X.shape[0] if hasattr(X, "shape") else len(X)
        self._y = (
            None
            if y is None and task == "novelty"
            else inputs.check_column(self._model, y, self._n)
        )
        self._splits = list(
            check_cv(cv, self._y, classifier=task == "classification").split(
                self._X, self._y, groups
            )
        )
        self.n_splits_ = len(self._splits)
        self.grid = self._default_grid() if grid is None else grid
        cells = ParameterGrid(self.grid)
        self.n_fits = len(cells) * self.n_splits_
        if self.n_fits > MAX_FITS:
            raise ValueError(f"This grid needs {self.n_fits:,} fits; the limit is {MAX_FITS:,}.")
        self.cells: list[dict[str, Any]] = list(cells)
        self._lines = self._group_into_lines()
        self._outcomes: list[list[folds.Outcome | None]] = [
            [None] * self.n_splits_ for _ in self.cells
        ]
        self._stop = StopFlag()

    def _default_grid(self) -> dict[str, list[float]]:
        adopted = self._build({})[1]
        model, fitted = adopted.model, steps.fit(adopted.steps, self._X, self._y)
        # The grid is laid around the values that suit the data, whatever the model's own are.
        model.set_params(**{name: TUNABLE[name].default for name in searched(model)})
        problem = next(iter(model.pose(fitted.X, fitted.y, None)[1]))
        return {self._prefix + name: search_values(problem, name) for name in searched(model)}

    def _own(self, key: str) -> str | None:
        """The SVM's setting that a grid's key names, with or without the step's name before it."""
        name = key.removeprefix(self._prefix)
        if self._path and ("__" in name or key in self._whole.named_steps):
            return None
        return choose("setting", name, sorted(self._model.__dataclass_fields__))

    def _build(self, cell: dict[str, Any]) -> tuple[Any, Adopted]:
        """The user's model with the cell's steps, and its parts with all of the cell's values."""
        whole, own = self._whole, {key: self._own(key) for key in cell}
        if others := {key: clone(cell[key], safe=False) for key in cell if not own[key]}:
            whole = clone(whole).set_params(**others)
        adopted = adopt(whole)
        for key, name in own.items():
            if name:
                setattr(adopted.model, name, cell[key])
        check_settings(adopted.model, adopted.model.variant.fixed)
        return whole, adopted

    def _group_into_lines(self) -> list[tuple[str, list[int]]]:
        """Runs of cells that differ only in one of C, ν and ε, with that key, in rising order."""
        lines: dict[Any, list[int]] = {}
        for index, cell in enumerate(self.cells):
            keys = {self._own(key): key for key in cell}
            along = next((keys[name] for name in _ALONG if name in keys), "")
            if along and not (isinstance(cell[along], Real) and 0 < cell[along] < math.inf):
                along = ""
            # The grid hands out the same objects again, so their identity tells cells apart.
            rest = [
                (key, value if isinstance(value, Real | str) else id(value))
                for key, value in cell.items()
                if key != along
            ]
            lines.setdefault((along, *rest), []).append(index)
        return [
            (along, sorted(members, key=lambda index: self.cells[index].get(along, 0)))
            for (along, *_), members in lines.items()
        ]

    def fill(self, mixed: bool = False) -> Iterator[int]:
        """Run the tasks that are left, and yield the number of fits in each as it ends.

        They go kernel by kernel, so that cells are complete early. `mixed` goes fold by fold from
        the last kernel, usually the slowest, which keeps the workers busier.
        """
        self._stop = stop = StopFlag()
        is_threaded = self._n >= WORTH_THREADS
        n_jobs = -1 if self._n_jobs is None and is_threaded else self._n_jobs
        jobs = []
        for along, members in self._lines:
            adopted = self._build(self.cells[members[-1]])[1]
            if n_jobs not in (None, 1):
                adopted.model.n_jobs = 1
            name = (self._own(along) or "") if along else ""
            values = [float(self.cells[index].get(along, 0)) for index in members]
            for fold, (train, test) in enumerate(self._splits):
                if self._outcomes[members[0]][fold] is None:
                    task = folds.Task(adopted.steps, adopted.model, name, values, train, test)
                    jobs.append((fold, members, task))
        if mixed:
            jobs = sorted(jobs, key=lambda job: job[0])[::-1]
        run = delayed(as_configured(folds.run))
        results = Parallel(n_jobs, prefer="threads", return_as="generator")(
            run(task, self._X, self._y, self._scorer, stop) for _, _, task in jobs
        )
        try:
            for (fold, members, _), outcomes in zip(jobs, results, strict=True):
                for index, outcome in zip(members, outcomes, strict=True):
                    self._outcomes[index][fold] = outcome
                yield len(members)
        except Stopped:
            return
        finally:
            stop.is_set = True

    def stop(self) -> None:
        """End `fill` within milliseconds, from any thread. A later `fill` goes on from there."""
        self._stop.is_set = True

    @property
    def warnings(self) -> list[str]:
        """The first warning of any fit, with the number of fits that had one."""
        found = [each.warning for row in self._outcomes for each in row if each and each.warning]
        return [f"In {len(found)} of {self.n_fits} fits: {found[0]}"] if found else []

    @property
    def cv_results_(self) -> dict[str, Any]:
        """GridSearchCV's columns, and `mean_support_share`, `mean_steps` and `error`.

        A cell that cannot be solved on some fold, or is not finished, has NaN means.
        """
        rows = [[each or folds.Outcome() for each in row] for row in self._outcomes]
        numbers = np.array([[each[: len(MEASURES)] for each in row] for row in rows])
        results: dict[str, Any] = {"params": self.cells}
        for key in dict.fromkeys(key for cell in self.cells for key in cell):
            values = [cell.get(key) for cell in self.cells]
            is_numeric = all(isinstance(value, Real) for value in values)
            column = np.array(values) if is_numeric else np.fromiter(values, object)
            results[f"param_{key}"] = np.ma.array(
                column, mask=[key not in cell for cell in self.cells]
            )
        for measure, table in zip(MEASURES, numbers.transpose(2, 0, 1), strict=True):
            if measure.endswith("score"):
                results |= {f"split{k}_{measure}": table[:, k] for k in range(self.n_splits_)}
            results[f"mean_{measure}"], results[f"std_{measure}"] = table.mean(1), table.std(1)
        means = np.nan_to_num(results["mean_test_score"], nan=-np.inf)
        results["rank_test_score"] = (1 + np.sort(-means).searchsorted(-means)).astype(np.int32)
        results["error"] = [next((each.error for each in row if each.error), None) for row in rows]
        return results

    def table(self) -> pd.DataFrame:
        """`cv_results_` as a DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.cv_results_)

    @property
    def best_index_(self) -> int:
        results = self.cv_results_
        if np.isnan(results["mean_test_score"]).all():
            reason = next(filter(None, results["error"]), "Every score is NaN or unfinished.")
            raise Unsolvable(f"No cell of the grid has a score. {reason}")
        return int(results["rank_test_score"].argmin())

    @property
    def best_params_(self) -> dict[str, Any]:
        return self.cells[self.best_index_]

    @property
    def best_score_(self) -> float:
        return float(self.cv_results_["mean_test_score"][self.best_index_])

    @cached_property
    def best_estimator_(self) -> Any:
        """The best cell's model, fitted on all rows."""
        whole, adopted = self._build(self.best_params_)
        return with_svm(whole, adopted.model).fit(self._X, self._y)

    def predict(self, X: Any) -> np.ndarray:
        return self.best_estimator_.predict(X)

    def score(self, X: Any, y: Any = None) -> float:
        return float(check_scoring(self.best_estimator_, self.scoring)(self.best_estimator_, X, y))

    def __repr__(self) -> str:
        name = self._model.variant.name
        return f"<Search of {name}: {len(self.cells)} cells, {self.n_splits_} folds>"
