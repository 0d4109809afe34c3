import io
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from svm_widgets.datasets import load, load_test
from svm_widgets.datasets.default_steps import report

CSV = "length,mass,kind\n1.5,10,cat\n2.5,20,cat\n3.5,30,dog\n4.5,40,dog\n"
X = [[1.5, 10], [2.5, 20], [3.5, 30], [4.5, 40]]
LABELS = ["cat", "cat", "dog", "dog"]


def read(text=CSV):
    return pd.read_csv(io.StringIO(text))


def said(data):
    rows = report(data, False).rows if data.treatments else []
    return " ".join([*data.notes, *(f"{name!r}: {words}" for name, words in rows)])


def assert_is_the_sample(data, note=None):
    np.testing.assert_array_equal(data.X, X)
    assert data.X.dtype == np.float64
    assert list(data.y) == LABELS
    assert note in said(data) if note else not data.notes


@pytest.mark.parametrize(
    "arguments",
    [
        (X, LABELS),
        (np.asfortranarray(X, dtype=np.float32), np.array(LABELS)[:, None]),
        (scipy.sparse.csr_array(np.array(X)), pd.Categorical(LABELS)),
        (read(), "kind"),
        (read()[["length", "mass"]], read()["kind"]),
        (read().astype({"kind": "category", "mass": "Int64"}), "kind"),
        (read().to_dict("list"), "kind"),
        (read().to_dict("records"), "kind"),
        (pl.read_csv(CSV.encode()), "kind"),
        (pl.read_csv(CSV.encode()).drop("kind"), pl.Series(LABELS, dtype=pl.Categorical)),
    ],
)
def test_every_container_gives_the_same_data(arguments):
    assert_is_the_sample(load(*arguments))


def test_names_and_row_labels_come_from_the_table():
    data = load(read().set_axis(list("abcd")), "kind")
    assert (data.feature_names, data.target_name) == (("length", "mass"), "kind")
    assert list(data.index) == list("abcd")


def test_the_callers_arrays_are_not_shared():
    features, target = np.array(X), np.array([0.5, 1, 2, 3])
    data = load(features, target)
    assert not np.shares_memory(data.X, features)
    assert not np.shares_memory(data.y, target)


@pytest.mark.parametrize(
    ("table", "note"),
    [
        (read("Pets,,\n,,\n" + CSV), "left out the title"),
        (read("Size,,Label\n" + CSV), "left out the title"),
        (pl.read_csv(("Pets,,\n" + CSV).encode()), "left out the title"),
        (read(CSV.replace("cat\n3", "cat\n,,\n3")), "row 2, with nothing"),
        (read(CSV.replace("cat\n3", "cat\nlength,mass,kind\n3")), "repeating the header"),
        (read(CSV + "Total,100,\n"), "holds the total"),
        (read(CSV + "6.5,60,\n"), "row 4, with a gap in 'kind'"),
        (read(CSV.replace("\n", ",\n")), "'Unnamed: 3': left out: it is empty"),
        (read(CSV.replace("kind", " KIND ")), "Took column ' KIND ' for 'kind'"),
        (read(CSV.replace("20,cat", "20,Cat ")), "read 'Cat ' as 'cat'"),
        (read().assign(note=[1, None, None, None]), "only 1 of 4 rows"),
        (read().assign(pet_id=[7, 8, 9, 7]), "'pet_id': left out: it is an id"),
        (read(read().to_csv()), "'Unnamed: 0': left out: it is an id"),
        (read().assign(petid=[2, 1, 4, 3]), "'petid': left out: it is an id"),
        (read().assign(name=list("wxyz")), "text that seldom repeats"),
        (read().assign(town="Leeds"), "the same in every row"),
        (read().assign(seen=pd.date_range("2024", periods=4)), "dates"),
        (read().assign(seen=["01/02/2024"] * 4), "dates"),
        (read().assign(mass=[" 10", "20 ", "3e1", "+40"]), "'mass': read from text"),
        (read().assign(length=["1,5", "2,5", "3,5", "4,5"]), "decimal comma"),
        (read().assign(mass=["$10", "$20", "$30", "$40"]), "without the '$'"),
    ],
)
def test_a_messy_table_gives_the_clean_data_and_says_what_was_done(table, note):
    assert_is_the_sample(load(table, "kind"), note)


def test_thousands_are_read_where_the_column_settles_the_spelling():
    table = read().assign(mass=["1,000", "2,000.5", "30", "1,000,000"])
    assert list(load(table, "kind").X[:, 1]) == [1000, 2000.5, 30, 1e6]


