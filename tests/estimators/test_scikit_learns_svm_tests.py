"""scikit-learn's own tests of `sklearn.svm`, as installed, with our estimators in place of its own.

The manual's table of differences names each test that must fail, beside the reason.
"""

import re
import sys
import warnings
from pathlib import Path
from types import ModuleType

import pytest
import sklearn
import sklearn.svm.tests.test_svm  # test_sparse imports it, and must not be the first to.

from svm_widgets import estimators

MANUAL = (Path(__file__).parents[2] / "docs" / "estimators.md").read_text(encoding="utf-8")
RELEASE = re.search(r"\| Case \| scikit-learn ([\d.]+) \|", MANUAL)[1]
EXPECTED_FAILURES = re.findall(r"`(test_\w+)(?:\[([^`]*)\])?`( on some)?", MANUAL)
SWAPPED = ("SVC", "NuSVC", "LinearSVC", "SVR", "NuSVR", "LinearSVR", "OneClassSVM")

if not sklearn.__version__.startswith(f"{RELEASE}."):
    pytest.skip(f"the table of differences is for scikit-learn {RELEASE}", allow_module_level=True)
pytestmark = pytest.mark.filterwarnings("ignore")


def swapped_tests(file):
    svm = ModuleType("sklearn.svm")
    vars(svm).update(vars(sklearn.svm), **{name: getattr(estimators, name) for name in SWAPPED})
    path = Path(sklearn.svm.tests.__file__).with_name(f"{file}.py")
    names = {"__name__": file}
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "sklearn.svm", svm)
        patch.setattr(sklearn, "svm", svm)
        with warnings.catch_warnings(action="ignore", category=pytest.PytestUnknownMarkWarning):
            exec(compile(path.read_text(encoding="utf-8"), path, "exec"), names)
    if "test_svm" in names:
        vars(module := ModuleType("test_svm")).update(swapped_tests("test_svm"))
        names["test_svm"] = module
    return names


for file in ("test_svm", "test_sparse"):
    for name, value in swapped_tests(file).items():
        if name.startswith("test_") and callable(value):
            globals()[name.replace("test_", "test_sparse_") if name in globals() else name] = value


@pytest.fixture
def global_random_seed():
    return 42


@pytest.fixture(autouse=True)
def _expect_the_documented_failures(request):
    name, _, case = request.node.name.partition("[")
    for listed, part, may_pass in EXPECTED_FAILURES:
        if name == listed and part in case:
            request.applymarker(pytest.mark.xfail(reason="a known difference", strict=not may_pass))
