"""The user's own line, with its street or tube, its slack, and two handles to move it by."""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.errors import count
from svm_widgets.traces.notation import number
from svm_widgets.viewdata import data, outlines
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.guess import ROUNDING, Guess
from svm_widgets.widgets.panels.data.layer import Depth, Layer
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import set_paths, set_points

# Where the handles of the first guess are, as shares of the data's window from its middle.
FIRST_HANDLES = {
    "classification": np.array([[-0.1, 0.25], [0.1, -0.25]]),
    "regression": np.array([[-0.25, 0.0], [0.25, 0.0]]),
}


class GuessLine(Layer):
    name = "guess"
    guess: Guess | None = None

    def build(self) -> None:
        scales, color = self.scales, theme.CHECK
        self.street = self.add(Depth.AREAS, theme.area(scales, color, 0.16))
        self.slack = self.add(
            Depth.LINES, theme.line(scales, color, stroke_width=1, opacities=[0.5])
        )
        self.line = self.add(Depth.LINES, theme.line(scales, color, stroke_width=3))
        knobs = theme.dots(scales, theme.PAPER, 240, stroke=color, stroke_width=3)
        self.knobs = self.add(Depth.HANDLES, knobs)
        self._dragged: tuple[object, Floats] = (None, self.handles)

    def draw(self, canvas: Canvas) -> None:
        given, trace = canvas.setup.display.guess, canvas.frame.trace
        if not self.is_new(given, trace, canvas.plane, canvas.setup.notation):
            return
        if given is None:
            plane = canvas.setup.plane
            places = plane.middle + FIRST_HANDLES[trace.variant.task] * plane.size
            guess = Guess.through(trace, canvas.space, places)
        else:
            guess = Guess(trace, np.array(given[0]), given[1])
        assert guess is not None
        self.guess = guess
        draw = self._draw_tube if canvas.plane.shows_target else self._draw_street
        self.handles = draw(canvas, guess, canvas.is_drawn & (guess.slack > ROUNDING))
        if self._dragged[0] == (given, canvas.plane):
            self.handles = self._dragged[1]
        set_points(self.knobs, self.handles)
        self.remarks = [(sentence, theme.CHECK) for sentence in _verdict(canvas, guess)]

    def _draw_street(self, canvas: Canvas, guess: Guess, has_slack: np.ndarray) -> Floats:
        """Returns places for the handles."""
        space, w, spots = canvas.space, guess.w, canvas.spots[has_slack]
        line, upper, lower = (space.line(w, guess.b - level) for level in (0, 1, -1))
        misses = (guess.trace.y - guess.f)[has_slack]
        feet = spots + np.outer(misses, space.shift(w / (w @ w or 1.0)))
        self._show(line, np.concatenate([upper, lower[::-1]]), spots, feet)
        return space.along(line, 0.3, 0.7)

    def _draw_tube(self, canvas: Canvas, guess: Guess, has_slack: np.ndarray) -> Floats:
        plane, spots = canvas.plane, canvas.spots[has_slack]
        tube = data.tube(plane, canvas.inputs @ guess.w + guess.b, guess.edge)
        f = guess.f[has_slack]
        feet = np.column_stack([spots[:, 0], f + np.sign(spots[:, 1] - f) * guess.edge])
        self._show(tube.boundary, outlines.join(tube.street), spots, feet)
        middle = len(tube.boundary) // 2
        return plane.clip(tube.boundary[[middle // 2, 3 * middle // 2]])

    def _show(self, line: Floats, street: Floats, spots: Floats, feet: Floats) -> None:
        set_paths(self.line, line)
        set_paths(self.street, street)
        set_paths(self.slack, outlines.segments(*spots.T, *feet.T))

    def drag(self, canvas: Canvas, handle: int, place: tuple[float, float]) -> None:
        places, trace = self.handles.copy(), canvas.frame.trace
        places[handle] = place
        guess = Guess.through(trace, canvas.space, places[[handle, 1 - handle]])
        if guess is not None:
            given = (tuple(guess.w.tolist()), float(guess.b))
            if guess.has_intercept:
                self._dragged = ((given, canvas.plane), places)
            self.view.host.update(guess=given)


def _verdict(canvas: Canvas, guess: Guess) -> list[str]:
    solved = canvas.solved
    unit = canvas.setup.notation.units(solved).objective
    yours, best = number(unit * guess.objective, 4), number(unit * solved.primal_objective, 4)
    sentences = [f"━ Your objective is {yours}; the best is {best}"]
    if guess.b and not guess.has_intercept:
        sentences.append("This model has no intercept, so b must be 0")
    elif solved.variant.task == "regression":
        sentences.append(f"{count(int((guess.slack > ROUNDING).sum()), 'point')} with slack")
    elif guess.objective == np.inf:
        crossing = count(int((guess.slack > ROUNDING).sum()), "point")
        sentences.append(f"{crossing} in your street or past it")
    elif solved.margin_width is not None:
        yours, best = number(guess.width), number(solved.margin_width)
        rival = "the best one" if guess.allows_slack else "the widest"
        sentences.append(f"Your street is {yours} wide; {rival} is {best}")
    return sentences
