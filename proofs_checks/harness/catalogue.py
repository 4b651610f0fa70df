"""Finding claims: the built-in ones by id or prefix, and a user's own by file."""

from __future__ import annotations

import difflib
import importlib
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
DECLARATION = re.compile(r'''\bclaim\(\s*"([^"]+)"''')


@cache
def _builtin_modules() -> dict[str, str]:
    """The module of each built-in id, in the order of the papers.

    The ids are read from the records' source, since importing every record takes seconds.
    """
    root = Path(__file__).parents[1]
    modules: dict[str, str] = {}
    for package in PACKAGES:
        found = {
            id: ".".join(path.relative_to(root.parent).with_suffix("").parts)
            for path in (root / package).rglob("*.py")
            for id in DECLARATION.findall(path.read_text(encoding="utf-8"))
        }
        modules |= {id: found[id] for id in sorted(found, key=_numbering)}
    return modules


@cache
def _builtin_claim(id: str) -> Claim:
    module = importlib.import_module(_builtin_modules()[id])
    return next(claim for claim in _claims_in(vars(module)) if claim.id == id)


@cache
def _file_claims(path: Path) -> tuple[Claim, ...]:
    """Run a Python file, as `python` would but not as the main program, and take its claims."""
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    sys.path.insert(0, str(path.resolve().parent))
    try:
        namespace = runpy.run_path(str(path), run_name=path.stem)
    except (Exception, SystemExit) as error:
        raise ValueError(f"{path} could not be loaded: {type(error).__name__}: {error}") from error
    if not (claims := _distinct(_claims_in(namespace))):
        raise ValueError(f"{path} holds no claim; decorate a check with proofs_checks.claim")
    return claims


def select_claims(*names: str | Path) -> list[Claim]:
    """The claims named by ids ("LM-4.3"), prefixes ("LM-4", "DLS") or Python files; by default all built in.

    A prefix ends where a number does, so "LM-4.1" does not select LM-4.10. Letter case is ignored.
    """
    if not names:
        return list(map(_builtin_claim, _builtin_modules()))
    chosen: list[Claim] = []
    for name in names:
        is_file = str(name).endswith(".py")
        chosen += _file_claims(Path(name)) if is_file else map(_builtin_claim, _matching_ids(name))
    return list(_distinct(chosen))


def get_claim(id: str) -> Claim:
    """The built-in claim with this id.

    Examples
    --------
    >>> get_claim("LM-4.3").run().verdict
    'proved'
    """
    first, *others = _matching_ids(id)
    if others:
        raise ValueError(f"{id} is a prefix of {len(others) + 1} ids; name one, such as {first}")
    return _builtin_claim(first)


def _matching_ids(given: object) -> list[str]:
    name = str(given)
    prefix = re.compile(re.escape(name) + (r"(?!\d)" if name[-1:].isdigit() else ""), re.IGNORECASE)
    if name and (found := list(filter(prefix.match, _builtin_modules()))):
        return found
    near = difflib.get_close_matches(name.upper(), _builtin_modules())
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
