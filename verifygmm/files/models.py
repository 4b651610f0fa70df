"""Fitted estimators as versioned JSON files."""

import dataclasses
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

import verifygmm

from ..data import Rows
from ..distributions import GaussianMixture, PolynomialGaussianMixture
from ..estimator import DensityEstimator
from .atomic import replacing
from .values import decode, encode

FORMAT = 1

# Each kind of estimator, and the distribution whose parameters stand at the top of its file as plain lists.
KINDS: dict[str, Any] = {
    "RobustGaussianMixture": GaussianMixture,
    "HermiteMixtureDensity": PolynomialGaussianMixture,
    "FourierDensity": None,
}


def save(estimator: DensityEstimator, path: str | os.PathLike[str]) -> None:
    """Write a fitted estimator as JSON, atomically. `load` gives back one that scores identically.

    A `random_state` that is a generator rather than a number is saved as None.
    """
    kind = type(estimator).__name__
    if kind not in KINDS:
        raise ValueError(f"Only {', '.join(KINDS)} can be saved, not {kind}.")
    check_is_fitted(estimator)
    parameters = estimator.get_params(deep=False)
    fitted = {name: value for name, value in vars(estimator).items() if name.endswith("_")}
    if not isinstance(estimator.random_state, int | np.integer):
        parameters["random_state"] = None
    names = fitted.pop("feature_names_in_", None)
    fitted |= {name: value for name, value in vars(estimator).items() if _is_private_state(name)}

    document = {"format": FORMAT, "kind": kind, "columns": None if names is None else list(names)}
    if KINDS[kind]:
        mixture = fitted.pop("distribution_")
        for name in ("weights", *_field_names(KINDS[kind])):
            document[name] = getattr(mixture, name).tolist()
    document["parameters"] = {name: encode(value) for name, value in parameters.items()}
    document["fitted"] = {name: encode(value) for name, value in fitted.items()}

    lines = (f" {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in document.items())
    with replacing(path) as draft:
        draft.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def load(path: str | os.PathLike[str]) -> Any:
    """Read the estimator that `save` or `verifygmm fit --out` wrote. Nothing in the file is executed.

    Raises ValueError if the file is damaged, is no model, or comes from a newer version.
    """
    try:
        document = json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged, or is not a model file: it is not JSON ({error}).") from error
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is not int or version < 1 or "kind" not in document:
        raise ValueError(f"{path} is not a model file: it lacks a format number or a kind.")
    if version > FORMAT:
        raise ValueError(f"{path} has format {version}, newer than this version reads. Upgrade verifygmm.")
    try:
        return _rebuilt(document)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise ValueError(f"{path} is not a valid model: {reason}") from error


def _rebuilt(document: dict[str, Any]) -> DensityEstimator:
    kind = document["kind"]
    if kind not in KINDS:
        raise ValueError(f"its kind is {kind!r}, not one of {', '.join(KINDS)}")
    if "fitted" not in document:
        raise ValueError("it lacks the 'fitted' state, which only `verifygmm fit --out` and `save` write")
    state = {name: decode(value) for name, value in document["fitted"].items()}
    if KINDS[kind]:
        state["distribution_"] = KINDS[kind](*(document[name] for name in _field_names(KINDS[kind])))
        if not np.array_equal(state["distribution_"].weights, document["weights"]):
            raise ValueError("its weights and its coefficients disagree")
    n_columns, columns = state["n_features_in_"], document["columns"]
    if columns is not None:
        if (
            not isinstance(columns, list)
            or len({name for name in columns if isinstance(name, str)}) != n_columns
        ):
            raise ValueError(f"its columns are not {n_columns} distinct names")
        state["feature_names_in_"] = np.array(columns, dtype=object)
    parameters = {name: decode(value) for name, value in document["parameters"].items()}
    estimator = getattr(verifygmm, kind)(**parameters)
    vars(estimator).update(state)

    # Using the model once exposes parts that do not fit together.
    draws = estimator.distribution_.sample(8, 0)
    scores = np.append(estimator.distribution_.log_density(draws), state["outlier_thresholds_"].at(0.01))
    if draws.shape[1] != n_columns or not np.isfinite(scores).all():
        raise ValueError(f"its numbers do not describe a density in {n_columns} columns")
    if hasattr(estimator, "row_weights"):
        estimator.row_weights(Rows(draws, columns=columns or ()))
    return estimator


def _field_names(distribution: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(distribution)]


def _is_private_state(name: str) -> bool:
    return name.startswith("_") and not name.startswith(("_metadata", "_sklearn", "_skl_"))
