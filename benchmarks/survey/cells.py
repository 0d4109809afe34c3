"""Which cells the survey has, in the order in which they share a fit or an explorer."""

from itertools import product
from typing import NamedTuple

import svm_widgets as sw
from svm_widgets.export import SUFFIXES
from svm_widgets.kernels import KERNELS
from svm_widgets.session.display import LAYERS
from svm_widgets.widgets.panels import panel_class

SIZES = (50, 500, 5000, 50_000)
COLUMNS = 8
# These views solve many models, so they are timed until full, as the interface "fill".
FILLING = ("path", "search", "curve")
# Other forms of the same tables, each with its kernels and its most rows.
FORMS = {
    "many classes": (("rbf", "linear"), 50_000),
    "precomputed": (("rbf",), 5000),
    "one-hot": (("rbf", "linear"), 50_000),
    "hashed": (("rbf", "linear"), 5000),
}
STUDY_SOLVERS = ("qp", "gradient", "frank-wolfe", "sgd")
PLAIN_CALLS = (("fit", ""), ("predict", ""), ("predict_one", ""))


class Cell(NamedTuple):
    interface: str
    detail: str
    """The view, layer, solver or file type, if the interface has one."""
    variant: str
    kernel: str
    form: str
    """One of `FORMS`, or the word plain."""
    columns: int
    rows: int
    seed: int

    def __str__(self):
        name = f"{self.interface} {self.detail}".strip()
        form = "" if self.form == "plain" else f", {self.form}"
        return f"{name}, {self.variant}, {self.kernel}, {self.rows:,} × {self.columns}{form}"


def kernel_in_turn(variant, turn):
    """The kernels go round the variants, less those pairs that the estimators refuse."""
    is_uncapped = variant.loss.hard or variant.loss.power == 2
    # The origin lies inside standardised data, so no plane parts the two.
    needs_origin = variant.task == "novelty" and not variant.ignores_origin(False)
    refused = {"sigmoid": is_uncapped, "linear": needs_origin or not variant.parameters}
    kernels = [*KERNELS, *KERNELS][(list(sw.VARIANTS).index(variant.name) + turn) % len(KERNELS) :]
    return next(kernel for kernel in kernels if not refused.get(kernel))


def library_cells(variant, kernel, everything):
    yield from PLAIN_CALLS
    for interface, turn in (("trace", 2), ("path", 4), ("search", 4)):
        if everything or kernel == kernel_in_turn(variant, turn):
            yield interface, ""
    if everything or kernel == kernel_in_turn(variant, 4):
        yield from (("solver", solver) for solver in STUDY_SOLVERS)
    if variant.name in ("c-svc", "nu-svc") and kernel == "rbf":
        yield "probability", ""
    if kernel == "linear" and variant.estimator in ("SVC", "SVR") and not variant.loss.hard:
        yield "linear_model", ""


def explorer_cells(variant, rows, everything):
    yield from (("fit", ""), ("open", ""), ("seek", ""))
    for view in sw.VIEWS:
        if view not in FILLING and panel_class(view).applies(variant):
            yield from (("view", view), ("step", view))
    yield from (("layer", layer) for layer in (*LAYERS, "reference"))
    yield from (("export", suffix) for suffix in SUFFIXES)
    yield from (("page", ""), ("code", ""))
    yield from (("slider", ""), ("drag", ""))
    if everything or rows < SIZES[-1]:  # At that size the library's own cells stand for them.
        yield from (("fill", view) for view in FILLING if panel_class(view).applies(variant))
    if variant.name in ("c-svc", "epsilon-svr"):
        yield "table", ""


def explorer_columns(variant):
    """Every other variant gets as many columns as can be drawn, and the rest get a slice."""
    if list(sw.VARIANTS).index(variant.name) % 2:
        return COLUMNS
    return 1 if variant.task == "regression" else 2


def plan(seed, sizes=SIZES, everything=False):
    """The cells. With `everything`, the dearer interfaces too meet each variant and kernel."""
    cells = []
    for variant, kernel, rows in product(sw.VARIANTS.values(), KERNELS, sizes):
        groups = [(COLUMNS, library_cells(variant, kernel, everything))]
        if everything or kernel == kernel_in_turn(variant, 4):
            groups.append((explorer_columns(variant), explorer_cells(variant, rows, everything)))
        for columns, group in groups:
            cells += [
                Cell(*what, variant.name, kernel, "plain", columns, rows, seed) for what in group
            ]
    for form, (kernels, most_rows) in FORMS.items():
        variants = ("c-svc", "nu-svc" if form == "many classes" else "epsilon-svr")
        for variant, kernel, rows, what in product(variants, kernels, sizes, PLAIN_CALLS):
            if rows <= most_rows:
                cells.append(Cell(*what, variant, kernel, form, COLUMNS, rows, seed))
    return list(dict.fromkeys(cells))
