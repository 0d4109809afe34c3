"""`explorer.plot` draws into Matplotlib's axes, in the chart's own units."""

import bqplot as bq
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import svm_widgets as sw


@pytest.fixture(scope="module")
def explorer():
    explorer = sw.explore("five-points", kernel="linear")
    yield explorer
    explorer.close()
    pyplot.close("all")


@pytest.mark.parametrize("inches", [(7, 3), (2, 4)])
def test_the_data_is_in_its_own_equal_units_on_the_axes_given(explorer, inches):
    ax = Figure(inches, layout="constrained").subplots()
    assert explorer.plot(ax=ax) is ax
    ax.figure.draw_without_rendering()
    drawn = np.vstack([each.get_offsets() for each in ax.collections]).round(9) + 0.0
    assert np.unique(drawn, axis=0).tolist() == np.unique(explorer.X, axis=0).tolist()
    across, up = np.diff(ax.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert across == pytest.approx(up, rel=0.01)
    boundary = max(ax.lines, key=lambda line: line.get_linewidth()).get_xydata()
    assert np.nanmax(np.abs(boundary.sum(axis=1) - 3)) < 1e-3  # w = (1, 1), b = −3
    assert "C = 1" in ax.get_title()


def test_any_view_is_plotted_without_coming_on_screen(explorer):
    views = explorer.views
    for view in ("kkt", "formulas", "path"):
        ax = explorer.plot(view)
        assert isinstance(ax, Axes)
        assert ax.lines or ax.texts
    assert explorer.views == views
    with pytest.raises(ValueError, match="no view 'nu'"):
        explorer.plot("nu")
    with pytest.raises(ValueError, match="no Matplotlib Axes"):
        explorer.plot(ax=Figure())


def test_a_view_with_several_charts_gives_an_array(explorer):
    assert explorer.plot("step").shape == (2,)
    given = Figure((9, 3)).subplots(1, 2)
    assert explorer.plot("step", given).tolist() == given.tolist()
    with pytest.raises(ValueError, match="has 2 charts; give 2, or one"):
        explorer.plot("step", Figure().subplots(1, 3))


def test_a_comparison_plots_each_model():
    comparison = sw.compare("moons", models=[sw.SVC(C=0.5), sw.SVC(C=20)])
    first, second = comparison.plot()
    assert "C = 0.5" in first.get_title()
    assert "C = 20" in second.get_title()
    comparison.close()


def test_a_view_of_the_users_own_keeps_its_values_on_a_log_scale():
    class Own(sw.View):
        def build(self):
            scales = {"x": bq.LinearScale(), "y": bq.LogScale()}
            at = {"x": [1, 2, 3], "y": [1, 10, 1000], "scales": scales}
            marks = [bq.Bars(**at), bq.Lines(**at), bq.Scatter(**at), bq.Label(text=["a"], **at)]
            self.show(bq.Figure(marks=marks, axes=[bq.Axis(scale=scales["y"], side="left")]))

        def draw(self, scene):
            pass

    explorer = sw.explore(views=[Own])
    ax = explorer.plot(Own, Figure().subplots())
    assert ax.get_yscale() == "log"
    assert ax.lines[0].get_ydata() == pytest.approx([1, 10, 1000])
    assert [text.get_text() for text in ax.texts] == ["a"]
    assert len(ax.collections[0].get_paths()) == 3
    explorer.close()
