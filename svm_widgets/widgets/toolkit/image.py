"""A mark that shows a PNG."""

from io import BytesIO
from typing import Any

import bqplot as bq
import ipywidgets as widgets
from PIL import Image, ImageColor

from svm_widgets.widgets.toolkit import theme


def on_paper(color: str) -> tuple[int, ...]:
    """The red, green and blue of one of `theme`'s colours; an image cannot follow the theme."""
    return ImageColor.getrgb(color.rpartition(" ")[2].rstrip(")"))


def _png(image: Image.Image) -> bytes:
    image.save(buffer := BytesIO(), "png", compress_level=1)
    return buffer.getvalue()


class Bitmap:
    def __init__(self, scales: theme.Scales, **traits: Any) -> None:
        # The mark repaints only when it is given another widget, so two take turns.
        clear = _png(Image.new("RGBA", (1, 1)))
        self._turns = [widgets.Image(value=clear, format="png") for _ in range(2)]
        self.mark = bq.Image(scales=scales, image=self._turns[0], **traits)

    def show(self, image: Image.Image) -> None:
        if (png := _png(image)) != self.mark.image.value:
            self._turns.reverse()
            self._turns[0].value = png
            self.mark.image = self._turns[0]
