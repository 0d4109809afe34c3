import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svm_widgets.viewdata.axes import short_names, thin, tick_text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.0, "0"),
        (0.1 + 0.2, "0.3"),
        (-0.0002, "−0.0002"),
        (2e4, "20,000"),
        (1e6, "10⁶"),
        (-1e-9, "−10⁻⁹"),
        (2.5e-7, "2.5×10⁻⁷"),
    ],
)
def test_ticks_read_as_people_write_numbers(value, text):
    assert tick_text(value) == text


def test_short_names_drop_what_all_share_and_keep_what_differs():
    iris = ["Iris-setosa", "Iris-versicolor", "Iris-virginica"]
    assert short_names(iris, 15) == iris
    assert short_names(iris, 10) == ["setosa", "versicolor", "virginica"]
    assert short_names(iris, 4) == ["set…", "ver…", "vir…"]
    assert short_names(["patient1", "patient2", "control"], 5) == ["pat…1", "pat…2", "con…l"]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.text("ab -", min_size=1, max_size=14), min_size=2, max_size=9, unique=True))
def test_short_names_are_short_and_distinct(names):
    cut = short_names(names, 5)
    assert len(set(cut)) == len(names)
    assert max(map(len, cut)) <= 5


@pytest.mark.parametrize(("important", "kept"), [(34, 34), (160, 160), (900, 160), (990, 190)])
def test_thinning_drops_the_other_points_first(important, kept):
    is_important = np.random.default_rng(0).permutation(1000) < important
    drawn = thin(is_important, 200)
    assert (len(set(drawn)), is_important[drawn].sum()) == (200, kept)
