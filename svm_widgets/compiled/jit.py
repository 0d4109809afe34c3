"""How this package calls Numba."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numba.extending

_PACKAGE = Path(__file__).parent.parent
_SOURCES = (
    path.read_bytes()
    for folder in ("compiled", "kernels", "dual", "solvers")
    for path in sorted((_PACKAGE / folder).rglob("*.py"))
)
# Numba notices a change to a function's own file only, and would go on running the old code of a
# callee in another. So the name of each cache file carries a digest of all compiled sources.
DIGEST = hashlib.sha256(b"".join(_SOURCES)).hexdigest()[:10]

# Compiled code allocates nothing, so it needs no counts of references to its arrays. Numba keeps
# those with atomic instructions, which would take a sixth of an SMO step and make threads collide.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def jit(function: Callable[..., Any], nogil: bool = True) -> Any:
    """Compile on first call, release the GIL, and keep the result on disk where that is possible.

    Compiled functions fill arrays in place and return a scalar at most: Ctrl-C turns into a
    SystemError when it interrupts a call that returns arrays.
    """
    function.__qualname__ += f"_{DIGEST}"
    try:
        return numba.njit(cache=True, nogil=nogil, **_OPTIONS)(function)
    except RuntimeError:  # No folder is writable.
        return numba.njit(nogil=nogil, **_OPTIONS)(function)


def jit_brief(function: Callable[..., Any]) -> Any:
    """`jit` for one pass over the points, which is over before another thread could wake."""
    return jit(function, nogil=False)


def inlined(function: Callable[..., Any], **options: Any) -> Any:
    """A part of other compiled functions. Called from Python, it runs as it is written."""
    return numba.extending.register_jitable(forceinline=True, **_OPTIONS, **options)(function)


def reordered(function: Callable[..., Any]) -> Any:
    """`inlined`, for a plain sum that the compiler may take in any order, and so vectorise."""
    return inlined(function, fastmath={"reassoc", "contract"})


def intrinsic(definition: Callable[..., Any]) -> Any:
    """Numba's decorator, whose stubs do not drop the typing context from the arguments."""
    return numba.extending.intrinsic(definition)


def is_ready(function: Any) -> bool:
    """Whether a function from `jit` is in memory or on disk, so that calling it is quick."""
    folder = function.stats.cache_path
    pattern = f"*.{function.py_func.__qualname__}-*.nbi"
    return bool(function.signatures) or (folder is not None and any(Path(folder).glob(pattern)))
