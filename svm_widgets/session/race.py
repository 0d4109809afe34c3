"""The clock of a comparison between solvers. It gives each the same work, not the same steps."""

from collections.abc import Sequence

import numpy as np

from svm_widgets.session.settings import Settings
from svm_widgets.traces.trace import Trace


def is_race(models: Sequence[Settings]) -> bool:
    return len({model.solver for model in models}) > 1


class RaceClock:
    """Tick 0 is the cold start, and there is one more whenever some solver completes a step."""

    def __init__(self, traces: Sequence[Trace | None]) -> None:
        self.traces = list(traces)
        ends = [trace.work[1:] for trace in traces if trace is not None]
        self.work = np.append(0.0, np.unique(np.concatenate([[], *ends])))
        """The multiplications that each solver has been given by each tick."""

    def step(self, trace: Trace, tick: int) -> int:
        """The last step that `trace` has completed by then."""
        return int(trace.work.searchsorted(self.work[tick], "right")) - 1 if tick else 0

    def tick(self, trace: Trace, step: int) -> int:
        return 1 + int(self.work[1:].searchsorted(trace.work[step])) if step else 0
