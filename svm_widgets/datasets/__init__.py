"""Named data sets, and the user's arrays and tables, as one checked `Dataset`."""

from svm_widgets.datasets.catalogue import DATASETS, NamedData, dataset, default_dataset
from svm_widgets.datasets.held_out import load_test
from svm_widgets.datasets.loading import load
from svm_widgets.datasets.record import TASKS, Dataset

__all__ = [
    "DATASETS",
    "TASKS",
    "Dataset",
    "NamedData",
    "dataset",
    "default_dataset",
    "load",
    "load_test",
]
