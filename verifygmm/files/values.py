"""A fitted estimator's values as JSON, and back, without running anything that a file names.

Numbers, strings, None and lists stand for themselves. Anything else is an object with a "type".
"""

import dataclasses
import importlib
import math
import pkgutil
from functools import cache
from typing import Any

import numpy as np

# Records may come from these parts of the library. Their names are part of the file format.
PACKAGES = ("data", "distributions", "fourier", "mixtures", "moment_learner", "outliers", "robust")


def encode(value: Any) -> Any:
    """Plain JSON data from which `decode` rebuilds the value exactly.

    >>> encode((1.5, np.array([2, 3])))
    {'type': 'tuple', 'items': [1.5, {'type': 'array', 'dtype': 'int64', 'shape': [2], 'items': [2, 3]}]}
    """
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"type": "float", "text": str(value)}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        items = value.ravel().tolist()
        items = items if np.isfinite(value).all() else [x if math.isfinite(x) else str(x) for x in items]
        return {"type": "array", "dtype": value.dtype.name, "shape": list(value.shape), "items": items}
    if fields := _fields(type(value)):
        return {"type": _tag(type(value)), "fields": {name: encode(getattr(value, name)) for name in fields}}
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"type": "tuple", "items": [encode(item) for item in value]}
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {"type": "dict", "fields": {key: encode(item) for key, item in value.items()}}
    raise ValueError(f"A model file cannot hold a {type(value).__name__}.")


def decode(data: Any) -> Any:
    """The value that `encode` made this data from."""
    match data:
        case list():
            return [decode(item) for item in data]
        case {"type": "float", "text": text}:
            return float(text)
        case {"type": "array", "dtype": dtype, "shape": shape, "items": items} if (
            np.dtype(dtype).kind in "biuf"
        ):
            return np.array(items, dtype=dtype).reshape(shape)
        case {"type": "tuple", "items": items}:
            return tuple(decode(item) for item in items)
        case {"type": str(tag), "fields": dict(fields)}:
            kind = dict if tag == "dict" else _record_types(tag.partition(".")[0]).get(tag)
            if kind is not None:
                return kind(**{name: decode(item) for name, item in fields.items()})
    if isinstance(data, dict):
        raise ValueError(f"unknown kind of value {data.get('type')!r}")
    return data


def _tag(kind: type) -> str:
    return f"{kind.__module__.split('.')[1]}.{kind.__name__}"


def _fields(kind: Any) -> list[str]:
    """What rebuilds one of the library's dataclasses or named tuples. Other types have nothing."""
    if not kind.__module__.startswith(tuple(f"verifygmm.{package}" for package in PACKAGES)):
        return []
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind) if field.init]
    return list(getattr(kind, "_fields", ()))


@cache
def _record_types(package: str) -> dict[str, type]:
    if package not in PACKAGES:
        return {}
    root = importlib.import_module(f"verifygmm.{package}")
    inside = pkgutil.walk_packages(getattr(root, "__path__", []), f"{root.__name__}.")
    modules = [root, *(importlib.import_module(found.name) for found in inside)]
    kinds = (kind for module in modules for kind in vars(module).values() if isinstance(kind, type))
    return {_tag(kind): kind for kind in kinds if _fields(kind)}
