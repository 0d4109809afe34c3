"""`%svm`: open an explorer from one line."""

import os
import re
import shlex
from collections.abc import Mapping, Sized
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic_arguments import MagicArgumentParser

import svm_widgets as sw
from svm_widgets.datasets import Dataset, load
from svm_widgets.datasets.columns import folded
from svm_widgets.datasets.tables import has_column_names, refuse_path
from svm_widgets.errors import choose
from svm_widgets.kernels import KERNELS
from svm_widgets.session.settings import Settings
from svm_widgets.solvers import SOLVERS
from svm_widgets.variants import PARAMETERS

_EXAMPLES = """examples:
  %svm
  %svm sinc --model nu-svr --nu 0.2
  %svm df species --views data kkt
  explorer = %svm X y --model my_pipeline --test X_test y_test"""


def gamma(text: str) -> float | str:
    return text if text in ("scale", "auto") else float(text)


def _parser() -> MagicArgumentParser:
    parser = MagicArgumentParser(
        prog="%svm", description="Train an SVM and open it in an explorer.", epilog=_EXAMPLES
    )
    parser.allow_abbrev = False
    option = parser.add_argument
    option(
        "data", nargs="?", help="a variable that holds an array or a table, or a data set's name"
    )
    option("target", nargs="?", help="a column's name, or a variable that holds the target")
    option("-h", "--help", action="store_true", default=None, help="show this help")
    option("--model", help="a variant such as nu-svc, or a variable that holds a model")
    option("--kernel", help=", ".join(KERNELS))
    for name, parameter in PARAMETERS.items():
        short = [f"-{name}"] * (len(name) == 1)
        option(f"--{name}", *short, type=float, help=parameter.meaning)
    option("--lam", type=float, help="the weight of the regulariser, 1/C")
    option("--gamma", type=gamma, help="the kernel's gamma: a number, scale or auto")
    option("--degree", type=int, help="the degree of the poly kernel")
    option("--coef0", type=float, help="the constant of the poly and sigmoid kernels")
    option("--no-intercept", dest="fit_intercept", action="store_false", default=None, help="b = 0")
    option("--solver", help=", ".join(SOLVERS))
    option("--selection", help="the rule by which SMO picks a pair")
    option("--test", nargs="+", metavar="VARIABLE", help="held-out data: a table, or X and y")
    option("--split", type=float, help="the share of the rows to hold out")
    option("--views", nargs="+", metavar="VIEW", help="the views to show")
    option("--controls", nargs="*", metavar="CONTROL", help="the controls to show")
    option("--notation", help="alpha or lambda")
    return parser


def register(shell: Any) -> None:
    parser = _parser()

    def svm(line: str) -> Any:
        try:
            return _open(parser, line, shell.user_ns)
        except (ValueError, UsageError) as error:
            # IPython shows a UsageError as one line, with no traceback.
            cause = _expression_in(line, shell.user_ns) or str(error).rstrip(".") + "."
            raise UsageError(f"{cause} See %svm --help.") from error

    svm.__doc__ = parser.format_help()
    shell.register_magic_function(svm, "line")


def _open(parser: MagicArgumentParser, line: str, variables: Mapping[str, Any]) -> Any:
    parsed = vars(parser.parse_args(shlex.split(line)))
    options = {name: value for name, value in parsed.items() if value is not None}
    if options.pop("help", False):
        print(parser.format_help())
        return None
    arguments = _look_up(options, variables)
    if "model" not in options and (model := _implied_model(options, arguments)):
        options["model"] = model
    explorer = sw.explore(*arguments, **options)
    opened = Settings(variant=explorer.variant, kernel=explorer.kernel, solver=explorer.solver)
    for name in options:
        if not opened.applies(name):
            flag = "no-intercept" if name == "fit_intercept" else name
            print(f"--{flag} has no effect on this {explorer.variant} with its kernel and solver.")
    return explorer


def _implied_model(options: Mapping[str, Any], arguments: list[Any]) -> str | None:
    """The first variant for this data that has the parameters given: --nu asks for a ν model."""
    given = PARAMETERS.keys() & options.keys()
    if not given:
        return None
    task = load(*arguments).task if arguments else None
    having = (v for v in sw.VARIANTS.values() if given <= set(v.parameters))
    return next((variant.name for variant in having if task in (None, variant.task)), None)


def _expression_in(line: str, variables: Mapping[str, Any]) -> str | None:
    """What to say if a word indexes, calls or computes with a variable."""
    for match in re.finditer(r"(?<!\S)(\w+)(?:[\[(*+]|\.(\w+))\S*", line):
        word, name, attribute = match[0], match[1], match[2]
        if name in variables and (attribute is None or hasattr(variables[name], attribute)):
            return (
                f"{word!r} is a Python expression, and %svm takes only names. Assign it to a "
                "variable first, or call sw.explore."
            )
    return None


def _look_up(options: dict[str, Any], variables: Mapping[str, Any]) -> list[Any]:
    """Put the user's variables in place of their names, and take out the data and the target."""

    def named(what: str, name: str, built_in: Any = ()) -> Any:
        if name in variables:
            return variables[name]
        data_like = [key for key, value in variables.items() if _is_data_or_model(key, value)]
        return choose(what, name, [*built_in, *data_like])

    def data_named(what: str, name: str, built_in: Any = ()) -> Any:
        value = named(what, name, built_in)
        if isinstance(value, Sized | Dataset | os.PathLike):
            return value
        cause = f"The variable {name!r} is of type {type(value).__name__}, not an array or a table"
        if name not in built_in:
            raise ValueError(f"{cause}; name a variable that holds data.")
        print(f"{cause}, so this is the data set of that name.")
        return name

    if "model" in options and options["model"] not in sw.VARIANTS:
        options["model"] = named("model or variable", options["model"], sw.VARIANTS)
    if "test" in options:
        held_out = tuple(data_named("variable", name) for name in options["test"])
        options["test"] = held_out[0] if len(held_out) == 1 else held_out
    if "data" not in options:
        return []
    if options["data"] not in variables:
        refuse_path(options["data"])
    data = data_named("variable or data set", options.pop("data"), sw.DATASETS)
    if "target" not in options:
        return [data]
    target = options.pop("target")
    # A column wins over a variable of the same name: a notebook is full of old `y`s.
    is_column = folded(target) in map(folded, getattr(data, "columns", ()))
    if is_column or (has_column_names(data) and target not in variables):
        return [data, target]
    return [data, data_named("variable", target)]


def _is_data_or_model(name: str, value: Any) -> bool:
    return not name.startswith("_") and any(hasattr(type(value), key) for key in ("shape", "fit"))
