"""Time every variant, kernel and interface on generated data, and rank the worst cells."""

import argparse
import cProfile
import csv
import os
import pstats

import pandas as pd
from tqdm import tqdm

import svm_widgets as sw
from benchmarks.survey import measuring
from benchmarks.survey.cells import FORMS, SIZES, Cell, plan
from benchmarks.survey.report import report
from benchmarks.survey.running import run
from svm_widgets.kernels import KERNELS

NUMBERS = ("seconds", "megabytes", "support", "steps", "peer_seconds", "peer_bound", "spent")
FIELDS = (*Cell._fields, "status", *NUMBERS, "peer", "note")


def arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.survey", description=__doc__)
    add = parser.add_argument
    add("--only", dest="interface", nargs="+", choices=measuring.INTERFACES)
    add("--detail", nargs="+", help="views, layers, solvers or file types")
    add("--variant", nargs="+", choices=sw.VARIANTS)
    add("--kernel", nargs="+", choices=KERNELS, help="with --variant, runs even unplanned cells")
    add("--form", nargs="+", choices=["plain", *FORMS])
    add("--rows", nargs="+", type=int)
    add("--seed", type=int, default=0, help="another seed gives other inputs")
    add("--limit", type=float, default=15, help="seconds for a call (default: %(default)s)")
    add("--no-peers", action="store_true")
    add("--worst", type=int, default=10, help="how many to list (default: %(default)s)")
    add("--out", default=os.devnull, metavar="FILE", help="write every cell to this CSV")
    add("--read", nargs="+", metavar="FILE", help="rank saved cells; a later file's replace others")
    add("--profile", action="store_true", help="profile the cells in this process, with no limit")
    return parser


def is_wanted(cell, options):
    chosen = {
        key: vars(options)[key]
        for key in ("interface", "detail", "variant", "kernel", "form", "rows")
    }
    return all(values is None or getattr(cell, key) in values for key, values in chosen.items())


def profile(cells):
    """With no event loop an explorer solves on this thread, where the profiler sees it."""
    measuring.warm_up()
    for cell in cells:
        measuring.prepare(cell)
        with cProfile.Profile() as profiler:
            found = measuring.measure(cell)
        print(f"\n{cell}: {found}")
        pstats.Stats(profiler).strip_dirs().sort_stats("cumulative").print_stats(35)


def measured(cells, options):
    """Each row is written as it comes, so that a run cut short keeps what it has."""
    with open(options.out, "w", newline="", encoding="utf-8", buffering=1) as file:
        writer = csv.DictWriter(file, FIELDS)
        writer.writeheader()
        rows = run(cells, options.limit, not options.no_peers)
        for found in tqdm(rows, total=len(cells), unit="cell", disable=None):
            writer.writerow(found)
            yield found


def main():
    parser = arguments()
    options = parser.parse_args()
    if options.read:
        table = pd.concat(map(pd.read_csv, options.read), ignore_index=True)
        table = table.drop_duplicates(Cell._fields[:-1], keep="last")
        table = table.loc[[is_wanted(cell, options) for cell in table.itertuples()]]
    else:
        everything = bool(options.variant and options.kernel)
        cells = plan(options.seed, sorted(options.rows or SIZES), everything)
        cells = [cell for cell in cells if is_wanted(cell, options)]
        if not cells:
            parser.error("no planned cell matches; name both --variant and --kernel to run any")
        if options.profile:
            return profile(cells)
        table = pd.DataFrame(measured(cells, options), columns=FIELDS)
    table = table.astype(dict.fromkeys(NUMBERS, float) | dict.fromkeys(("detail", "note"), object))
    report(table.fillna({"detail": "", "note": ""}), options.worst)


if __name__ == "__main__":
    main()
