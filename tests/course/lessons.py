"""Runs a notebook of the course in this process, so that tests use its own data and settings."""

import ast
from functools import cache

import nbformat
import numpy as np

from svm_widgets.extension.course import course_notebooks
from svm_widgets.widgets.base import BaseExplorer

NOTEBOOKS = {path.stem: nbformat.read(path, as_version=4) for path in course_notebooks()}


def sources(name, kind):
    return [cell.source for cell in NOTEBOOKS[name].cells if cell.cell_type == kind]


def _assigns(source, variable):
    statements = [node for node in ast.parse(source).body if isinstance(node, ast.Assign)]
    return any(ast.unparse(node.targets[0]) == variable for node in statements)


@cache
def _before_each_cell(name):
    namespace, states = {"display": lambda *shown: None}, {}
    for source in sources(name, "code"):
        states[source] = dict(namespace)
        exec(source, namespace)
    for value in namespace.values():
        if isinstance(value, BaseExplorer):
            value._lifetime.sleep()
    return states


def cell_source(name, variable):
    return next(source for source in sources(name, "code") if _assigns(source, variable))


def run_cell(name, variable, **answers):
    """The notebook's variables, right after a fresh run of the cell that first assigns one."""
    source = cell_source(name, variable)
    exec(source, namespace := _before_each_cell(name)[source] | answers)
    return namespace


def fresh(name, variable):
    return run_cell(name, variable)[variable]


def mistakes(frame):
    return int(np.sum(frame.trace.y * frame.decision <= 0))


def support(frame):
    return np.count_nonzero(frame.dual_coef)


def outside(frame):
    """The number of margin errors, or of points outside the tube or region."""
    return int(np.sum(frame.slack > 1e-9))


def slope(frame):
    return (frame.dual_coef @ frame.trace.X).item()
