"""One prediction as a waterfall: each support vector's term, then b, and their sum f."""

import numpy as np
from PIL import Image, ImageOps

from svm_widgets.arrays import Floats
from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import number
from svm_widgets.viewdata.axes import span
from svm_widgets.viewdata.outlines import NO_PATH, boxes, segments
from svm_widgets.viewdata.points import class_name
from svm_widgets.viewdata.vote import Subject, Vote, image_side, ink
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import (
    AxisSpec,
    Chart,
    set_labels,
    set_paths,
    set_points,
    text_width,
)
from svm_widgets.widgets.toolkit.image import Bitmap, on_paper

# In pixels: the height of a line in a low slot and in a high one, and that of the axis and note.
LINE_HEIGHTS, IMAGE_HEIGHTS, AROUND = (19, 30), (24, 44), 56
MOST_LINES = 16
NUMBERS_FROM_WIDTH, LONGEST_PRODUCT = 560, "−0.000585 = −0.00594 × 0.000985"
IMAGE_PIXELS = 96
GREY = "#808890"  # It shows on either theme, which an image cannot follow.


class VotePanel(SideView):
    """It explains the pinned point, or else the probe of the data view."""

    name = "vote"
    title = "Vote"

    def build(self) -> None:
        self.chart = Chart()
        scales = self.chart.scales
        beside = {"x": self.chart.shares["x"], "y": scales["y"]}
        colors = [theme.POSITIVE, theme.NEGATIVE, theme.INK]
        self.bars = theme.line(
            scales, colors=colors, stroke_width=1, fill="inside", fill_colors=colors
        )
        self.links = theme.line(scales, theme.MUTED, stroke_width=1, opacities=[0.6])
        self.lit = theme.line(beside, theme.SELECTED, apply_clip=False)
        self.names = theme.text(beside, align="end", default_size=13)
        self.numbers = theme.text(beside, theme.MUTED, default_size=13, x_offset=8)
        self.bitmap = Bitmap(beside, apply_clip=False)
        self.chart.build(
            self.links, self.bars, self.bitmap.mark, self.lit, self.names, self.numbers
        )
        self.surface = self.listen(self.chart)
        self.assemble()

    def draw(self, scene: Scene) -> None:
        self.scene, frame, notation = scene, scene.current, scene.notation
        trace, self._pinned = frame.trace, self.pointer.pinned
        # The fitted model settles the lines and their order, so that they stand still during play.
        is_new = self.is_new("lines", trace, notation, self._pinned, scene.display, scene.plane)
        if is_new:
            self.subject, self.side = Subject.of(scene, self._pinned), image_side(scene.dataset)
            heights = IMAGE_HEIGHTS if self.side else LINE_HEIGHTS
            each = np.interp(self.size[1], (190, 450), heights)
            self._lines = int(np.clip((self.size[1] - AROUND) // each, 5, MOST_LINES)) - 1
            self.solved = Vote.of(trace[-1], notation, self.subject.x, self._lines)
            self._limits = span(self.solved.bars, 0.0, padding=0.04)
        self.vote = vote = (
            self.solved
            if frame.is_last
            else Vote.of(frame, notation, self.subject.x, self._lines, self.solved.rows)
        )
        # An unfinished model can need more room. The axis then grows, and never shrinks in play.
        limits = span(self.solved.bars, 0.0, padding=0.04) if frame.is_last else self._limits
        if vote.bars.min() < limits[0] or vote.bars.max() > limits[1]:
            limits = span(vote.bars, *limits, padding=0.1)
        self._limits = limits
        if self.is_new("axes", self.solved, vote.names, limits):
            self._lay_out(scene, vote)
        self._draw_bars(vote)
        where = "the probe" if self.subject.row is None else f"point {self.subject.row}"
        self.headline = f"Why f = {number(vote.f)} at {where}"

    def _lay_out(self, scene: Scene, vote: Vote) -> None:
        names, (width, height) = [*vote.names, "f"], self.size
        count = max(len(names), 5)
        tile = min((height - AROUND) / count, 2 * IMAGE_HEIGHTS[1]) if self.side else 0
        self._left = left = int(max(text_width(name, 13) for name in names) + tile + 16)
        x, y = AxisSpec(self._limits), AxisSpec((0.5 - count, 0.5), ticks={})
        right = int(text_width(LONGEST_PRODUCT, 13)) + 10 if width >= NUMBERS_FROM_WIDTH else 20
        self.chart.lay_out(self.arrange(self.chart), x, y, self._key(scene), left=left, right=right)
        lines = [(np.nan, -line) for line in range(len(vote.rows))]
        points = scene.frame.trace.rows.searchsorted(vote.rows)
        self.surface.set_targets(
            np.array(lines), radii=self.chart.plot_size[1] / count / 2, keys=points
        )
        theme.put(self.names, x_offset=-int(tile) - 10)
        set_labels(self.names, [(0.0, -line, name) for line, name in enumerate(names)])
        if self.is_new("images", self.solved, len(names)):
            self._draw_images(scene, vote, count, tile)

    def _key(self, scene: Scene) -> list[tuple[str, str]]:
        trace = scene.frame.trace
        if trace.variant.task == "classification":
            *negative, positive = (class_name(scene.dataset, label) for label in trace.classes)
            words = f"for {positive}", f"for {negative[0] if negative else 'the rest'}"
        else:
            words = "raises f", "lowers f"
        key = [(f"◀ {words[1]}", theme.NEGATIVE), (f"{words[0]} ▶", theme.POSITIVE)]
        if self.size[0] >= NUMBERS_FROM_WIDTH:
            key.append(("term = coefficient × kernel", theme.MUTED))
            key.append(("Click a point to see its vote", theme.MUTED))
        return key

    def _draw_images(self, scene: Scene, vote: Vote, count: int, tile: float) -> None:
        tiles: list[tuple[Floats, str] | None] = []
        if side := self.side:
            dataset = scene.dataset
            signs = np.where(self.solved.factors[:, 0] >= 0, theme.POSITIVE, theme.NEGATIVE)
            pairs = zip(dataset.X[vote.rows], signs, strict=True)
            tiles += [(ink(dataset, x, side), color) for x, color in pairs]
            tiles += [None] * (len(vote.names) - len(tiles))
            tiles += [(ink(dataset, self.subject.features, side), GREY)]
            tiles += [None] * (count - len(tiles))
        self.bitmap.show(_strip(tiles))
        x = (np.array([-tile, 0]) - 4) / self.chart.plot_size[0]
        theme.put(self.bitmap.mark, x=x, y=np.array([0.5 - count, 0.5]))

    def _draw_bars(self, vote: Vote) -> None:
        (starts, ends), y = vote.bars.T, -np.arange(len(vote.bars), dtype=float)
        kinds = np.append(np.sign(vote.terms), 2)  # Terms by their sign, and then f.
        parts = (kinds == kind for kind in (1, -1, 2))
        set_paths(self.bars, *(boxes(starts[k], ends[k], y[k] - 0.32, y[k] + 0.32) for k in parts))
        x, (bottom, top) = np.append(ends[:-1], 0.0), (self.chart.scales["y"].min, 0.5)
        set_points(self.links, segments(x, np.append(y[:-1], top), x, np.append(y[1:], bottom)))
        texts = [number(term) for term in (*vote.terms, vote.f)]
        texts[: len(vote.rows)] = map(self._product, range(len(vote.rows)))
        is_wide = self.size[0] >= NUMBERS_FROM_WIDTH
        set_labels(
            self.numbers, [(1.0, at, text) for at, text in zip(y, texts, strict=True) if is_wide]
        )

    def _product(self, line: int) -> str:
        (coefficient, kernel), term = self.vote.factors[line], self.vote.terms[line]
        if np.isnan(kernel):
            return "0"
        return f"{number(term)} = {number(coefficient)} × {number(kernel)}"

    def highlight(self, point: int | None) -> None:
        if self.scene is None:
            return
        if self.pointer.pinned != self._pinned:
            self.draw(self.scene)
            self.host.refresh()
        row = None if point is None else int(self.scene.frame.trace.rows[point])
        outline, words = NO_PATH, ""
        if row in self.vote.rows:
            line = self.vote.rows.index(row)
            outline = boxes((2 - self._left) / self.chart.plot_size[0], 1, -line - 0.5, 0.5 - line)
            words = f"Point {row} adds {self._product(line)}"
        elif row in self.vote.by_row:
            words = f"Point {row}, one of the others, adds {number(self.vote.by_row[row])}"
        elif row is not None:
            words = f"Point {row} has no vote"
        set_points(self.lit, outline)
        self.chart.say(words if self.pointer.hovered is not None else "", theme.SELECTED)


def _strip(tiles: list[tuple[Floats, str] | None]) -> Image.Image:
    """These (ink, colour) images from top to bottom, clear where there is no ink."""
    strip = Image.new("RGBA", (IMAGE_PIXELS, IMAGE_PIXELS * max(len(tiles), 1)))
    for line, tile in enumerate(tiles):
        if tile is not None:
            values, color = tile
            # Browsers blur an image that they enlarge, so it is enlarged here.
            mask = Image.fromarray((20 + 235 * values).astype(np.uint8))
            mask = ImageOps.expand(mask.resize([IMAGE_PIXELS - 8] * 2, Image.Resampling.NEAREST), 4)
            image = Image.new("RGB", mask.size, on_paper(color))
            image.putalpha(mask)
            strip.paste(image, (0, line * IMAGE_PIXELS))
    return strip
