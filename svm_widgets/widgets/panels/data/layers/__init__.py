"""The layers of the data view, in the order of the key and, at equal depth, from back to front."""

from svm_widgets.widgets.panels.data.layer import Layer
from svm_widgets.widgets.panels.data.layers.class_map import ClassMap, ClassNames
from svm_widgets.widgets.panels.data.layers.fit import Boundary, Check, Margins, Regions
from svm_widgets.widgets.panels.data.layers.guess import GuessLine
from svm_widgets.widgets.panels.data.layers.hulls import Hulls
from svm_widgets.widgets.panels.data.layers.normal import Normal
from svm_widgets.widgets.panels.data.layers.numbers import Numbers
from svm_widgets.widgets.panels.data.layers.points import Points
from svm_widgets.widgets.panels.data.layers.probability import Probability
from svm_widgets.widgets.panels.data.layers.probe import Probe
from svm_widgets.widgets.panels.data.layers.references import References
from svm_widgets.widgets.panels.data.layers.selection import Selection
from svm_widgets.widgets.panels.data.layers.slack import Slack
from svm_widgets.widgets.panels.data.layers.support import Support

LAYER_CLASSES: tuple[type[Layer], ...] = (
    *(Points, Support, Regions, ClassMap, Probability, Hulls, Margins, Slack, Boundary, Check),
    *(References, GuessLine, Normal, ClassNames, Numbers, Selection, Probe),
)
