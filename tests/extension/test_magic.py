import numpy as np
import pandas as pd
import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from sklearn.svm import SVC
from traitlets.config import Config

import svm_widgets as sw


@pytest.fixture(scope="module")
def svm():
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    X, y = sw.dataset("moons", n=20)
    df = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "the kind": y, "y": -y})
    shell.user_ns.update(
        X=X,
        y=y,
        df=df.drop(columns="y"),
        both=df.drop(columns="the kind"),
        theirs=SVC(C=7),
        price=3,
        rings=sw.explore("moons"),
    )
    shell.extension_manager.load_extension("svm_widgets")
    return lambda line: shell.run_line_magic("svm", line)


def test_a_table_a_column_and_settings_reach_the_explorer(svm):
    explorer = svm("df 'the kind' --model nu-svc --nu 0.3 --split 0.2")
    assert (explorer.variant, explorer.nu, explorer.X.shape) == ("nu-svc", 0.3, (20, 2))
    assert len(explorer.held_out[1]) == 4


def test_a_name_may_be_a_data_set_or_a_variable(svm):
    assert svm("sinc --C {price}").model.C == 3
    assert svm("sinc --model quantile-svr --quantile 0.9 -C 2").model.quantile == 0.9
    assert svm("X y --model theirs").model.C == 7


def test_a_column_wins_over_a_variable_of_the_same_name(svm):
    np.testing.assert_array_equal(svm("both y").y, -sw.dataset("moons", n=20)[1])


@pytest.mark.parametrize(
    ("line", "variant"),
    [
        ("moons --nu 0.3", "nu-svc"),
        ("sinc --nu 0.3", "nu-svr"),
        ("X --nu 0.3", "one-class"),
        ("--epsilon 0.3", "epsilon-svr"),
        ("sinc --quantile 0.9", "quantile-svr"),
        ("X y -C 3", "c-svc"),
        ("sinc -C 3", "epsilon-svr"),
    ],
)
def test_a_parameter_chooses_a_model_that_has_it(svm, capsys, line, variant):
    assert svm(line).variant == variant
    assert not capsys.readouterr().out


@pytest.mark.parametrize("line", ["moons --model c-svc --nu 0.3", "moons --degree 2"])
def test_an_option_with_no_effect_is_named(svm, capsys, line):
    svm(line)
    assert f"{line.split()[-2]} has no effect" in capsys.readouterr().out


def test_a_variable_that_holds_no_data_does_not_hide_a_data_set(svm, capsys):
    np.testing.assert_array_equal(svm("rings").X, sw.dataset("rings")[0])
    assert "Explorer" in capsys.readouterr().out


def test_help_lists_the_options(svm, capsys):
    svm("--help")
    assert "--epsilon" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dff", "Did you mean 'df'"),
        ("mons", "Did you mean 'moons'"),
        ("pets.csv kind", "pandas.read_csv"),
        ("df[df.a>0] y", "Python expression"),
        ("df[df.a > 0] y", "Python expression"),
        ("df.values y", "Python expression"),
        ("X df.b", "Python expression"),
        ("df.csv y", "pandas.read_csv"),
        ("theirs", "of type SVC"),
        ("X rings", "of type Explorer"),
        ("df kinds", "Unknown column 'kinds'"),
        ("X labels", "Unknown variable 'labels'"),
        ("--model nusvc", "Did you mean 'nu-svc'"),
        ("--nu much", "--nu: invalid float value: 'much'"),
        ("--colour red", "--colour"),
        ("df 'the kind", "closing quotation"),
    ],
)
def test_a_mistake_gets_one_line_and_no_traceback(svm, line, message):
    with pytest.raises(UsageError, match=message):
        svm(line)
