"""Times the estimators, paths and searches against their peers, and prints Markdown tables."""

from benchmarks import estimators, peers, tuning
from benchmarks.timing import main

if __name__ == "__main__":
    main(estimators.SECTIONS | peers.SECTIONS | tuning.SECTIONS, __doc__)
