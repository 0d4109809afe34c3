"""From a table of timed cells to the worst of them, and to the series that grow too fast."""

import numpy as np
import pandas as pd

MODEL = ["variant", "kernel", "form", "columns", "rows"]
SERIES = ["interface", "detail", "variant", "kernel", "form", "columns"]
TIMED = ("ok", "warned")
# These include one solve, which is the fit's to answer for.
ONE_SOLVE = ("trace", "open", "slider", "drag")
SOLVING = ("fit", "path", "search", "fill", "solver", "probability", "table", "page", *ONE_SOLVE)

LEAD = 3  # We aim to be this many times as fast as a peer, so a tie with one counts as 3.
SLACK = 1.5  # A ratio under this is noise.
FELT_SECONDS = 0.05
FELT_MEGABYTES = 100


def with_fits(cells):
    """Each cell with the time and the support vectors of its model's plain fit, where known."""
    fits = cells[(cells.interface == "fit") & cells.status.isin(TIMED)]
    fits = fits[[*MODEL, "seconds", "support"]].rename(columns={"seconds": "fit_seconds"})
    return cells.drop(columns="support").merge(fits, on=MODEL, how="left")


def judged(cells):
    """The cells that are slower than `expected` by enough to feel, the highest `ratio` first."""
    cells = with_fits(cells)
    solve = cells.fit_seconds.where(cells.interface.isin(ONE_SOLVE)).fillna(0)
    # One view is like another, but a GIF is not like an SVG, nor a search like a path.
    kind = cells.detail.where(cells.interface.isin(["export", "fill", "solver"]), "")
    beyond_solve = (cells.seconds - solve).clip(lower=0)
    usual = solve + beyond_solve.groupby([cells.interface, kind, cells.rows]).transform("median")
    cells["expected"] = (cells.peer_seconds / LEAD).fillna(usual)
    cells["ratio"] = (cells.seconds / cells.expected).mask(cells.status == "error", np.inf)
    is_felt = (cells.ratio > SLACK) & (cells.seconds - cells.expected > FELT_SECONDS)
    return cells[is_felt | (cells.status == "error")].sort_values("ratio", ascending=False)


def by_cause(cells):
    """Ranked cells in groups, each led by its worst: those that seem to be slow for its reason.

    They have its interface and its view or file type. Where there is none, they have its variant
    or its kernel, whichever is to blame for more.
    """
    while len(cells):
        worst = cells.iloc[0]
        alike = cells[cells.interface == worst.interface]
        suspects = ["detail"] if worst.detail else ["variant", "kernel"]
        groups = (alike[alike[name] == worst[name]] for name in suspects)
        group = max(groups, key=lambda group: np.log(group.ratio.clip(upper=1e6)).sum())
        yield group
        cells = cells.drop(group.index)


def growth(cells):
    """Each cell beside the next smaller of its series: the factors of time, need and memory.

    A solve needs rows × support vectors, a prediction support vectors, and all else rows. Memory
    may grow with the rows. Where no fit has told the support vectors, all rows count as such.
    """
    cells = with_fits(cells).dropna(subset="seconds").sort_values("rows")
    size = cells[["seconds", "megabytes", "rows", "support"]]
    before = size.groupby([cells[name] for name in SERIES]).shift()
    factor = size / before
    support = factor.support.fillna(factor.rows)
    need = factor.rows.mask(cells.interface.isin(SOLVING), factor.rows * support)
    need = need.mask(cells.interface.str.startswith("predict"), support)
    allowed = before.megabytes.clip(lower=1) * factor.rows
    return pd.DataFrame(
        {
            **cells,
            "time_factor": factor.seconds,
            "need": need,
            "ratio": factor.seconds / need,
            "megabytes_before": before.megabytes,
            "is_slow": (factor.seconds > SLACK * need)
            & (cells.seconds - need * before.seconds > FELT_SECONDS),
            "is_large": (cells.megabytes > SLACK * allowed) & (cells.megabytes > FELT_MEGABYTES),
        }
    ).dropna(subset="time_factor")
