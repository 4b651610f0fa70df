import pytest

from proofs_checks import get_claim, select_claims


def ids(*names):
    return [claim.id for claim in select_claims(*names)]


def test_both_papers_are_covered():
    assert (len(ids("LM")), len(ids("DLS"))) == (79, 42)


def test_every_record_is_complete():
    known = set(ids())
    for claim in select_claims():
        assert claim.statement and claim.false_variants, claim.id
        assert {*claim.uses, claim.restates or claim.id} <= known, claim.id


def test_a_prefix_ends_where_a_number_does():
    assert ids("dls-1") == ["DLS-1"]
    assert ids("LM-5.1", "LM-6")[:3] == ["LM-5.1", "LM-6.3", "LM-6.4"]


def test_an_unknown_id_names_the_nearest():
    with pytest.raises(ValueError, match=r"'LM-4\.99'; the nearest are LM-4\.9"):
        get_claim("LM-4.99")
