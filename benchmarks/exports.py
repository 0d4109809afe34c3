"""Time each kind of export of a default explorer: `python benchmarks/exports.py`."""

import sys
import tempfile
import time
from pathlib import Path

import svm_widgets as sw

STILL_SECONDS, ANIMATION_SECONDS, ANIMATION_MB = 1.5, 15, 5
FRAMES = 101


def main() -> int:
    explorer = sw.explore()
    # A solve of under 100 steps is played round again, so that the count of frames is the same.
    steps = [frame % len(explorer.trace) for frame in range(FRAMES)]
    print("| File | Frames | Seconds | MB | Target | Met |\n|---|---|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        # The first row also pays for importing Matplotlib.
        for suffix in (".png", ".svg", ".pdf", ".gif", ".html"):
            start = time.perf_counter()
            path = explorer.save(Path(folder) / f"solve{suffix}", steps=steps)
            seconds, megabytes = time.perf_counter() - start, path.stat().st_size / 1e6
            if suffix in (".gif", ".html"):
                frames, target = FRAMES, f"{ANIMATION_SECONDS} s, {ANIMATION_MB} MB"
                met = seconds < ANIMATION_SECONDS and megabytes < ANIMATION_MB
            else:
                frames, target, met = 1, f"{STILL_SECONDS} s", seconds < STILL_SECONDS
            missed |= not met
            verdict = "yes" if met else "NO"
            print(
                f"| {suffix} | {frames} | {seconds:.2f} | {megabytes:.2f} | {target} | {verdict} |"
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
