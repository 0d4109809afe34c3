"""Train, animate and inspect support vector machines in Jupyter."""

from importlib import import_module
from typing import Any

# Each name loads on first use, so that fitting an estimator imports no widget library.
_HOMES = {
    "estimators": [
        *("SVC", "NuSVC", "LSSVC", "LinearSVC"),
        *("SVR", "NuSVR", "LSSVR", "LinearSVR", "QuantileSVR"),
        *("OneClassSVM", "SVDD"),
    ],
    "errors": ["Unsolvable"],
    "variants": ["VARIANTS"],
    "dual": ["Iterate"],
    "datasets": ["DATASETS", "dataset"],
    "traces.trace": ["Trace", "trace"],
    "traces.frame": ["Frame"],
    "tuning.paths": ["Path", "path"],
    "tuning.searches": ["Search", "search"],
    "widgets": ["VIEWS", "Explorer", "View", "compare", "explore"],
    "exercises": ["Exercise"],
    "extension": ["load_ipython_extension"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
