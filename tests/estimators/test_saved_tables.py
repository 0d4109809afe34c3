"""Tables as they come from a spreadsheet: each fault is refused with its place and its cure."""

import numpy as np
import pandas as pd
import pytest

import svm_widgets as sw

TABLE, LABELS = pd.DataFrame({"a": [0.0, 1.0, 2.0, 3.0]}), ["x", "y", "x", "y"]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (TABLE.assign(b=pd.date_range("2024", periods=4)), LABELS, "date or time in row 0, .* 'b'"),
        (TABLE.assign(b=[1, pd.NA, 2, 3]), LABELS, "no value in row 1, column 'b'"),
        (TABLE.assign(b=["1", "2", " ", "3"]), LABELS, "no value in row 2, column 'b'"),
        (np.ma.masked_equal(TABLE.to_numpy(), 3), LABELS, "NaN in row 3"),
        (TABLE, "kind", r"y=table\['kind'\]"),
        (TABLE, ["x", "y", np.nan, "y"], "NaN in row 2"),
        (TABLE, pd.Series([1, "y", 1, "y"]), r"int and str.*astype\(str\)"),
    ],
)
def test_a_classifier_names_the_cell_that_it_cannot_use(X, y, message):
    with pytest.raises(ValueError, match=message):
        sw.SVC().fit(X, y)


def test_a_missing_duration_is_not_fitted_as_a_huge_number():
    with pytest.raises(ValueError, match="NaT in row 1"):
        sw.SVR().fit(TABLE, pd.to_timedelta([1, None, 2, 3], "s"))
