"""What an installer would choose on other machines. The resolver needs the package index.

Set SVM_WIDGETS_EVERY_PYTHON=1 to try each Python on each machine, which takes some minutes.
"""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
    "project"
]
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
TRIED = PYTHONS if os.environ.get("SVM_WIDGETS_EVERY_PYTHON") else ["3.13"]
# uv's name, the values of three markers, and the Pythons for which Numba has a wheel there.
MACHINES = [
    ("x86_64-manylinux_2_28", "linux", "x86_64", "6.8.0-45-generic", PYTHONS),
    ("aarch64-manylinux_2_28", "linux", "aarch64", "6.6.31+rpt-rpi-v8", PYTHONS),
    ("x86_64-pc-windows-msvc", "win32", "AMD64", "11", PYTHONS),
    ("aarch64-pc-windows-msvc", "win32", "ARM64", "11", PYTHONS[1:4]),
    *(("aarch64-apple-darwin", "darwin", "arm64", f"{n}.6.0", PYTHONS) for n in (22, 23, 24)),
    *(("x86_64-apple-darwin", "darwin", "x86_64", f"{n}.6.0", PYTHONS[:3]) for n in (22, 23, 24)),
]
# Google Colab in August 2026, from github.com/googlecolab/backend-info.
COLAB = """
    bqplot==0.12.47 contourpy==1.3.3 cvxopt==1.3.2 ipykernel==6.17.1 ipython==7.34.0
    ipywidgets==7.7.1 joblib==1.5.3 llvmlite==0.44.0 matplotlib==3.10.0 numba==0.61.2 numpy==2.1.3
    pandas==2.2.3 pillow==11.3.0 scikit-learn==1.6.1 scipy==1.16.3 tqdm==4.67.3 traitlets==5.7.1
"""

pytestmark = pytest.mark.skipif(shutil.which("uv") is None, reason="the resolver is uv's")


class Machine:
    def __init__(self, target, system, processor, release, python):
        self.options = ["--python-platform", target, "--python-version", python]
        self.markers = {
            "sys_platform": system,
            "platform_machine": processor,
            "platform_release": release,
            "python_version": python,
        }
        self.environment = {"UV_PYTHON_DOWNLOADS": "never"}
        if system == "darwin":
            self.environment["MACOSX_DEPLOYMENT_TARGET"] = f"{int(release[:2]) - 9}.0"

    def needs(self, *extras):
        """The markers are evaluated here, as pip does it, since uv knows no other release."""
        lines = [line for extra in extras for line in PROJECT["optional-dependencies"][extra]]
        return [
            f"{each.name}{each.specifier}"
            for each in map(Requirement, [*PROJECT["dependencies"], *lines])
            if each.name != PROJECT["name"]
            and (each.marker is None or each.marker.evaluate(self.markers))
        ]

    def resolve(self, requirements, *options):
        return subprocess.run(
            ["uv", "pip", "compile", "-", "--no-header", "--no-annotate", *self.options, *options],
            input="\n".join(requirements),
            env=os.environ | self.environment,
            capture_output=True,
            text=True,
        )


@pytest.mark.parametrize(
    "machine",
    [(*machine, python) for *machine, pythons in MACHINES for python in pythons if python in TRIED],
    ids=lambda machine: "-".join(machine[1:]),
)
def test_all_that_is_chosen_has_a_wheel_and_cvxopt_comes_wherever_it_has_one(machine):
    machine = Machine(*machine)
    chosen = machine.resolve(machine.needs("lab", "app", "server"))
    assert chosen.returncode == 0, chosen.stderr
    wheels = machine.resolve(chosen.stdout.split(), "--no-deps", "--only-binary=:all:")
    assert wheels.returncode == 0, wheels.stderr
    cvxopt = machine.resolve(["cvxopt>=1.3.2"], "--only-binary=:all:")
    assert ("cvxopt==" in chosen.stdout) == (cvxopt.returncode == 0), cvxopt.stderr


def test_installing_on_colab_replaces_nothing():
    colab = Machine(*MACHINES[0][:4], "3.13")
    together = colab.resolve([*colab.needs(), *COLAB.split()])
    assert together.returncode == 0, together.stderr
