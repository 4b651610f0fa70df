import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import verifygmm
from verifygmm import load, save
from verifygmm.files.models import KINDS
from verifygmm.files.values import decode, encode

FIXTURES = Path(__file__).with_name("models")


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 2)) + 6 * (rng.random((600, 1)) < 0.3)
    x[:20] = rng.normal(30, 0.1, (20, 2))
    return pd.DataFrame(np.maximum(x, [-1.5, -9]), columns=["größe", "mass"])


@pytest.mark.filterwarnings("ignore:Rows pile up")
@pytest.mark.parametrize("kind", KINDS)
def test_a_loaded_model_is_the_saved_one(kind, table, tmp_path):
    parameters = {"n_components": 2} if KINDS[kind] else {}
    model = getattr(verifygmm, kind)(random_state=0, **parameters).fit(table)
    save(model, tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert loaded.get_params() == model.get_params()
    assert vars(loaded).keys() == vars(model).keys()
    np.testing.assert_array_equal(loaded.score_samples(table), model.score_samples(table))
    np.testing.assert_array_equal(loaded.flag_outliers(table), model.flag_outliers(table))
    np.testing.assert_equal(loaded.sample(5, random_state=1), model.sample(5, random_state=1))


@pytest.mark.parametrize("kind", KINDS)
def test_files_of_format_1_still_open_whole(kind, tmp_path):
    """These files are never regenerated: if this fails, the change has broken users' saved models."""
    expected = json.loads((FIXTURES / "scores.json").read_text())
    model = load(FIXTURES / f"{kind}.json")
    points = pd.DataFrame(expected["points"], columns=model.feature_names_in_)
    np.testing.assert_allclose(model.score_samples(points), expected[kind], rtol=1e-9)
    assert model.flag_outliers(points).tolist() == [False, False, True]


def test_values_survive_strict_json():
    value = [np.array([[np.inf, -0.1]]), (np.nan, None), {"type": np.zeros((0, 3), dtype=bool)}]
    np.testing.assert_equal(decode(json.loads(json.dumps(encode(value), allow_nan=False))), value)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer"),
        ({"format": "1"}, "not a model file"),
        ({"kind": "save"}, "its kind is 'save'"),
        ({"weights": [0.9, 0.9]}, "sum to 1"),
        ({"covariances": [[[1, 2], [2, 1]]] * 2}, "not positive definite"),
        ({"columns": ["a"]}, "not 2 distinct names"),
        ({"fitted": {}}, "lacks"),
        ({"parameters": {"random_state": {"type": "pathlib.Path", "fields": {}}}}, "unknown kind of value"),
    ],
)
def test_an_invalid_file_is_refused_with_the_cause(change, message, tmp_path):
    document = json.loads((FIXTURES / "RobustGaussianMixture.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(document | change))
    with pytest.raises(ValueError, match=message):
        load(tmp_path / "model.json")


def test_a_file_with_only_a_mixture_is_told_what_it_lacks(tmp_path):
    document = json.loads((FIXTURES / "RobustGaussianMixture.json").read_text())
    del document["fitted"], document["parameters"]
    (tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match="lacks the 'fitted' state, which only"):
        load(tmp_path / "model.json")


def test_a_truncated_file_is_called_damaged(tmp_path):
    (tmp_path / "model.json").write_bytes((FIXTURES / "RobustGaussianMixture.json").read_bytes()[:300])
    with pytest.raises(ValueError, match="damaged"):
        load(tmp_path / "model.json")
