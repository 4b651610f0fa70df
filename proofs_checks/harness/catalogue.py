"""Finding claims: the built-in ones by id or prefix, and a user's own by file."""

from __future__ import annotations

import difflib
import importlib
import pkgutil
import re
import runpy
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from .claims import Claim

PACKAGES = ("liu_moitra", "de_long_servedio", "sharper")


@cache
def builtin_claims() -> tuple[Claim, ...]:
    """Every built-in claim, in the order of the papers."""
    claims: list[Claim] = []
    for name in PACKAGES:
        package = importlib.import_module(f"proofs_checks.{name}")
        modules = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        found = [c for module in modules for c in _claims_in(vars(importlib.import_module(module.name)))]
        claims += sorted(found, key=lambda c: _numbering(c.id))
    return _distinct(claims)


@cache
def file_claims(path: Path) -> tuple[Claim, ...]:
    """Run a Python file, as `python` would but not as the main program, and take its claims."""
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    sys.path.insert(0, str(path.resolve().parent))
    try:
        namespace = runpy.run_path(str(path), run_name=path.stem)
    except Exception as error:
        raise ValueError(f"{path} could not be loaded: {type(error).__name__}: {error}") from error
    if not (claims := _distinct(_claims_in(namespace))):
        raise ValueError(f"{path} holds no claim; decorate a check with proofs_checks.claim")
    return claims


def select_claims(*names: str) -> list[Claim]:
    """The claims named by ids ("LM-4.3"), prefixes ("LM-4", "DLS") or Python files; by default all built in.

    A prefix ends where a number does, so "LM-4.1" does not select LM-4.10. Letter case is ignored.
    """
    if not names:
        return list(builtin_claims())
    chosen = [
        c for name in names for c in (file_claims(Path(name)) if name.endswith(".py") else _matching(name))
    ]
    return list(_distinct(chosen))


def get_claim(id: str) -> Claim:
    """The built-in claim with this id.

    Examples
    --------
    >>> get_claim("LM-4.3").run().verdict
    'proved'
    """
    first, *others = _matching(id)
    if others:
        raise ValueError(f"{id} is a prefix of {len(others) + 1} ids; name one, such as {first.id}")
    return first


def _matching(name: str) -> list[Claim]:
    prefix = re.compile(re.escape(name) + (r"(?!\d)" if name[-1:].isdigit() else ""), re.IGNORECASE)
    if found := [c for c in builtin_claims() if prefix.match(c.id)]:
        return found
    near = difflib.get_close_matches(name.upper(), [c.id for c in builtin_claims()])
    hint = f"the nearest are {', '.join(near)}" if near else "ids look like LM-4.3 or DLS-12"
    raise ValueError(f"no statement has the id or prefix {name!r}; {hint}")


def _claims_in(namespace: Mapping[str, Any]) -> list[Claim]:
    return [value for value in namespace.values() if isinstance(value, Claim)]


def _numbering(id: str) -> tuple[bool, list[int]]:
    """Statements by number, then the algorithms."""
    return not id.partition("-")[2][:1].isdigit(), [int(n) for n in re.findall(r"\d+", id)]


def _distinct(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    distinct = tuple(dict.fromkeys(claims))
    if repeated := [id for id, count in Counter(c.id for c in distinct).items() if count > 1]:
        raise ValueError(f"two claims have the id {repeated[0]}")
    return distinct
