"""Ways into an explorer's private parts, and views without an explorer."""

from svm_widgets.session.display import Display
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.plane import Plane
from svm_widgets.session.scene import Scene
from svm_widgets.session.settings import Settings
from svm_widgets.widgets.toolkit.pointer import Pointer


def session(explorer):
    return explorer._controller.session


def dashboard(explorer):
    return explorer._lifetime.dashboard


def control(explorer, name):
    """A control's widget, wherever it is. More is left open."""
    bar = dashboard(explorer).bar
    bar.more.widget.value = True
    explorer._controller.settled()
    return bar.inputs[name].widget


def words(explorer, model=0):
    """The figures beside the caption, and the notes, as the HTML that is on screen."""
    shown = dashboard(explorer)
    shown.notes.complete()
    notes = [note.advice.text for note in shown.notes.shown]
    return " ".join([shown.displays[model].figures.value, *notes])


class LoneHost:
    """The host of a view with no explorer: actions run at once, and settings are only noted."""

    is_live = False

    def __init__(self):
        self.pointer, self.asked = Pointer(), {}

    def post(self, action, *args, key=None):
        action(*args)

    def update(self, **settings):
        self.asked |= settings

    def wait(self):
        pass

    def refresh(self):
        pass


def scene_of(trace, dataset, step=-1, phase=None, **display):
    experiment = Experiment(dataset, Settings(variant=trace.variant.name), trace)
    return Scene(experiment, Plane.around(dataset), Display(**display), trace[step], phase)
