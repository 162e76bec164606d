"""Fingerprints of code, files and settings, by which finished work is recognized."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import orjson

PACKAGE = Path(__file__).parent


def source_digest(include: Callable[[Path, bytes], bool]) -> str:
    """Of the package's modules and templates that `include` accepts, by relative path and text."""
    digest = hashlib.sha256()
    for path in sorted(p for pattern in ("*.py", "*.html") for p in PACKAGE.rglob(pattern)):
        if include(path.relative_to(PACKAGE), text := path.read_bytes()):
            digest.update(text)
    return digest.hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def value_digest(*values: object) -> str:
    """Of any JSON values."""
    return hashlib.sha256(orjson.dumps(values, option=orjson.OPT_SORT_KEYS)).hexdigest()[:24]
