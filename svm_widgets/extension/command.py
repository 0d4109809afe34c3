"""The `svm-widgets` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from svm_widgets.extension.course import (
    DEFAULT_FOLDER,
    STARTER,
    copy_course,
    course_folder,
    course_notebooks,
    lessons_folder,
)

# A page that closes ends its kernel. Culling is for pages that could not say so; it spares any
# kernel that is busy or has a page connected.
END_KERNELS = [
    "--Voila.identity_provider_class=svm_widgets.extension.visitors.VisitorIdentity",
    "--MappingKernelManager.cull_idle_timeout=120",
    "--MappingKernelManager.cull_interval=15",
]


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command line. What follows `--` goes to JupyterLab or Voila as it is."""
    argv = list(sys.argv[1:] if argv is None else argv)
    cut = argv.index("--") if "--" in argv else len(argv)
    arguments = _parser().parse_args(argv[:cut])
    arguments.passed_on = argv[cut + 1 :]
    arguments.run(arguments)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="svm-widgets", description="Train, animate and inspect support vector machines."
    )
    parser.add_argument("--version", action="version", version=version("svm-widgets"))
    parser.set_defaults(run=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    course = command("course", "copy the course, never over your files, and open it in JupyterLab")
    course.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR",
        help=f"where the copy goes (default: here if this is a copy, or else {DEFAULT_FOLDER})",
    )  # fmt: skip
    course.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    course.set_defaults(run=_course)

    app = command("app", "serve the explorer with Voila, with no code on screen")
    app.add_argument(
        "notebook", nargs="?", type=Path, default=STARTER, help="a notebook of your own to serve"
    )
    app.add_argument(
        "--ip", default="127.0.0.1", help="the address to listen on (default: this computer only)"
    )
    app.set_defaults(run=_app)

    for server, name in ((course, "JupyterLab"), (app, "Voila")):
        server.add_argument("--port", type=int, help="the port to listen on")
        server.add_argument("--no-browser", action="store_true", help="only print the address")
        server.epilog = f"Options after -- go to {name}."

    command("compile", "compile the solver now, so that no first cell waits").set_defaults(
        run=_compile
    )
    return parser


def _course(arguments: argparse.Namespace) -> None:
    root = (arguments.folder or course_folder(Path.cwd())).expanduser().resolve()
    lessons = course_notebooks()
    try:
        folder = lessons_folder(root)
        copied = copy_course(folder)
    except OSError as error:
        sys.exit(f"Cannot copy the course to {root}: {error.strerror}. Name another folder.")
    kept = len(lessons) - len(copied)
    if folder != root:
        print(f"Your copy of the first edition stays in {root}, and still runs.")
    print(f"The course is in {folder}: {len(copied)} copied, {kept} already there and left alone.")
    if not arguments.copy_only:
        first = f"/lab/tree/{(folder / lessons[0].name).relative_to(root).as_posix()}"
        options = [f"--ServerApp.root_dir={root}", f"--LabApp.default_url={first}"]
        _serve("jupyterlab", "labapp", options, arguments)


def _app(arguments: argparse.Namespace) -> None:
    if not arguments.notebook.is_file():
        sys.exit(f"There is no notebook {arguments.notebook}; leave it out to serve the explorer.")
    options = [str(arguments.notebook.resolve()), f"--Voila.ip={arguments.ip}", *END_KERNELS]
    _serve("voila", "app", options, arguments)


def _serve(package: str, module: str, options: list[str], arguments: argparse.Namespace) -> None:
    """Become the server, so that Ctrl-C and its exit status are the server's own."""
    if find_spec(package) is None:
        sys.exit(f"This command needs {package}. Install it with: pip install {package}")
    if arguments.port is not None:
        options.append(f"--port={arguments.port}")
    if arguments.no_browser:
        options.append("--no-browser")
    # The servers refuse an option that is given twice, so the user's replaces ours.
    theirs = {option.partition("=")[0] for option in arguments.passed_on}
    ours = [option for option in options if option.partition("=")[0] not in theirs]
    sys.argv = [package, *ours, *arguments.passed_on]
    import_module(f"{package}.{module}").main()


def _compile(_: argparse.Namespace) -> None:
    from svm_widgets.solvers import warm_up

    warm_up(large=True)
    print("The solver is compiled.")
