"""Marks land on the pixels that their scales give them."""

import pickle
from io import BytesIO

import bqplot as bq
import ipywidgets
import numpy as np
import pytest
from PIL import Image

from svm_widgets.export import Picture, Sheet, capture
from svm_widgets.export.page import encoded
from svm_widgets.export.paint import color

RED, BLUE, GREEN, WHITE = (255, 0, 0), (0, 0, 255), (0, 255, 0), (255, 255, 255)


def scales(x=None):
    return {"x": x or bq.LinearScale(min=0, max=10), "y": bq.LinearScale(min=0, max=10)}


def sheet_of(figure):
    return Sheet([[Picture((900, 560), (capture(figure),))]])


def render(*marks):
    """The plotting area's pixels, found by a green frame drawn along its edge."""
    frame = bq.Lines(
        x=[0, 10, 10, 0, 0], y=[0, 0, 10, 10, 0], scales=scales(), colors=["#00ff00"],
        apply_clip=False,
    )  # fmt: skip
    sheet = pickle.loads(pickle.dumps(sheet_of(bq.Figure(marks=[*marks, frame]))))
    page = np.asarray(Image.open(BytesIO(encoded(sheet, "png", zoom=1))).convert("RGB"))
    rows, columns = np.nonzero((page == GREEN).all(axis=-1))
    outside = np.concatenate([page[: rows.min() - 2], page[rows.max() + 3 :]])
    assert (outside == WHITE).all(), "a mark was not clipped"
    return page[rows.min() : rows.max(), columns.min() : columns.max()]


def at(area, x, y):
    return tuple(area[round((1 - y / 10) * len(area)), round(x / 10 * area.shape[1])].tolist())


def test_a_theme_variable_stands_for_its_fallback():
    assert color("var(--svmw-positive, #0000ff)") == (0, 0, 1, 1)
    assert color("var(--a, var(--b, rgba(255, 0, 0, 0.5)))") == (1, 0, 0, 0.5)
    with pytest.raises(ValueError, match="no value on paper"):
        color("var(--jp-ui-font-color0)")


@pytest.mark.parametrize("marker", ["circle", "triangle-up", "square", "diamond", "cross"])
def test_a_markers_size_is_its_area_in_pixels(marker):
    style = {"marker": marker, "default_size": 2500, "stroke_width": 0, "colors": ["red"]}
    area = render(bq.Scatter(x=[3], y=[6], scales=scales(), **style))
    assert at(area, 3, 6) == RED
    assert (area[3:-3, 3:-3, 1] < 128).sum() == pytest.approx(2500, rel=0.04)


def test_rings_are_hollow_and_hidden_marks_are_left_out():
    ring = bq.Scatter(x=[5], y=[5], scales=scales(), fill=False, default_size=900, colors=["red"])
    area = render(ring, bq.Scatter(x=[5], y=[5], scales=scales(), visible=False))
    assert at(area, 5, 5) == WHITE
    assert (area == RED).all(axis=-1).any()


def test_a_log_scale_spaces_decades_evenly():
    area = render(
        bq.Scatter(x=[10], y=[5], colors=["red"], scales=scales(bq.LogScale(min=1, max=10_000)))
    )
    assert at(area, 2.5, 5) == RED


def test_a_filled_band_keeps_its_hole_and_stays_inside_the_chart():
    x, y = [np.nan, 1, 9, 9, 1, np.nan, 4, 4, 6, 6], [np.nan, 1, 1, 30, 30, np.nan, 4, 6, 6, 4]
    fill = {"fill": "inside", "fill_colors": ["blue"], "stroke_width": 0}
    area = render(bq.Lines(x=x, y=y, scales=scales(), **fill))
    assert [at(area, 2, 5), at(area, 5, 5), at(area, 0.5, 5)] == [BLUE, WHITE, WHITE]


def test_bars_have_their_own_heights_and_colours():
    bars = bq.Bars(x=[2, 5, 8], y=[3, 7, 5], scales=scales(), colors=["red", "blue"], padding=0.5)
    area = render(bars)
    assert [at(area, 2, 2.8), at(area, 5, 6.8), at(area, 8, 4.8)] == [RED, BLUE, RED]
    assert [at(area, 2, 3.2), at(area, 3.5, 1)] == [WHITE, WHITE]


def test_an_image_is_drawn_with_its_first_row_on_top():
    file = BytesIO()
    Image.fromarray(np.array([[RED], [BLUE]], dtype=np.uint8)).save(file, "png")
    image = ipywidgets.Image(value=file.getvalue())
    area = render(bq.Image(image=image, x=[2, 8], y=[2, 8], scales=scales()))
    assert [at(area, 5, 7), at(area, 5, 3), at(area, 1, 5)] == [RED, BLUE, WHITE]


def test_axes_are_labelled_as_in_the_browser():
    axis = bq.Axis(
        scale=bq.LinearScale(min=-1, max=1), tick_values=[-0.5, 0.25, 7], tick_format=".1~%"
    )
    svg = encoded(sheet_of(bq.Figure(axes=[axis])), "svg").decode()
    assert ">−50%<" in svg
    assert ">25%<" in svg
    assert "700%" not in svg


def test_an_open_scale_holds_all_of_each_bar():
    own = {"x": bq.LinearScale(), "y": bq.LinearScale()}
    area = render(bq.Bars(x=[0, 1], y=[5, 10], scales=own, colors=["red", "blue"], padding=0))
    assert [at(area, 0.5, 0.5), at(area, 0.5, 6), at(area, 9.5, 9.5)] == [RED, WHITE, BLUE]


def test_a_capture_does_not_follow_later_changes():
    line = bq.Lines(x=[0, 1], y=[2, 3], scales=scales())
    plot = capture(bq.Figure(marks=[line]))
    line.y[0] = 9
    assert plot.marks[0].y.tolist() == [2, 3]


@pytest.mark.parametrize(
    ("kind", "traits", "named"),
    [
        (bq.Pie, {"sizes": [1, 2]}, "Pie"),
        (bq.Bars, {"x": ["a"], "y": [1], "scales": scales(bq.OrdinalScale())}, "OrdinalScale"),
        (bq.Bars, {"x": [1, 2], "y": [[1, 2], [3, 4]], "scales": scales()}, "series of bars"),
        (bq.Lines, {"x": [1, 2], "y": [1, 2], "interpolation": "basis"}, "interpolation='basis'"),
        (bq.Scatter, {"x": [1], "y": [1], "scales": {"color": bq.ColorScale()}}, "color scale"),
    ],
)
def test_what_cannot_be_translated_is_never_dropped_silently(kind, traits, named):
    with pytest.raises(ValueError, match=f"{named} cannot be exported"):
        render(kind(**traits))