def test_a_measurement_whose_name_ends_in_id_is_kept():
    assert load(read().rename(columns={"mass": "acid"}), "kind").feature_names[1] == "acid"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("pets.csv", "kind"), r"pandas.read_csv\('pets.csv'\)"),
        ((Path("pets"),), "pandas.read_csv"),
        ((read(), "knid"), "Did you mean 'kind'"),
        ((read().assign(KIND=1), "Kind"), "any of 'kind', 'KIND'"),
        ((read(CSV.replace(",", ";")), "kind"), "sep=';'"),
        ((read("Pets\n" + CSV), "kind"), "skiprows=1"),
        ((read("sep=,\n" + CSV), "kind"), "skiprows=1"),
        ((read(CSV.replace("20", "2O")), "kind"), "'mass'.*row 1 has '2O'.*Correct"),
        ((read().assign(mass=["1,000", "2", "3", "4"]), "kind"), "'mass', row 0.*thousands=','"),
        ((read(CSV.replace("20", "inf")), "kind"), "'mass', row 1 has inf"),
        ((read().set_axis(["a", "a", "kind"], axis=1), "kind"), "Two columns are called 'a'"),
        ((read()[["kind"]].assign(town="x"), "kind"), "no column to learn from: 'town'"),
        ((read().head(0), "kind"), "at least one row"),
        ((read(), "kind", "regression"), "row 0 has 'cat'.*classifier"),
        ((read(), "length", "classification"), "continuous: row 0 has 1.5"),
        ((X, None, "regression"), "no target"),
        ((X, LABELS[:3]), "4 rows but the target has shape"),
        ((X, "kind"), "no column names"),
        (([[1, 2], [3]], [0, 1]), "Row 1 has 1 values"),
        ((np.zeros((2, 2, 2)),), "one row per point"),
        ((np.arange(101.0), np.arange(101), "classification"), "101 classes"),
        ((read().iloc[[2, 0, 3, 1], :2], read()["kind"]), "different orders"),
        ((read().iloc[:, :2], read()["kind"].iloc[[2, 0, 3, 1]]), "different orders"),
        ((scipy.sparse.csr_array((10**5, 10**5)),), "too large"),
    ],
)
def test_bad_or_ambiguous_input_gets_its_cause_and_cure(arguments, message):
    with pytest.raises(ValueError, match=message):
        load(*arguments)


@pytest.mark.parametrize(
    ("y", "task", "note"),
    [
        ([True, False] * 3, "classification", ""),
        ([-1.0, 1.0] * 3, "classification", ""),
        (["1", "2", "3+"] * 2, "classification", ""),
        ([1, 2, 3] * 2, "classification", "model='epsilon-svr'"),
        ([10, 25, 31, 47, 52, 68], "regression", "model='c-svc'"),
        ([0.5, 1.5] * 3, "regression", ""),
    ],
)
def test_the_target_decides_the_task_and_keeps_its_type(y, task, note):
    data = load(np.arange(6), y)
    assert data.task == task
    assert data.y.tolist() == y
    assert note in data.notes[0] if note else not data.notes
    assert data.y.dtype == (np.array(y).dtype if task == "classification" else float)


def test_a_dash_among_numbered_classes_is_a_gap():
    assert load(np.arange(7), ["-", *"010101"]).classes.tolist() == [0, 1]


def test_a_given_task_overrules_the_guess():
    assert load(np.arange(6), [1, 2, 3] * 2, "regression").classes is None
    unlabelled = load(read(), "kind", "novelty")
    assert unlabelled.y is None
    assert unlabelled.feature_names == ("length", "mass")
    assert load("moons", task="novelty").name == "moons"


def test_a_target_left_among_the_features_is_not_learnt_from():
    table = read()[["length", "mass"]]
    assert load(table, table["length"]).feature_names == ("mass",)


def test_test_columns_and_labels_are_matched_to_the_training_data():
    train = load(read(), "kind")
    test = pd.DataFrame({"Kind": ["DOG"], "extra": [0], "MASS": [35], "length": [3.0]})
    for held_out in (load_test(test, train), load_test(([[3, 35]], ["dog"]), train)):
        assert held_out.X.tolist() == [[3, 35]]
        assert held_out.y.tolist() == ["dog"]
        assert held_out.classes.tolist() == ["cat", "dog"]


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (([[1, 2]], ["cow"]), "test data.*row 0 has 'cow'"),
        (([[1, 2, 3]], ["cat"]), "3 features.*trained on 2"),
        (read().drop(columns="mass"), "Unknown column 'mass'"),
        (np.array(X), r"test=\(X_test, y_test\)"),
    ],
)
def test_test_data_that_does_not_match_is_refused(test, message):
    with pytest.raises(ValueError, match=message):
        load_test(test, load(read(), "kind"))


