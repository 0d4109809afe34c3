"""Where a set of points came from."""

from dataclasses import dataclass
from typing import Any

from svm_widgets.datasets import Dataset


@dataclass(frozen=True, eq=False)
class Source:
    """The points as they were loaded, and the caller's own objects that they were loaded from."""

    dataset: Dataset
    data: Any = None
    target: Any = None
    test: Any = None
