import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.session.rebuilding", "tests.widgets.walker")
settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_data():
    """Load `NAME.npz` from the folder in SVM_WIDGETS_DATA as float64 arrays, or skip."""

    def load(name):
        folder = os.environ.get("SVM_WIDGETS_DATA")
        if not folder or not (Path(folder) / f"{name}.npz").exists():
            pytest.skip(f"set SVM_WIDGETS_DATA to a folder that holds {name}.npz")
        with np.load(Path(folder) / f"{name}.npz") as arrays:
            return {key: arrays[key].astype(np.float64) for key in arrays}

    return load
