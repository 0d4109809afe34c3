import numpy as np
import pytest
from sklearn import svm

import svm_widgets as sw
from svm_widgets.estimators.multiclass import class_problems, pair_position


@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
@pytest.mark.parametrize("count", [2, 3])
def test_a_point_on_a_boundary_goes_to_the_later_class_as_in_scikit_learn(name, count):
    X, y, between = [[-1], [1], [3]][:count], list("abc")[:count], [[0], [2]]
    ours, theirs = (getattr(each, name)(kernel="linear").fit(X, y) for each in (sw, svm))
    assert ours.predict(between).tolist() == theirs.predict(between).tolist() == ["b", y[-1]]


def test_pair_position_finds_each_pair_in_either_order():
    a, b = np.transpose(class_problems(range(7), "ovo"))
    assert pair_position(a, b, 7).tolist() == pair_position(b, a, 7).tolist() == list(range(21))
