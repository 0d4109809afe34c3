import hashlib
import json
from importlib.resources import files


def test_the_scripts_address_changes_with_its_text():
    """Browsers are told to keep an extension's files for a year, and would miss an upgrade."""
    tiles = files("svm_widgets.extension") / "tiles"
    address = json.loads((tiles / "package.json").read_text())["jupyterlab"]["_build"]["load"]
    name = address.partition("?")[0]
    digest = hashlib.sha256((tiles / name).read_text(encoding="utf-8").encode()).hexdigest()
    assert address == f"{name}?v={digest[:8]}"