def test_an_encoder_gets_the_text_and_the_gaps_and_is_fitted_on_the_training_rows_only():
    table = read().assign(town=list("abab"), mass=[10, None, 30, 50])
    encoder = make_column_transformer((SimpleImputer(), ["mass"]), (OneHotEncoder(), ["town"]))
    train = load(table, "kind", steps=[("encode", encoder)])
    assert train.X.tolist() == [[10, 1, 0], [30, 0, 1], [30, 1, 0], [50, 0, 1]]
    assert load_test(table.iloc[:2], train).X.tolist() == [[10, 1, 0], [30, 0, 1]]


def test_gaps_in_a_table_are_filled_and_rows_of_an_array_with_one_are_left_out():
    table = read(CSV + "?,50,dog\n")
    assert load(table, "kind").X[4].tolist() == [3, 50]
    assert_is_the_sample(load([*X, [np.nan, 50]], [*LABELS, "dog"]), "row 4, with a gap in 'x₁'")


def test_test_rows_are_read_as_the_training_rows_were():
    train = load(read().assign(length=["1,5", "2,5", "3,5", "4,5"], town=list("aabb")), "kind")
    test = pd.DataFrame({"town": ["c", "b"], "mass": ["?", "7"], "length": ["1,250", None]})
    held_out = load_test((test, ["cat", "dog"]), train)
    assert held_out.X.tolist() == [[1.25, 25, 0, 0], [3, 7, 0, 1]]


@pytest.mark.parametrize("title", ["", "Pets;;;\n"])
@pytest.mark.parametrize("header", ["length;town;kind;", "length;;kind;"])
def test_unnamed_and_empty_columns_cost_no_rows(title, header):
    rows = [f"{i % 7},{i % 9 + 1};{'pqr'[i % 3]};{'ab'[i % 2]};" for i in range(30)]
    table = pd.read_csv(io.StringIO(title + "\n".join([header, *rows])), sep=";")
    if title and ";;" in header:  # A header with a hole is no fuller than the rows below it.
        with pytest.raises(ValueError, match="Unknown column 'kind'"):
            load(table, "kind")
    else:
        assert load(table, "kind").X.shape == (30, 4)


@pytest.mark.parametrize(
    ("cells", "features"),
    [
        (["0", "1", "2", "3+"] * 5, 4),
        (pd.Categorical([1, 2] * 10), 2),
        (["Male", "male ", "Female", None] * 5, 3),
        (["café", "cafe\u0301", "café.", "tea"] * 5, 2),
        ([1, "a"] * 10, 2),
        ([f"A/{k}" if k % 4 == 0 else str(k) for k in range(20)], 0),
    ],
)
def test_codes_are_categories_if_they_repeat(cells, features):
    assert load(pd.DataFrame({"a": range(20), "code": cells})).X.shape == (20, 1 + features)


def test_an_id_that_many_rows_share_is_a_category():
    data = load(pd.DataFrame({"store_id": [7, 300, 12] * 4}))
    assert data.feature_names == ("store_id_12", "store_id_300", "store_id_7")


def test_a_word_for_gaps_among_many_numbers_is_refused_and_its_cure_works():
    text = "a,b\n" + "\n".join(f"{k if k % 5 else 'unknown'},{k}" for k in range(50))
    with pytest.raises(ValueError, match=r"row 0 has 'unknown'.*na_values"):
        load(read(text))
    assert load(pd.read_csv(io.StringIO(text), na_values=["unknown"])).X.shape == (50, 2)


def test_a_column_gets_at_most_a_hundred_features():
    assert load(pd.DataFrame({"town": [f"t{k % 150}" for k in range(600)]})).X.shape[1] == 100


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.5 kg", "20 kg", "n/a", "3kg"], [1.5, 20, 3, 3]),
        (["$1,250", "-$5", "0", "$950"], [1250, -5, 0, 950]),
        (["CHF 1'200.50", "CHF 3", "CHF 4", "CHF 5"], [1200.5, 3, 4, 5]),
        (["1.250,00 €", "3,50 €", "4 €", "5 €"], [1250, 3.5, 4, 5]),
        (["80 m²", "95,5 m²", "4 m²", "5 m²"], [80, 95.5, 4, 5]),
    ],
)
def test_numbers_that_share_a_unit_are_read_without_it(cells, numbers):
    data = load(pd.DataFrame({"size": cells}))
    assert data.X[:, 0].tolist() == numbers
    assert "without the" in said(data)


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (["500 g", "2 kg", "1 kg"], "seldom repeats"),
        (["5 m", "2 mm", "1 mm"], "seldom repeats"),
        (["5%", "7%", "9%", "0.05"], "seldom repeats"),
        (["Item 1", "Item 2", "Item 3"], "seldom repeats"),
        (["12:10", "9:30", "9:45"], "dates or times"),
    ],
)
def test_a_column_that_only_looks_like_amounts_is_left_out_with_the_reason(cells, reason):
    data = load(pd.DataFrame({"a": range(len(cells)), "b": cells}))
    assert data.feature_names == ("a",)
    assert reason in said(data)


