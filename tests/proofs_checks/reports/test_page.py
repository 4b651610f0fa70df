"""The report, in a real browser that is offline."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from proofs_checks import Claim, Erratum
from proofs_checks.reports.documents import web_page

MARKUP = "<img src=x onerror=\"document.title='ran'\">"


def growth(evidence, power=1):
    evidence.exponent("cost", [1, 2, 4], [1, 4, 16], at_most=power, against="n")


CLAIMS = [
    Claim(
        "A-1", "Growth", growth, r"$\frac{a}{b}$", errata=[Erratum("typo", "$n$", "$n^3$", fix={"power": 3})]
    ),
    Claim("A-2", "Rounding", lambda e: e.at_most(0.5, 1), "Halves are small.", uses=["A-1"]),
    Claim(
        "A-3",
        MARKUP,
        lambda e: e.equal(1, 2, MARKUP),
        rf"$\text{{{MARKUP}}}\href{{javascript:1}}{{x}}$",
        uses=["A-2"],
    ),
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(web_page([claim.run() for claim in CLAIMS], seed=0, thorough=False), encoding="utf-8")
    page = browser.new_context(offline=True).new_page()
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(path.as_uri())
    yield page
    assert (requests, errors) == ([path.as_uri()], [])


def shown(page):
    return [card.get_attribute("id") for card in page.locator("#statements article:visible").all()]


def test_formulas_are_typeset_and_sweeps_plotted(page):
    top, bottom = (part.bounding_box() for part in page.locator("[id='A-1'] mfrac > *").all())
    assert top["y"] < bottom["y"]
    assert page.locator("[id='A-1'] figure circle").count() == 3


def test_the_graph_runs_left_to_right_in_the_verdicts_colours(page):
    nodes = page.locator(".graph a rect").all()
    lefts = [node.bounding_box()["x"] for node in nodes]
    assert lefts == sorted(set(lefts))
    assert len({node.evaluate("node => getComputedStyle(node).fill") for node in nodes}) == 3


def test_an_erratum_shows_both_forms_side_by_side_and_what_follows(page):
    printed, corrected = (
        page.locator(f"#errata .{side}").bounding_box() for side in ("printed", "corrected")
    )
    assert printed["y"] == corrected["y"]
    assert "Downstream: A-2, A-3" in page.locator("#errata").inner_text()


def test_search_and_filter_narrow_the_page_and_a_link_lifts_them(page):
    page.fill("#search", "HALVES")
    assert shown(page) == ["A-2"]
    page.fill("#search", "")
    page.select_option("#show", "refuted")
    assert shown(page) == ["A-3"]
    page.click(".graph a[data-id='A-1']")
    assert shown(page) == ["A-1", "A-2", "A-3"]


def test_a_claims_text_stays_text(page):
    assert page.locator("img, math [href]").count() == 0
    assert MARKUP in page.locator("[id='A-3'] h3").inner_text()
