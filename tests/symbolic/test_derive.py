import re
import shutil
import subprocess

import pytest
import sympy
from sympy.parsing.sympy_parser import convert_xor, parse_expr, standard_transformations
from typer.testing import CliRunner

from symbolic import Gaussian, Mixture, annihilator
from symbolic.derivation import parse_expression
from verifygmm.cli import app

PLANE = (
    "--mean 0,m --covariance 2,1/2;1/2,s --weight 1/3+x1*x2 --mean 1,-1 --covariance 1,0;0,1 --weight 0.25"
)


def derive(arguments):
    return CliRunner().invoke(app, ["derive", *arguments.split()], catch_exceptions=False).output


def read(text, **names):
    return parse_expr(text, names, (*standard_transformations, convert_xor))


def right_sides(output):
    return dict(re.findall(r"^(\S.*?) = (.*)$", output.replace("\n    ", " "), re.MULTILINE))


def test_printed_operator_reads_back():
    printed = right_sides(derive("operator -k 3"))
    pairs = zip(sympy.symbols("mu_1:4"), sympy.symbols("Sigma_1:4"), strict=True)
    assert [read(printed[f"R_{j}"]) for j in range(8)] == annihilator(pairs).coefficients()


def test_printed_closed_forms_read_back():
    m, s, x1, x2 = sympy.symbols("m s x1 x2")
    gaussians = [Gaussian([0, m], [[2, 0.5], [0.5, s]]), Gaussian([1, -1], sympy.eye(2))]
    mixture = Mixture([x1 * x2 + sympy.Rational(1, 3), 0.25], gaussians)
    series, transform = right_sides(derive(f"generating-function characteristic-function {PLANE}")).values()
    assert sympy.expand(read(series) - mixture.generating_function()) == 0
    assert sympy.expand(read(transform, i=sympy.I) - mixture.adjusted_characteristic_function()) == 0


@pytest.mark.parametrize("option", ["", "--minimal"])
def test_printed_recurrence_holds(option):
    output = derive(f"recurrence --mean 1 --covariance 3 --mean -2 --covariance 1/2 {option}")
    moments = Mixture([1, 5], [Gaussian(1, 3), Gaussian(-2, 0.5)]).hermite_moments(9)
    assert sympy.expand(read(right_sides(output)["0"], h=moments, n=5)) == 0


def test_factored_form_needs_no_expansion():
    assert "D = D_6^64 D_5^32 D_4^16 D_3^8 D_2^4 D_1^2\n" in derive("-k 6 --degree 1 --factored")


def test_lines_are_broken():
    assert max(map(len, derive("-k 3").splitlines())) <= 100


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_within_the_margins(tmp_path):
    body = "".join(derive(f"--latex {options}") for options in ("-k 3", "--degree 2 --factored", PLANE))
    source = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(source)
    command = ["pdflatex", "-halt-on-error", "paper.tex"]
    assert b"Overfull" not in subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-k 5", "over 100,000 terms.*--factored"),
        ("-k 6", "too large for memory.*--factored"),
        ("-k 0", "at least 1"),
        ("-k 1000", "limits are"),
        ("--minimal --factored", "no factored form"),
        ("--mean 0,0 --covariance 1,2;2,1", "not positive definite"),
        ("--mean 0,0 --covariance 1,0;0", "2 × 2"),
        ("--mean 0", "for each component"),
        ("--mean y --covariance 1", "reserved"),
        ("--mean w_1 --covariance 1", "reserved for a weight"),
        ("--mean 0 --covariance 1 --weight x2", "polynomial in x,"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        derive(arguments)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "2x",
        "abs(1)",
        "a.b",
        "'a'",
        "1/0",
        "1/a",
        "nan",
        "1e999",
        "9^9^9",
        "((9^9)^9)^9",
        "a^-1",
        "1" * 500,
    ],
)
def test_only_polynomial_arithmetic_is_read(text):
    with pytest.raises(ValueError, match="cannot read|over the limit"):
        parse_expression(text)
