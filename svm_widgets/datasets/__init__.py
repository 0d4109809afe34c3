"""Named data sets, and the user's arrays and tables, as one checked `Dataset`."""

from svm_widgets.datasets.catalogue import (
    DATASETS,
    NamedData,
    dataset,
    default_dataset,
    is_made_up,
)
from svm_widgets.datasets.held_out import load_test
from svm_widgets.datasets.loading import load, with_target
from svm_widgets.datasets.record import SAMPLE_OPTIONS, TASKS, Dataset, SampleOptions

__all__ = [
    "DATASETS",
    "SAMPLE_OPTIONS",
    "TASKS",
    "Dataset",
    "NamedData",
    "SampleOptions",
    "dataset",
    "default_dataset",
    "is_made_up",
    "load",
    "load_test",
    "with_target",
]
