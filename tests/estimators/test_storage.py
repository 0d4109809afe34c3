import pickle
import pickletools
from pathlib import Path

import numpy as np
import pytest

import svm_widgets as sw
from tests.truth import outputs

STORED = sorted(Path(__file__).parent.glob("stored/format-*.pickle"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_models_stored_in_every_format_still_predict_the_same(path):
    for model, X, expected in pickle.loads(path.read_bytes()):
        np.testing.assert_allclose(outputs(model, X), expected, atol=1e-9)


def test_the_current_format_has_a_stored_example_and_names_no_inner_class():
    model = sw.NuSVC().fit([[0], [1], [2], [3]], [0, 0, 1, 1])
    state = model.__getstate__()
    assert STORED[-1].stem == f"format-{state['_format']}"
    words = {str(argument) for _, argument, _ in pickletools.genops(pickle.dumps(model))}
    assert {word for word in words if "svm_widgets" in word} == {sw.NuSVC.__module__}
    with pytest.raises(ValueError, match="upgrade svm-widgets"):
        sw.NuSVC().__setstate__({**state, "_format": 99})
