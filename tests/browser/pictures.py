"""Takes the pictures of docs/gallery.md, and the README's animation, in a real JupyterLab.

python -m tests.browser.pictures [NAME ...]
"""

import re
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial import KDTree

from tests.browser.lab import open_lab
from tests.browser.pointing import choose, open_explorer, pixel

DOCS = Path(__file__).parents[2] / "docs"
ENTRY = re.compile(r"```python\n(sw\..*)\n```\n\n(.*\n\n)?!\[.*\]\(images/(.*)\.png\)")
ARROW = np.array([(0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14)])


def screen(notebook, part=".svmw"):
    notebook.settle()
    return Image.open(BytesIO(notebook.output.locator(part).first.screenshot())).convert("RGB")


def in_one_palette(pictures):
    """The commonest colours stay exact. Pillow's own mapping would merge the pale shades."""
    sample = Image.fromarray(np.vstack(pictures[::5]))
    common = [color for _, color in sorted(sample.getcolors(2**24))[-32:]]
    others = sample.quantize(95, Image.Quantize.MAXCOVERAGE).getpalette()
    palette = np.vstack([common, np.reshape(others, (-1, 3))]).astype(np.uint8)
    for picture in pictures:
        indexed = Image.fromarray(KDTree(palette).query(picture)[1].astype(np.uint8))
        indexed.putpalette(palette.tobytes())
        yield indexed


def take_still(notebook, code, note, name):
    """`note` is the gallery's sentence on what to do once the cell has run."""
    output = notebook.run(f"ex = {code}\nex")
    if step := re.match(r"Step (\d+)", note):
        notebook.execute(f"ex.seek({step[1]})")
    if button := re.search(r"[Pp]ress \*\*(.*)\*\*", note):
        output.get_by_role("button", name=button[1], exact=True).click()
        notebook.page.evaluate("document.activeElement.blur()")
    if page := re.match(r"Choose \*\*(.*)\*\*", note):
        choose(notebook, "Page", page[1])
    notebook.page.mouse.move(0, 0)
    notebook.settle()
    notebook.execute("for view in ex.views: ex.panel(view).wait()")
    (picture,) = in_one_palette([screen(notebook, ".svmw-main")])
    picture.save(DOCS / "images" / f"{name}.png", optimize=True)


def scenes(notebook):
    """Each picture of the animation, with its milliseconds."""
    root, mouse = open_explorer(notebook, "").locator(".svmw"), notebook.page.mouse
    yield screen(notebook), 1200
    for step in (*range(15), 17, 21, 26, 33, 45, 70):
        notebook.execute(f"ex.seek({step})")
        yield screen(notebook), 330 if step < 15 else 170
    notebook.execute("ex.seek(-1); ex.update(C=1.0)")  # A refit ends the solver's story.
    yield screen(notebook), 700

    start = np.array(notebook.value("max(ex.X[ex.y > 0].tolist(), key=lambda x: x[1])"))
    corner = [root.bounding_box()[axis] for axis in "xy"]
    mouse.move(*pixel(notebook, *start))
    mouse.down()
    for share in np.linspace(0, 1, 16):
        mouse.move(*(place := pixel(notebook, *(start + share * ((0.8, 2.4) - start)))))
        picture, outline = screen(notebook), ARROW + place - corner
        ImageDraw.Draw(picture).polygon(outline.ravel().tolist(), "black", "white")
        yield picture, 110 if 0 < share < 1 else 700
    mouse.up()
    mouse.move(0, 0)

    open_explorer(notebook, "'rings', kernel='poly', views=['data', 'lift']")
    for share in np.linspace(0, 1, 11):
        notebook.execute(f"ex.panel('lift').raised.value = {share}")
        yield screen(notebook), 110 if share else 900
    for turn in range(30, 70, 5):
        notebook.execute(f"ex.panel('lift').turn.value = {turn}")
        yield screen(notebook), 110 if turn < 65 else 1200

    race = "'three-points', models=rivals, kernel='linear', views=['landscape', 'convergence']"
    notebook.run(f"ex = sw.compare({race})\nex")
    for step in (*range(14), 16, 19, 23, 30, 45, 70, -1):
        notebook.execute(f"ex.seek({step})")
        yield screen(notebook), 200 if step >= 0 else 1800


def take_animation(notebook):
    pictures, durations = zip(*scenes(notebook), strict=True)
    first, *rest = in_one_palette(pictures)
    first.save(DOCS / "images" / "solve.gif", append_images=rest, duration=durations, loop=0)


def main(names):
    text = (DOCS / "gallery.md").read_text("utf-8")
    with open_lab() as lab, lab.notebook() as notebook:
        notebook.page.set_viewport_size({"width": 1280, "height": 720})
        notebook.execute(text.split("```")[1].removeprefix("python"))
        for code, note, name in ENTRY.findall(text):
            if name in names or not names:
                take_still(notebook, code, note, name)
        if "solve" in names or not names:
            take_animation(notebook)


if __name__ == "__main__":
    main(sys.argv[1:])
