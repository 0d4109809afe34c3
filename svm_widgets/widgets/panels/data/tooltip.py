"""What a point is in the user's own data. Its numbers in the fit are in the status line."""

from collections.abc import Sequence
from html import escape
from numbers import Real

from svm_widgets.datasets import Dataset
from svm_widgets.datasets.encoding import table_row
from svm_widgets.session.class_problems import label_text
from svm_widgets.traces.notation import number
from svm_widgets.viewdata.points import row_name

MOST_FEATURES = 7


def tooltip(dataset: Dataset, row: int, first: Sequence[str]) -> str:
    """HTML with the point's target and features, those in `first` ahead of the rest."""
    cells = table_row(dataset, row) or dict(zip(dataset.feature_names, dataset.X[row], strict=True))
    names = sorted(cells, key=lambda name: name not in first)
    lines = [(name, _text(cells[name])) for name in names[:MOST_FEATURES]]
    if len(names) > MOST_FEATURES:
        lines.append((f"and {len(names) - MOST_FEATURES:,} more", ""))
    if dataset.y is not None:
        text = _text if dataset.classes is None else label_text
        lines.insert(0, (str(dataset.target_name), text(dataset.y[row])))
    rows = "".join(f"<tr><td>{escape(k)}</td><td>{escape(v)}</td></tr>" for k, v in lines)
    return f"<b>{escape(row_name(dataset, row))}</b><table>{rows}</table>"


def _text(cell: object) -> str:
    if isinstance(cell, Real) and not isinstance(cell, bool):
        return number(float(cell), 6)
    return "missing" if cell is None else str(cell)
