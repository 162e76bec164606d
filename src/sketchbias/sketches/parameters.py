"""A sketch's parameters: checking them, and writing them as users do."""

import sys
from collections.abc import Mapping
from dataclasses import Field
from numbers import Integral, Real
from typing import Any

from sketchbias.errors import InputError


def check_parameter(field: Field, value: Any, limits: tuple[float, float] | None) -> None:
    """Refuse a value that does not have its field's type, or lies outside the limits."""
    kind = str(getattr(field.type, "__name__", field.type)).removesuffix(" | None")
    if kind == "bool" and not isinstance(value, bool):
        raise InputError(f"{field.name} must be true or false, not {value!r}")
    if kind in ("int", "float"):
        low, high = limits or (-sys.float_info.max, sys.float_info.max)
        number, wanted = (Integral, "a whole number") if kind == "int" else (Real, "a number")
        is_number = isinstance(value, number) and not isinstance(value, bool)
        if not (is_number and low <= value <= high):
            span = f" from {low:g} to {high:,}" if limits else ""
            raise InputError(f"{field.name} must be {wanted}{span}, not {value!r}")


def spelled(name: str, settings: Mapping[str, Any]) -> str:
    """A sketch as users write it."""
    items = (f"{k}={str(v).lower() if isinstance(v, bool) else v}" for k, v in settings.items())
    return f"{name}:{','.join(items)}" if settings else name
