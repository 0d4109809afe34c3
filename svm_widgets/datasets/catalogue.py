"""The named data sets: what each is called, the point that it makes, and where it comes from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from svm_widgets.datasets import shapes
from svm_widgets.datasets.record import Dataset, SampleOptions
from svm_widgets.errors import checked_number, choose

if TYPE_CHECKING:
    from svm_widgets.variants import Variant


@dataclass(frozen=True, repr=False)
class NamedData:
    """A data set in the menu. `point` is the sentence that says why it is there."""

    name: str
    title: str
    task: str
    point: str

    def __repr__(self) -> str:
        return f"<NamedData {self.name!r}: {self.task}>"

    def make(
        self, n: int | None = None, noise: float | None = None, random_state: int | None = None
    ) -> Dataset:
        """Build the data set. An option left at None takes the data set's own default."""
        if n is not None:
            checked_number("n", n, lambda n: n >= 2, "a whole number from 2 up", Integral)
        if noise is not None:
            wanted = "a standard deviation of 0 or more"
            checked_number("noise", noise, lambda noise: 0 <= noise < np.inf, wanted)
        seed = random_state or 0
        data, noise = self._build(n, noise, np.random.default_rng(seed))
        return replace(data, sample=SampleOptions(len(data.X), noise, seed))

    def _build(self, n: int | None, noise: float | None, rng: Generator) -> tuple[Dataset, Any]:
        """The points, and the noise that they have."""
        raise NotImplementedError

    def _record(
        self, X: np.ndarray, y: np.ndarray | None, names: tuple[str, ...], target_name: str
    ) -> Dataset:
        return Dataset(
            X=np.ascontiguousarray(X, dtype=np.float64),
            y=y,
            task=self.task,
            classes=np.unique(y) if y is not None and self.task == "classification" else None,
            feature_names=names,
            target_name=None if y is None else target_name,
            index=np.arange(len(X)),
            name=self.name,
        )


@dataclass(frozen=True, repr=False)
class Generated(NamedData):
    """Points drawn from a shape, `n` of them at `noise` unless the caller says otherwise."""

    shape: Callable[[Generator, int, float], shapes.Drawn]
    n: int
    noise: float

    def _build(self, n: int | None, noise: float | None, rng: Generator) -> tuple[Dataset, Any]:
        noise = self.noise if noise is None else noise
        X, y = self.shape(rng, n or self.n, noise)
        return self._record(X, y, default_feature_names(X.shape[1]), "y"), noise


@dataclass(frozen=True, repr=False)
class Bundled(NamedData):
    """Real measurements that ship with scikit-learn. `n` takes a random sample of the rows."""

    loader: str
    target_name: str

    def _build(self, n: int | None, noise: float | None, rng: Generator) -> tuple[Dataset, Any]:
        import sklearn.datasets  # Slow to import, and most users never need it.

        bunch = getattr(sklearn.datasets, self.loader)()
        X, y = bunch.data, bunch.target
        if noise:
            raise ValueError(f"{self.name!r} is real data and takes no noise; leave noise out.")
        if n is not None and n > len(X):
            raise ValueError(f"n={n} is more than {self.name!r} has; use n <= {len(X)}.")
        if self.task == "classification":
            y = bunch.target_names[y]
        rows = np.sort(rng.permutation(len(X))[:n])
        names = tuple(map(str, bunch.feature_names))
        return self._record(X[rows], y[rows], names, self.target_name), None


def default_feature_names(count: int) -> tuple[str, ...]:
    """x alone, or x₁, x₂ and so on."""
    subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    names = tuple(f"x{number + 1}".translate(subscripts) for number in range(count))
    return ("x",) if count == 1 else names


