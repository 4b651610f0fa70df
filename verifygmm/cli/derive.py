"""`verifygmm derive`: print a mixture's exact formulas."""

from enum import StrEnum
from typing import Annotated

import typer


class Formula(StrEnum):
    GENERATING_FUNCTION = "generating-function"
    OPERATOR = "operator"
    RECURRENCE = "recurrence"
    CHARACTERISTIC_FUNCTION = "characteristic-function"


def derive(
    formulas: Annotated[
        list[Formula] | None,
        typer.Argument(metavar="[FORMULA]...", help=f"Any of {', '.join(Formula)}. Default: all."),
    ] = None,
    components: Annotated[
        int | None, typer.Option("--components", "-k", metavar="K", help="Number of Gaussians. Default: 2.")
    ] = None,
    degree: Annotated[int, typer.Option(metavar="C", help="Degree of the polynomial weights.")] = 0,
    mean: Annotated[
        list[str] | None, typer.Option(metavar="VECTOR", help="One for each component, such as '1,-1/2'.")
    ] = None,
    covariance: Annotated[
        list[str] | None, typer.Option(metavar="MATRIX", help="One for each component, such as '2,1;1,s'.")
    ] = None,
    weight: Annotated[
        list[str] | None,
        typer.Option(metavar="POLYNOMIAL", help="One for each component, such as 0.3 or '1+x^2' or 'x1*x2'."),
    ] = None,
    minimal: Annotated[bool, typer.Option("--minimal", help="Use the operator of least order.")] = False,
    factored: Annotated[bool, typer.Option("--factored", help="Leave the operator as a product.")] = False,
    latex: Annotated[bool, typer.Option("--latex", help="Write amsmath instead of plain text.")] = False,
) -> None:
    """Derive the generating function, annihilator, recurrence or transform of a mixture, exactly."""
    from symbolic.derivation import LATEX, TEXT, Derivation, parse_expression, parse_gaussian

    means, covariances, weights = mean or [], covariance or [], weight or []
    if means or covariances or weights:
        k = len(means) if components is None else components
        if len(means) != k or len(covariances) != k or len(weights) not in (0, k):
            raise ValueError(
                "give one --mean, one --covariance and, if any, one --weight for each component; got "
                f"{len(means)}, {len(covariances)} and {len(weights)}"
                + (f" for -k {k}" if components else "")
            )
        gaussians = list(map(parse_gaussian, means, covariances))
        derivation = Derivation.of_components(
            gaussians, list(map(parse_expression, weights)), degree, minimal
        )
    else:
        derivation = Derivation.generic(2 if components is None else components, degree, minimal)

    notation = LATEX if latex else TEXT
    writers = {
        Formula.GENERATING_FUNCTION: lambda: derivation.generating_function(notation),
        Formula.OPERATOR: lambda: derivation.operator(notation, factored),
        Formula.RECURRENCE: lambda: derivation.recurrence(notation, factored),
        Formula.CHARACTERISTIC_FUNCTION: lambda: derivation.characteristic_function(notation),
    }
    chosen = formulas or list(Formula)
    heading = (notation.choose("# ", "% ") + "{}\n") * (len(chosen) > 1)
    typer.echo("\n\n".join(heading.format(formula) + writers[formula]() for formula in chosen))
