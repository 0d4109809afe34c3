"""A small stand-in for a large experiment, for a view to show until its own solves are done."""

from svm_widgets.session import edits
from svm_widgets.session.experiment import Experiment
from svm_widgets.viewdata.axes import sample

LARGE, SAMPLE = 5000, 800
FIRST_LOOK = f"First look, at {SAMPLE} rows; solving all:"


def first_look(experiment: Experiment) -> Experiment | None:
    """The same model on a sample, half of it held out; None if that is needless or has no fit."""
    points = experiment.data.train
    if len(points.X) < LARGE:
        return None
    points = edits.keep(points, sample(len(points.X), SAMPLE))
    small = Experiment.run(points, experiment.settings.changed(split=0.5))
    return None if small.trace is None else small