@pytest.mark.parametrize("cell", ["1.250 €", "1,250 kg"])
def test_an_amount_that_can_be_read_in_two_ways_is_refused(cell):
    with pytest.raises(ValueError, match="may mark decimals or thousands"):
        load(pd.DataFrame({"price": [cell, cell.replace("1", "2")]}))


def test_a_first_row_taken_for_the_header_is_pointed_out_but_years_are_not():
    rows = [[1.0, 2.0], [3.0, 4.0]]
    assert "header=None" in load(pd.DataFrame(rows, columns=["5.1", "3.5"])).notes[0]
    assert load(pd.DataFrame(rows, columns=["2023", "2024"])).notes == ()


def test_classes_that_are_probably_none_are_pointed_out():
    X = np.arange(12.0)
    assert "kept '?' among the classes" in load(X, ["a", "b", "?"] * 4).notes[0]
    assert "a class of its own" in load(X, list("abcdefghijkl")).notes[0]


@pytest.mark.parametrize(
    ("cell", "is_date"),
    [
        *[(cell, True) for cell in ("1 Jan 2020", "March 1, 2020", "Dec-11", "20141013T000000")],
        *[(cell, False) for cell in ("May", "Decile 11", "1-2-3", "18-21")],
    ],
)
def test_dates_in_words_are_left_out_and_codes_like_them_are_kept(cell, is_date):
    data = load(pd.DataFrame({"a": range(6), "b": [cell, cell.replace("1", "2"), None] * 2}))
    assert (data.feature_names == ("a",)) == is_date


def test_postcodes_are_categories_and_only_a_number_that_counts_the_rows_is_left_out():
    table = pd.DataFrame({"sl_no": range(4), "zipcode": [98178, 2139] * 2, "rooms_no": [1, 2] * 2})
    assert load(table).feature_names == ("rooms_no", "zipcode_2139", "zipcode_98178")


def test_a_target_made_from_a_feature_is_pointed_out():
    table = read()[["length", "mass"]]
    assert "name of column 'mass'" in load(table, np.log(table.mass)).notes[0]


def test_labels_in_bytes_are_read_as_their_text():
    assert load(X, [label.encode() for label in LABELS]).y.tolist() == LABELS


def test_classes_are_not_offered_for_more_whole_numbers_than_the_limit():
    assert "c-svc" not in load(np.arange(101), np.arange(101)).notes[0]


def test_a_column_of_dates_with_a_stray_word_is_still_left_out():
    days = ["soon", *[f"2024-01-{day}" for day in range(10, 20)] * 3]
    assert load(pd.DataFrame({"a": range(31), "due": days})).feature_names == ("a",)


def test_the_cure_for_dates_gives_a_feature():
    table = read().assign(seen=["1 Jan 2020", "2 Feb 2021", None, "3 Mar 2025"])
    assert "pandas.to_datetime(column).dt.year" in said(load(table, "kind"))
    table["seen"] = pd.to_datetime(table.seen).dt.year
    assert load(table, "kind").X[:, 2].tolist() == [2020, 2021, 2021, 2025]


def test_a_gap_that_a_space_hid_from_pandas_is_pointed_out_and_its_cure_works():
    text = (CSV + "5.5,50,NA\n").replace(",", ", ")
    assert "na_values=[' NA']" in load(read(text), " kind").notes[-1]
    cured = load(pd.read_csv(io.StringIO(text), na_values=[" NA"]), " kind")
    assert_is_the_sample(cured, "row 4, with a gap")


def test_a_column_that_is_the_target_under_other_names_is_pointed_out():
    alive = np.arange(30) % 3 == 0
    table = pd.DataFrame({"code": np.arange(30) % 3, "alive": np.where(alive, "yes", "no")})
    (note,) = load(table.assign(tags=[[k] for k in range(30)]), alive).notes
    assert note.startswith("Column 'alive' gives away every row's class")
