"""Time each kind of export of a default explorer: `python benchmarks/exports.py`."""

import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

import svm_widgets as sw

FRAMES = 101


def main() -> int:
    explorer = sw.explore()
    # A solve of under 100 steps is played round again, so that the count of frames is the same.
    solve = {"steps": [frame % len(explorer.trace) for frame in range(FRAMES)]}
    # Name, suffix, options, and the most seconds and MB. The first also imports Matplotlib.
    exports = [(kind, kind, {}, 1.5, 5) for kind in (".png", ".svg", ".pdf")]
    exports += [
        (f".gif, {FRAMES} steps", ".gif", solve, 15, 5),
        (f".html, {FRAMES} steps", ".html", solve, 15, 1),
        (".html, sliders, 15 × 15 fits", ".html", {"sliders": ["C", "gamma"]}, 30, 3),
    ]
    print("| File | Seconds | MB | Target | Met |\n|---|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for name, suffix, options, most_seconds, most_megabytes in exports:
            start = time.perf_counter()
            with redirect_stdout(sys.stderr):  # The progress bar would break up the table.
                path = explorer.save(Path(folder) / f"solve{suffix}", **options)
            seconds, megabytes = time.perf_counter() - start, path.stat().st_size / 1e6
            met = seconds < most_seconds and megabytes < most_megabytes
            missed |= not met
            target, verdict = f"{most_seconds} s, {most_megabytes} MB", "yes" if met else "NO"
            print(f"| {name} | {seconds:.2f} | {megabytes:.2f} | {target} | {verdict} |")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
