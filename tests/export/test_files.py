import base64
import gzip
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import bqplot as bq
import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageSequence
from sklearn.svm import SVC

import svm_widgets as sw
from svm_widgets.export.files import steps_to_show

AWKWARD = r"<img src=x onerror=f()> $\alpha$ </script>"


class Dot(sw.View):
    """A red dot that goes right by one unit a step."""

    fails_at = None

    def build(self):
        scales = {name: bq.LinearScale(min=0, max=10) for name in "xy"}
        self.dot = bq.Scatter(scales=scales, colors=["red"], default_size=400)
        self.show(bq.Figure(marks=[self.dot], axes=[bq.Axis(scale=scales["x"], label=AWKWARD)]))

    def draw(self, scene):
        if scene.frame.step == self.fails_at and self.size != Dot.size:
            raise KeyboardInterrupt
        self.dot.x, self.dot.y = [1 + scene.frame.step], [5]


@pytest.fixture
def explorer():
    explorer = sw.explore(views=[Dot])
    explorer.seek(2)
    yield explorer
    explorer.close()


def content_of(path):
    packed = re.search(r'application/gzip">(.*?)<', path.read_text("utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_suffix_chooses_the_format(tmp_path, explorer, name, start):
    assert explorer.save(tmp_path / name).read_bytes().startswith(start)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_still_shows_the_current_step_and_users_text_as_typed(tmp_path, explorer):
    with matplotlib.rc_context({"text.usetex": True}):
        root = ElementTree.parse(explorer.save(tmp_path / "a.svg", title=AWKWARD))
    texts = [node.text for node in root.iterfind(".//{*}text")]
    assert texts.count(AWKWARD) == 2
    assert explorer.trace[2].caption in " ".join(texts)


def test_a_gif_moves_one_step_a_frame_on_white_paper(tmp_path, explorer):
    with Image.open(explorer.save(tmp_path / "a.gif", steps=range(5))) as gif:
        frames = [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif)]
    centres = [np.nonzero(frame[..., 0] - frame[..., 1] > 200)[1].mean() for frame in frames]
    assert [frame.shape for frame in frames] == [(612, 1088, 3)] * 5
    assert np.diff(centres) == pytest.approx([centres[1] - centres[0]] * 4, abs=1)
    assert centres[1] > centres[0]
    assert frames[3][0, 0].tolist() == [255, 255, 255]


def test_the_player_holds_each_step_and_loads_nothing(tmp_path, explorer):
    path = explorer.save(tmp_path / "a.html", steps=[0, 3], title=AWKWARD)
    content = content_of(path)
    captions = [frame["caption"].splitlines()[0] for frame in content["frames"]]
    assert captions == [explorer.trace[0].caption, explorer.trace[3].caption]
    assert "<img" not in path.read_text("utf-8") + "".join(content["pieces"])
    assert re.findall(r'https?://[^"]*', path.read_text("utf-8")) == ["http://www.w3.org/2000/svg"]


def test_a_long_solve_is_sampled_from_its_start_to_its_end():
    steps = steps_to_show(None, 10**6)
    assert (len(steps), steps[0], steps[-1]) == (150, 0, 10**6)
    assert np.ptp(np.diff(steps)) <= 1


def test_each_place_of_the_sliders_has_the_fit_that_scikit_learn_finds(tmp_path):
    X, y = sw.dataset("moons")
    explorer, grid = sw.explore(X, y, C=10, gamma=0.3), {"C": [0.1, 10], "gamma": [0.3, 1, 3]}
    content = content_of(explorer.save(tmp_path / "a.html", sliders=grid))
    assert [dial["stops"][dial["start"]] for dial in content["dials"]] == ["C = 10", "γ = 0.3"]
    cells = [(C, gamma) for C in grid["C"] for gamma in grid["gamma"]]
    for (C, gamma), frame in zip(cells, content["frames"], strict=True):
        theirs = SVC(C=C, gamma=gamma, tol=1e-9).fit(X, y)
        tips = [json.loads(content["pieces"][at]) for at in frame["views"][0]["tips"]]
        (f,) = (cells for name, *cells in tips if name == "f")
        shown = [float(text.replace("−", "-")) for text in f]
        assert shown == pytest.approx(theirs.decision_function(X), abs=0.01)
        assert int(re.search(r"\d+", frame["caption"])[0]) == len(theirs.support_)
    assert (explorer.C, explorer.gamma) == (10, 0.3)
    explorer.close()


def test_a_slider_stops_at_the_present_value_and_says_where_there_is_no_fit(tmp_path):
    X, y = sw.dataset("moons")
    keep = np.r_[np.flatnonzero(y > 0)[:5], np.flatnonzero(y < 0)]
    explorer = sw.explore(X[keep], y[keep], model="nu-svc", nu=0.123, views=["data", "duals"])
    content = content_of(explorer.save(tmp_path / "a.html", sliders="nu"))
    ((dial,), frames) = content["dials"], content["frames"]
    assert dial["stops"][dial["start"]] == "ν = 0.123"
    assert frames[dial["start"]]["caption"].startswith(explorer.caption)
    explorer.nu = 1.0
    assert frames[-1]["caption"] == explorer.error
    explorer.close()


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.html"])
def test_an_interrupted_export_leaves_the_old_file_and_the_screen(tmp_path, explorer, name):
    explorer.panel(Dot).fails_at = 2
    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        explorer.save(tmp_path / name, steps=[0, 2, 4])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    assert explorer.panel(Dot).dot.x.tolist() == [3]


def test_a_file_that_windows_holds_open_is_named_with_the_cure(tmp_path, explorer, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    (tmp_path / "a.svg").write_text("old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError, match=r"a\.svg' cannot be written.*open in another"):
        explorer.save(tmp_path / "a.svg")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.htm", {}, "Did you mean '.html'"),
        ("missing/a.png", {}, "no folder"),
        ("a.gif", {"steps": [5000]}, "no step 5000"),
        ("a.gif", {"steps": 5}, "not a list of steps"),
        ("a.gif", {"steps": range(10**9)}, "1 to 1000 frames"),
        ("a.gif", {"speed": 0}, "speed=0"),
        ("a.gif", {"speed": "8"}, "frames a second"),
        ("a.png", {"size": (800, 600)}, "in inches"),
        ("a.png", {"size": 5}, "in inches"),
        ("a.png", {"title": 5}, "not text"),
        ("a.png", {"caption": "word " * 10**5}, "letters"),
        ("a.png", {"sliders": ["C"]}, "save it as a.html"),
        ("a.html", {"sliders": ["C"], "steps": [0]}, "not both"),
        ("a.html", {"sliders": ["C", "gamma", "nu"]}, "one or two"),
        ("a.html", {"sliders": ["gama"]}, "Did you mean 'gamma'"),
        ("a.html", {"sliders": ["nu"]}, "no effect here.*choose from C"),
        ("a.html", {"sliders": ["C", "lam"]}, "lam is 1/C"),
        ("a.html", {"sliders": {"C": [1, -1]}}, "C=-1"),
        ("a.html", {"sliders": {"C": 3}}, "list of numbers"),
        ("a.html", {"sliders": {"C": range(1, 10**9)}}, "up to 1,000 fits"),
    ],
)
def test_a_bad_request_is_refused_and_writes_nothing(tmp_path, explorer, name, options, message):
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        explorer.save(tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []
