import base64
import gzip
import json
import re
from xml.etree import ElementTree

import bqplot as bq
import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageSequence

from svm_widgets.export import Sheet, capture, save

AWKWARD = r"<img src=x onerror=f()> $\alpha$ </script>"


@pytest.fixture
def sheet_at():
    scales = {name: bq.LinearScale(min=0, max=10) for name in "xy"}
    dot = bq.Scatter(scales=scales, colors=["red"], default_size=400)
    figure = bq.Figure(marks=[dot], axes=[bq.Axis(scale=scales["x"], label=AWKWARD)])

    def draw(step):
        dot.x, dot.y = [1 + step], [5]
        return Sheet([[capture([figure])]], title=AWKWARD, caption=f"This is step {step}.")

    return draw


def frames_of(path):
    packed = re.search(r'application/gzip">(.*?)<', path.read_text())[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_suffix_chooses_the_format(tmp_path, sheet_at, name, start):
    assert save(tmp_path / name, sheet_at, 2, 4).read_bytes().startswith(start)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_still_shows_the_current_step_and_users_text_as_typed(tmp_path, sheet_at):
    with matplotlib.rc_context({"text.usetex": True}):
        root = ElementTree.parse(save(tmp_path / "a.svg", sheet_at, 2, 4))
    texts = [node.text for node in root.iterfind(".//{*}text")]
    assert texts.count(AWKWARD) == 2
    assert "This is step 2." in texts


def test_a_gif_moves_one_step_a_frame_on_white_paper(tmp_path, sheet_at):
    with Image.open(save(tmp_path / "a.gif", sheet_at, 0, 4)) as gif:
        frames = [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif)]
    centres = [np.nonzero(frame[..., 0] - frame[..., 1] > 200)[1].mean() for frame in frames]
    assert len(frames) == 5
    assert np.diff(centres) == pytest.approx([centres[1] - centres[0]] * 4, abs=1)
    assert centres[1] > centres[0]
    assert frames[3][0, 0].tolist() == [255, 255, 255]


def test_the_player_holds_each_step_and_loads_nothing(tmp_path, sheet_at):
    path = save(tmp_path / "a.html", sheet_at, 0, 4, steps=[0, 3])
    frames = frames_of(path)
    assert [frame["caption"] for frame in frames] == ["This is step 0.", "This is step 3."]
    assert "<img" not in path.read_text() + frames[0]["svg"]
    assert "http" not in path.read_text().split('application/gzip">')[0]


def test_a_long_solve_is_sampled_from_its_start_to_its_end(tmp_path, sheet_at, monkeypatch):
    monkeypatch.setattr("svm_widgets.export.files.DEFAULT_FRAMES", 3)
    frames = frames_of(save(tmp_path / "a.html", sheet_at, 0, 10**6))
    assert [frame["caption"][13:-1] for frame in frames] == ["0", "500000", "1000000"]


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.html"])
def test_an_interrupted_export_leaves_the_old_file(tmp_path, sheet_at, name):
    def interrupted(step):
        if step == 2:
            raise KeyboardInterrupt
        return sheet_at(step)

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        save(tmp_path / name, interrupted, 2, 4)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.htm", {}, "Did you mean '.html'"),
        ("missing/a.png", {}, "no folder"),
        ("a.gif", {"steps": [5]}, "no step 5"),
        ("a.gif", {"steps": range(10**9)}, "1 to 1000 frames"),
        ("a.gif", {"speed": 0}, "speed=0"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_drawn(tmp_path, name, options, message):
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        save(tmp_path / name, None, 0, 4, **options)