# fmt: off
_DECLARATIONS = (
    Generated("moons", "Two moons", "classification",
              "No straight line will do; a kernel bends the boundary.", shapes.moons, 60, 0.17),
    Generated("separable", "Separable", "classification",
              "A few points fix the widest street; the rest could go.", shapes.separable, 30, 0.5),
    Generated("overlapping", "Overlapping", "classification",
              "No boundary is free of errors, so C has to price the slack.",
              shapes.overlapping, 60, 0.85),
    Generated("rings", "Rings", "classification",
              "Hopeless for a line, easy for a quadratic or RBF kernel.", shapes.rings, 60, 0.2),
    Generated("xor", "XOR", "classification",
              "Neither feature tells anything alone; their product tells all.",
              shapes.xor, 48, 0.35),
    Generated("spiral", "Spiral", "classification",
              "Only a narrow kernel can follow the arms.", shapes.spiral, 100, 0.06),
    Generated("unbalanced", "Unbalanced", "classification",
              "A small C gives up the rare class, and ν has a low ceiling.",
              shapes.unbalanced, 60, 0.85),
    Generated("outlier", "One outlier", "classification",
              "One point squeezes a hard margin; a soft one lets it go.", shapes.outlier, 30, 0.5),
    Generated("three-points", "Three points", "classification",
              "So few that the whole dual fits on a map: see the landscape view.",
              shapes.three_points, 3, 0.0),
    Generated("five-points", "Five points", "classification",
              "Small enough to solve by hand.", shapes.five_points, 5, 0.0),
    Generated("stretched", "Stretched units", "classification",
              "A useless feature in large units drowns the useful one until both are standardised.",
              shapes.stretched, 60, 0.4),
    Generated("three-classes", "Three classes", "classification",
              "Each pair of classes is a problem with duals of its own.",
              shapes.three_classes, 60, 0.7),
    Generated("sinc", "Sinc wave", "regression",
              "Points inside the tube cost nothing and drop out of the fit.",
              shapes.sinc, 40, 0.13),
    Generated("line", "Noisy line", "regression",
              "The flattest line whose tube holds most of the points.", shapes.line, 20, 0.15),
    Generated("line-outliers", "Line with outliers", "regression",
              "A squared loss chases the outliers; a linear one caps their pull.",
              shapes.line_with_outliers, 30, 0.12),
    Generated("growing-noise", "Growing noise", "regression",
              "One tube width cannot suit both ends; support vectors gather where it is noisy.",
              shapes.growing_noise, 60, 0.5),
    Generated("cloud", "Cloud with strays", "novelty",
              "With no labels, ν bounds the share of points left outside.", shapes.cloud, 60, 0.7),
    Generated("two-clouds", "Two clouds", "novelty",
              "A narrow kernel splits the region in two.", shapes.two_clouds, 60, 0.5),
    Bundled("iris", "Iris (real)", "classification",
            "One species stands apart; the other two touch.", "load_iris", "species"),
    Bundled("wine", "Wine (real)", "classification",
            "Thirteen features in very different units: standardise.", "load_wine", "cultivar"),
    Bundled("breast-cancer", "Breast cancer (real)", "classification",
            "Thirty features, and nearly separable once standardised.",
            "load_breast_cancer", "diagnosis"),
    Bundled("digits", "Digits (real)", "classification",
            "Ten classes make 45 one-vs-one problems.", "load_digits", "digit"),
    Bundled("diabetes", "Diabetes (real)", "regression",
            "C and ε are in the target's units, and here those are large.",
            "load_diabetes", "progression"),
)
# fmt: on

DATASETS: dict[str, NamedData] = {entry.name: entry for entry in _DECLARATIONS}


def dataset(
    name: str, n: int | None = None, noise: float | None = None, random_state: int | None = None
) -> shapes.Drawn:
    """Return `(X, y)` of a data set in `DATASETS`; `y` is None where it has no target.

    The same arguments always give the same points: `random_state=None` means 0.
    """
    data = DATASETS[choose("data set", name, DATASETS)].make(n, noise, random_state)
    return data.X, data.y


def default_dataset(variant: "Variant") -> str:
    """The name of a data set that shows `variant` well and that it can always solve."""
    suited = (name for name, entry in DATASETS.items() if entry.task == variant.task)
    return variant.example or next(suited)


def is_made_up(name: str) -> bool:
    """Whether the name is that of a small shape drawn for teaching, rather than of real data."""
    return isinstance(DATASETS.get(name), Generated)
