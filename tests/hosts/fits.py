"""Small and large fits against scikit-learn, and an explorer's files. `.ci/hosts` emulates it."""

import platform
import tempfile
from pathlib import Path

import numpy as np
from sklearn import svm
from sklearn.datasets import make_classification, make_friedman1

import svm_widgets as sw


def compare(name, X, y, **parameters):
    ours = getattr(sw, name)(tol=1e-5, n_jobs=2, **parameters).fit(X, y)
    theirs = getattr(svm, name)(tol=1e-5, **parameters).fit(X, y)
    method = "decision_function" if name == "SVC" else "predict"
    gap = np.abs(getattr(ours, method)(X) - getattr(theirs, method)(X)).max()
    print(f"{name}({parameters}) on {len(X)} rows is within {gap:.1e} of LIBSVM", flush=True)
    assert gap < 5e-3


def save_files():
    explorer = sw.explore("five-points", kernel="linear", C=10)
    boundary = explorer.panel("data").boundary
    np.testing.assert_allclose(boundary.x + boundary.y, 3, atol=1e-5)
    with tempfile.TemporaryDirectory() as folder:
        for suffix in ("png", "svg", "html"):
            assert explorer.save(Path(folder, f"α.{suffix}")).stat().st_size > 1000
    print("An explorer saved its files, and knows these data sets:", sw.DATASETS, flush=True)


if __name__ == "__main__":
    print(platform.system(), platform.machine(), platform.python_version(), flush=True)
    for rows in (200, 3000):
        X, y = make_classification(rows, 10, n_informative=6, flip_y=0.05, random_state=0)
        compare("SVC", X, y)
        compare("SVC", X, y, kernel="linear", C=0.1)
        compare("SVR", *make_friedman1(rows, noise=1.0, random_state=0))
    save_files()
