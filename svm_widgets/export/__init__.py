"""Pictures of bqplot figures that outlive the kernel: stills, GIFs and an offline player.

`capture` copies figures into plain values, a `Sheet` lays those out, and `save` or a `Still`
hands the sheet to the one translator. Matplotlib loads only when something is drawn.
"""

from svm_widgets.export.capture import capture
from svm_widgets.export.files import SUFFIXES, save
from svm_widgets.export.sheet import Block, Heading, Maths, Sheet, Table, View
from svm_widgets.export.still import Still

__all__ = [
    "SUFFIXES",
    "Block",
    "Heading",
    "Maths",
    "Sheet",
    "Still",
    "Table",
    "View",
    "capture",
    "save",
]
