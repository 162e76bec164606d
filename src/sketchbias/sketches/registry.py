"""Sketches by name, as in `minhash:size=1000`."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from sketchbias.errors import InputError, unknown
from sketchbias.limits import checked
from sketchbias.sketches.base import Sketch
from sketchbias.sketches.fracminhash import FracMinHash
from sketchbias.sketches.minhash import MinHash
from sketchbias.sketches.minimizer import Minimizer

SKETCHES: dict[str, type[Sketch]] = {
    sketch.name: sketch for sketch in (Minimizer, MinHash, FracMinHash)
}


@dataclass(frozen=True)
class Request:
    """A sketch as a user names it. With no parameters, it takes the size of minimizers at w."""

    kind: type[Sketch]
    parameters: dict[str, int]

    @classmethod
    def parse(cls, text: str) -> "Request":
        name, _, settings = text.partition(":")
        if name not in SKETCHES:
            raise unknown("sketch", name, SKETCHES)
        known = [field.name for field in fields(SKETCHES[name])]  # type: ignore[arg-type]
        parameters = {}
        for key, _, value in (item.partition("=") for item in settings.split(",") if item):
            if key not in known:
                raise unknown(f"{name} parameter", key, known)
            try:
                parameters[key] = checked(key, int(value) if value.isdecimal() else value)
            except InputError as error:
                raise InputError(f"sketch {text!r}: {error}") from None
        return cls(SKETCHES[name], parameters)

    @property
    def label(self) -> str:
        settings = ",".join(f"{k}={v}" for k, v in self.parameters.items() if k != "w")
        return f"{self.kind.name}:{settings}" if settings else self.kind.name

    def windows(self, given: Sequence[int]) -> Sequence[int | None]:
        """The values of w that make a difference to this sketch."""
        return [self.parameters.get("w")] if self.parameters else given

    def sketch(self, w: int | None, kmers: float) -> Sketch:
        if self.parameters or w is None:
            return self.kind(**self.parameters)
        return self.kind.like_minimizers(w, max(kmers, 1))
