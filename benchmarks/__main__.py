"""Times the estimators, paths and searches against their peers, and prints Markdown tables."""

import argparse
import os
import platform
import warnings
from functools import partial
from pathlib import Path

AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+64bit,+avx,+avx2,+bmi,+bmi2,+cmov,+cx16,+f16c,+fma,+lzcnt,+movbe,"
    "+popcnt,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help="such as large or search; default all")
    parser.add_argument("--data", type=Path, help="folder of public data sets; default generated")
    parser.add_argument("--release", help="folder or git revision, for the section 'release'")
    parser.add_argument("--avx2", action="store_true", help="compile for AVX2, as on most laptops")
    options = parser.parse_args()
    if options.avx2:
        os.environ.update(AVX2)

    # Numba reads its processor when it is first imported.
    from threadpoolctl import threadpool_info

    from benchmarks import estimators, peers, release, tuning
    from benchmarks.timing import PEERS
    from svm_widgets.compiled.threads import usable_cores

    sections = estimators.SECTIONS | peers.SECTIONS | tuning.SECTIONS | {"crowded": release.crowded}
    if options.release:
        sections["release"] = partial(release.against_release, options.release)
    for name in set(options.sections) - set(sections):
        cure = "add --release" if name == "release" else f"choose from {', '.join(sections)}"
        parser.error(f"cannot run the section {name!r}; {cure}")
    warnings.filterwarnings("ignore", category=FutureWarning)
    warnings.filterwarnings("ignore", "Liblinear failed to converge")
    blas = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    build = os.environ.get("NUMBA_CPU_NAME", "this processor")
    print(f"{usable_cores()} {platform.machine()} cores; BLAS kernels: {', '.join(blas)}")
    print(f"Compiled for {build}. Peers: {', '.join(PEERS)}.")
    print(f"Data: {'public' if options.data else 'generated'}.")
    for name in options.sections or sections:
        sections[name](options.data)


if __name__ == "__main__":
    main()
