"""Results through the templates: the web page, a notebook's card, LaTeX and the errata in Markdown."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import groupby

import jinja2

from proofs_checks.harness.results import Result

from . import prose
from .charts import chart
from .graph import draw
from .summary import MEANINGS, downstream, summarise, verdict_counts

PAPERS = {
    "LM": "Liu and Moitra, Learning GMMs with Nearly Optimal Robustness Guarantees (COLT 2022)",
    "DLS": "De, Long and Servedio, Density estimation for shift-invariant multidimensional distributions "
    "(arXiv:1811.03744)",
}


def web_page(results: Sequence[Result], seed: int, thorough: bool) -> str:
    """One self-contained page that works offline."""
    by_paper = groupby(results, key=lambda r: PAPERS.get(r.id.partition("-")[0], "Further statements"))
    return _render(
        "page.html",
        results={r.id: r for r in results},
        summary=summarise(results),
        counts=verdict_counts(results),
        meanings=MEANINGS,
        graphs=[(paper, draw(list(group))) for paper, group in by_paper],
        downstream=downstream(results),
        seed=seed,
        thorough=thorough,
    )


def notebook_card(result: Result) -> str:
    return _render("card.html", result=result)


def latex_summary(result: Result) -> str:
    return _render("summary.tex", result=result)


def errata_page(results: Sequence[Result]) -> str:
    return _render(
        "errata.md", results=[r for r in results if r.errata], downstream=downstream(results), papers=PAPERS
    )


def _render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("proofs_checks.reports"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    media = (
        prose.as_html,
        prose.as_latex,
        prose.as_markdown,
        prose.mathml,
        prose.latex_words,
        prose.markdown_words,
    )
    environment.filters |= {function.__name__: function for function in (*media, chart)}
    return environment
