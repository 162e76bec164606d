"""One look for every figure, and the words on its axes."""

from typing import Any

from sketchbias.experiments.base import FILE_KEYS
from sketchbias.tables import readable

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vPX<>"
# The same thing has the same colour in every figure, by a word of its label.
MEANINGS = {
    "reweighted": COLOURS[2],
    "fracminhash": COLOURS[4],
    "minhash": COLOURS[3],
    r"\mathcal{b}": COLOURS[1],
    "prediction": COLOURS[6],
}
_LONGEST_VALUE = 26
PANEL_INCHES = (3.3, 2.6)
RC: Any = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.8,
    "savefig.dpi": 170,
    "pdf.fonttype": 42,  # text stays text, as journals ask
}

_AXES = {
    "length": "Length $L$ (k-mers)",
    "w": "Window $w$ (k-mers)",
    "k": "k-mer length $k$",
    "rate": "Mutation rate $r$",
    "target": "Target Jaccard similarity",
    "gap": "Gap (bases)",
    "jaccard": "True Jaccard similarity $J$",
    "estimate": r"Estimate $\hat{J}$",
    "bias": r"Bias, $\hat{J} - J$",
    "exact_divergence": "Distance from all k-mers",
    "spread": "Standard deviation of one estimate",
    "coverage": "Coverage of the 95 % interval",
    "part": "",
    "rmse": "Root mean square error",
    "s": "Shared k-mers $s$",
    "configuration": r"$a_\mathrm{left}, a_\mathrm{right}, b_\mathrm{left}, b_\mathrm{right}$",
    "count": "Mean count",
    "radius": "Radius / greatest distance",
    "shape": "Choices $h$, bucket size $b$",
}
_SYMBOLS = {"length": "$L$", "w": "$w$", "k": "$k$", "rate": "$r$", "epsilon": "$\\varepsilon$"}
_FLAGS = {
    "duplicates": ("duplicate-free", "duplicates allowed"),
    "canonical": ("forward", "canonical"),
}


def axis_label(column: str) -> str:
    return _AXES.get(column, column.replace("_", " ").capitalize())


def setting(key: str, value: object) -> str:
    """A grid value in a title or a legend."""
    if key in _FLAGS:
        return _FLAGS[key][bool(value)]
    if isinstance(value, str):  # paths differ at their ends
        return literal(
            f"…{value[-_LONGEST_VALUE:]}"
            if key in FILE_KEYS and len(value) > _LONGEST_VALUE
            else value
        )
    return f"{_SYMBOLS.get(key, key)} = {readable(value)}"


def literal(text: str) -> str:
    """Users' text, such as a file name, which must not be read as a formula."""
    return readable(text).replace("$", r"\$")
