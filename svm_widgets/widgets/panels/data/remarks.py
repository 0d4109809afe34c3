"""The layers' findings, above the plot, and in its lower corner what the picture leaves out."""

from svm_widgets.session.preparation import is_defined
from svm_widgets.viewdata.canvas import Canvas
from svm_widgets.viewdata.margin import unmet_need
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import Chart, Entries, set_labels, wrapped

# In pixels.
INSET, LEADING, SMALL = 6, 4, 12


class Remarks:
    """Entries in the muted colour are asides, and the others findings."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.findings = theme.text(chart.shares)
        self.asides = theme.text(chart.shares, theme.MUTED, default_size=SMALL, x_offset=INSET)
        self.text = ""
        self.height = 0
        """The pixels that the findings take up."""
        self._drawn: object = None

    def draw(self, canvas: Canvas, of_layers: Entries) -> None:
        entries, left = [*_caveats(canvas), *of_layers], self.chart.figure.fig_margin["left"]
        if self._drawn == (drawn := (entries, canvas.plot_size, left)):
            return
        self._drawn, self.text = drawn, "\n".join(text for text, _ in entries)
        size, (width, height) = SMALL if canvas.is_compact else theme.FONT_SIZE, canvas.plot_size
        findings = [entry for entry in entries if entry[1] != theme.MUTED]
        lines = _wrapped(findings, canvas.size[0], size)[::-1]
        self.height = (size + LEADING) * len(lines)
        step = (size + LEADING) / height
        set_labels(
            self.findings, [(0, 1 + (k + 0.8) * step, text) for k, (text, _) in enumerate(lines)]
        )
        colors = [color for _, color in lines] or [theme.INK]
        theme.put(self.findings, colors=colors, default_size=size, x_offset=2 - left)

        asides = " · ".join(text for text, color in entries if color == theme.MUTED)
        lines, step = _wrapped([(asides, theme.MUTED)], width, SMALL)[::-1], (SMALL + 3) / height
        set_labels(self.asides, [(0, (k + 0.7) * step, text) for k, (text, _) in enumerate(lines)])


def _wrapped(entries: Entries, width: float, size: float) -> list[tuple[str, str]]:
    return [(line, color) for text, color in entries for line in wrapped(text, width - INSET, size)]


def _caveats(canvas: Canvas) -> Entries:
    plane, setup = canvas.plane, canvas.setup
    needs = {name: unmet_need(name, setup) for name in sorted(canvas.layers)}
    found = [(f"Layer “{name}” needs {need}.", theme.INK) for name, need in needs.items() if need]
    if canvas.has_fit and plane.is_slice:
        within = f" of f in {len(plane.projection.origin):,} dimensions"
        found.append(("A slice" if canvas.is_compact else f"A slice{within}", theme.MUTED))
    if canvas.has_fit and not plane.is_exact and not is_defined(canvas.points.data, plane):
        found.append(("Outside the data's range, f is as at its edge", theme.MUTED))
    return found
