"""Ways in that need no Python: the `%svm` magic, the `svm-widgets` command and launcher tiles."""

from typing import Any


def load_ipython_extension(shell: Any) -> None:
    """Add `%svm`. IPython calls this on `%load_ext svm_widgets`."""
    # The Jupyter server imports this package too, and should not wait for NumPy or IPython.
    from svm_widgets.extension.magic import register

    register(shell)
