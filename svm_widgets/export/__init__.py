"""Pictures of bqplot figures that outlive the kernel: files, Matplotlib axes and offline pages.

`capture` copies figures into plain values, and a `Sheet` lays those out. One translator, in
`marks.py` and `axes.py`, draws them for every form. Matplotlib loads only when something is drawn.
"""

from svm_widgets.export.capture import capture
from svm_widgets.export.files import SUFFIXES
from svm_widgets.export.sheet import Block, Heading, Maths, Picture, Sheet, TextTable
from svm_widgets.export.still import Still

__all__ = [
    "SUFFIXES",
    "Block",
    "Heading",
    "Maths",
    "Picture",
    "Sheet",
    "Still",
    "TextTable",
    "capture",
]
