"""The survey's Markdown tables."""

import re
from itertools import islice

import pandas as pd

from benchmarks.survey import ranking
from benchmarks.survey.cells import COLUMNS, Cell
from benchmarks.timing import geometric_mean, heading, milliseconds, row


def name(cell):
    return str(Cell(*(cell[field] for field in Cell._fields)))


def figure(value, form=",.0f"):
    return "" if pd.isna(value) else format(value, form)


def own_time(cell):
    if pd.isna(cell.seconds):
        return cell.status
    mark = {"time-out": "> {}", "warned": "{}*"}.get(cell.status, "{}")
    return mark.format(milliseconds(cell.seconds))


def with_lead(cell):
    """Our time, and in brackets how many times as long the faster peer takes."""
    if pd.notna(cell.peer_seconds):
        sign = "< " * (cell.status == "time-out")
        return f"{own_time(cell)} ({sign}{cell.peer_seconds / cell.seconds:.1f})"
    if pd.notna(cell.peer_bound) and cell.status != "time-out":
        return f"{own_time(cell)} (> {cell.peer_bound / cell.seconds:.1f})"
    return own_time(cell)


def spread(cells):
    timed = cells.dropna(subset="seconds")
    if len(timed) < 2:
        return with_lead((timed if len(timed) else cells).iloc[0])
    slowest = timed.loc[timed.seconds.idxmax()]
    return f"{milliseconds(timed.seconds.median())} / {own_time(slowest)}"


def lead(cells):
    leads = (cells.peer_seconds / cells.seconds)[cells.status.isin(ranking.TIMED)].dropna()
    return f"{geometric_mean(leads):.1f} / {leads.min():.1f} ({len(leads)})" if len(leads) else ""


def by_size(title, cells, keys, text):
    """A row for each value of `keys` and a column for each size, with `text` of those cells."""
    if cells.empty:
        return
    sizes = sorted(set(cells.rows))
    heading(title, "Rows", *(f"{rows:,}" for rows in sizes))
    for key, group in cells.groupby(keys, sort=False):
        parts = (group[group.rows == rows] for rows in sizes)
        row(" ".join(key).strip(), *(text(part) if len(part) else "" for part in parts))


def outcomes(cells):
    odd = cells[~cells.status.isin(["ok", "skipped"])]
    heading("Warnings, refusals, time-outs and errors", "Outcome", "Cells", "Where", "Says")
    gist = odd.note.map(lambda note: re.sub(r"[-+]?\d[\d.,e+-]*", "#", note)[:60])
    for (status, _), group in odd.groupby([odd.status, gist]):
        where = (", ".join(group[key].unique()) for key in ("interface", "variant", "kernel"))
        says = " ".join(group.note.iloc[0].replace("|", "/").split())[:120]
        row(status, len(group), "; ".join(where), says)


def company(group):
    """The other cells of a group."""
    rest = group.iloc[1:]
    varying = (key for key in ("variant", "kernel") if group[key].nunique() > 1)
    names = "; ".join(", ".join(rest[key].unique()) for key in varying)
    return f"{len(rest)}: {names or 'other sizes'}" if len(rest) else ""


def worst(cells, count):
    heading(f"The {count} worst", "Cell", "ms", "Against", "Expected, ms", "Ratio", "More like it")
    for group in islice(ranking.by_cause(ranking.judged(cells)), count):
        cell = group.iloc[0]
        has_peer = pd.notna(cell.peer_seconds)
        against = f"{cell.peer}'s time ÷ {ranking.LEAD}" if has_peer else "neighbours"
        expected = "" if pd.isna(cell.expected) else milliseconds(cell.expected)
        row(name(cell), own_time(cell), against, expected, f"{cell.ratio:.1f}", company(group))


def slower_than_peers(cells):
    """However short the call: a millisecond counts where it is made for each row."""
    heading("Slower than a peer", "Cell", "ms", "Peer", "Its ms", "Times as long")
    cells = cells.assign(ratio=cells.seconds / cells.peer_seconds)
    for _, cell in cells[cells.ratio > 1].sort_values("ratio", ascending=False).iterrows():
        row(
            name(cell),
            own_time(cell),
            cell.peer,
            milliseconds(cell.peer_seconds),
            f"{cell.ratio:.1f}",
        )


def factors(steps):
    grew = steps.time_factor
    return f"{grew.median():.1f} / {grew.max():.0f} ({steps.need.median():.0f})"


def growth(cells):
    steps = ranking.growth(cells)
    by_size(
        "Growth in time from the size before: median / most (median need)",
        steps,
        ["interface"],
        factors,
    )
    columns = ("ms", "Time grew", "Need grew", "MB before", "MB", "Too much")
    heading("Series that grow faster than the job needs", "Cell", *columns)
    flagged = steps[steps.is_slow | steps.is_large].sort_values("ratio", ascending=False)
    for _, cell in flagged.iterrows():
        fault = " and ".join(["time"] * cell.is_slow + ["memory"] * cell.is_large)
        numbers = map(figure, cell[["time_factor", "need", "megabytes_before", "megabytes"]])
        row(name(cell), own_time(cell), *numbers, fault)


def report(cells, count):
    counts = ", ".join(f"{n:,} {status}" for status, n in cells.status.value_counts().items())
    print(f"{len(cells):,} cells in {cells.spent.sum() / 60:.1f} minutes: {counts}.")
    print("A star marks a warning. Brackets hold the faster peer's time over ours.")
    by_size("Time, ms: median / slowest", cells, ["interface", "detail"], spread)
    fits = cells[(cells.interface == "fit") & (cells["columns"] == COLUMNS)]
    by_size("Each fit, ms", fits, ["variant", "kernel", "form"], spread)
    by_size(
        "The faster peer's time over ours: geometric mean / least (cells where one finished)",
        cells.dropna(subset="peer_seconds"),
        ["interface"],
        lead,
    )
    by_size(
        "Peak memory above that in use before, MB: median / most",
        cells.dropna(subset="megabytes"),
        ["interface"],
        lambda part: f"{part.megabytes.median():,.0f} / {part.megabytes.max():,.0f}",
    )
    slower_than_peers(cells)
    outcomes(cells)
    worst(cells, count)
    growth(cells)
