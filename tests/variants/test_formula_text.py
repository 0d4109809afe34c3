import itertools

import pytest
from matplotlib.mathtext import MathTextParser

from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.variants import VARIANTS
from svm_widgets.variants.formulas import Formulas


def written(name, notation, page, intercept=True, weighted=False, **options):
    variant, notation = VARIANTS[name], NOTATIONS[notation]
    intercept = intercept and variant.optional_intercept
    symbols = notation.symbols(variant)
    formulas = Formulas(variant, symbols, notation.unit_box, intercept, weighted, **options)
    return "".join("".join(getattr(formulas, page)()).split())


@pytest.mark.parametrize(
    ("name", "notation", "page", "expected"),
    [
        ("c-svc", "alpha", "primal", r"\frac{1}{2} \|w\|^2 + C \sum \xi_i"),
        ("c-svc", "lambda", "primal", r"\sum \xi_i + \frac{\lambda}{2} \|w\|^2"),
        ("c-svc", "alpha", "lagrangian", r"- \sum \beta_i \xi_i"),
        ("c-svc", "alpha", "dual", r"\frac{1}{2} \alpha^\top Q \alpha - \sum \alpha_i"),
        ("c-svc", "lambda", "dual", r"0 \leq \gamma_i \leq 1"),
        ("hard-svc", "alpha", "dual", r"\alpha_i \geq 0"),
        ("squared-svc", "alpha", "dual", r"\sum \alpha_i^2 / (4 C)"),
        ("nu-svc", "lambda", "primal", r"- \nu\rho + \frac{1}{n} \sum \xi_i"),
        ("nu-svc", "lambda", "dual", r"\sum \gamma_i = \nu,"),
        ("nu-svc", "alpha", "dual", r"\sum \alpha_i = \nu n"),
        ("epsilon-svr", "alpha", "dual", r"\varepsilon \sum (\alpha_i + \alpha_i^*)"),
        ("epsilon-svr", "alpha", "lagrangian", r"(\eta_i \xi_i + \eta_i^* \xi_i^*)"),
        ("epsilon-svr", "lambda", "solution", r"\frac{1}{\lambda} \sum (\gamma_i^+ - \gamma_i^-)"),
        ("nu-svr", "alpha", "dual", r"\sum (\alpha_i + \alpha_i^*) = C \nu n"),
        ("nu-svr", "lambda", "primal", r"\nu n \varepsilon + \sum \xi_i + \frac{\lambda}{2}"),
        ("ls-svr", "alpha", "primal", r"y_i - f_i \leq \xi_i"),
        ("one-class", "alpha", "solution", r"k(x_i, x) - \rho"),
        ("svdd", "alpha", "dual", r"0 \leq \alpha_i \leq 1 / (\nu n)"),
    ],
)
def test_formulas_match_the_textbook(name, notation, page, expected):
    assert "".join(expected.split()) in written(name, notation, page)


def test_without_an_intercept_b_and_its_equality_are_gone():
    assert "+b" in written("c-svc", "alpha", "solution")
    assert "+b" not in written("c-svc", "alpha", "solution", intercept=False)
    assert "=0" in written("c-svc", "alpha", "dual")
    assert "=0" not in written("c-svc", "alpha", "dual", intercept=False)


def test_weights_and_lopsided_prices_enter_the_caps():
    assert r"\leqCm_i" in written("c-svc", "alpha", "dual", weighted=True)
    dual = written("quantile-svr", "alpha", "dual")
    assert r"\alpha_i\leq\tauC" in dual
    assert r"\alpha_i^*\leq(1-\tau)C" in dual


@pytest.mark.parametrize("name", VARIANTS)
def test_each_notation_keeps_to_its_own_letters(name):
    pages = ("primal", "lagrangian", "dual", "solution")
    for page, weighted in itertools.product(pages, (False, True)):
        alpha, lam = (written(name, notation, page, weighted=weighted) for notation in NOTATIONS)
        assert r"\gamma" not in alpha
        assert r"\lambda" not in alpha
        assert r"\alpha" not in lam
        assert "C" not in lam


@pytest.mark.parametrize("name", VARIANTS)
def test_the_linear_kernel_needs_no_feature_map(name):
    for page in ("primal", "solution"):
        assert r"\phi" in written(name, "alpha", page, kernel="rbf")
        assert r"\phi" not in written(name, "alpha", page, kernel="linear")


@pytest.mark.parametrize("name", VARIANTS)
def test_matplotlib_can_set_every_formula(name):
    variant, lines = VARIANTS[name], set()
    for notation, kernel in zip(NOTATIONS.values(), ("rbf", "sigmoid"), strict=True):
        symbols, intercept = notation.symbols(variant), variant.optional_intercept
        each = Formulas(variant, symbols, notation.unit_box, intercept, kernel == "rbf", kernel)
        lines |= {*each.primal(), *each.lagrangian(), *each.dual(), *each.solution()}
    assert all(MathTextParser("path").parse(f"${line}$").width > 0 for line in lines)
