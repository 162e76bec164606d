"""Run benchmarks, and rewrite the table and the figure of docs/benchmarks.md.

python benchmarks/run.py [TOPIC ...]    # other topics keep their last results
"""

import sys
from importlib import import_module
from pathlib import Path

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from sketchbias.figures.style import COLOURS, RC

TOPICS = {
    "kernels": "Kernels",
    "commands": "compare, sketch and dist",
    "mapping": "map and divergence",
    "sketches": "Sketches and the audit",
    "neighbors": "Similarity search",
    "workflow": "The workflow",
}
ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "results" / "benchmarks"
MARK = "<!-- `make bench` writes everything below this line. -->\n"
COLUMNS = ["topic", "task", "tool", "value", "unit", "megabytes", "target"]


def measure(topic):
    rows = []
    for row in import_module(topic).measurements():
        print(*row.values(), sep="\t", flush=True)
        rows.append({"topic": topic} | row)
    RESULTS.mkdir(parents=True, exist_ok=True)
    pd.DataFrame(rows, columns=COLUMNS).to_csv(RESULTS / f"{topic}.tsv", sep="\t", index=False)


def side_by_side(table):
    """One row for each of our measurements, with the peers of the same task."""
    is_ours = table.tool.str.startswith("sketchbias")
    peers = table[~is_ours].groupby("task")
    ours = table[is_ours].copy()
    texts = {
        task: ", ".join(f"{p.tool} {p.value:.3g}" for p in group.itertuples())
        for task, group in peers
    }
    ours["peers"] = [texts.get(task, "") for task in ours.task]
    ours["speedup"] = ours.task.map(peers.value.min()) / ours.value
    ours["task"] += ours.tool.str.replace(
        r"sketchbias( .+)?", lambda m: f"; our{m[1]} instead" if m[1] else "", regex=True
    )
    return ours


def markdown(ours):
    lines = []
    for topic, group in ours.groupby("topic", sort=False):
        lines += [
            "",
            f"### {TOPICS[topic]}",
            "",
            "| task | sketchbias | MB | target | peers |",
            "|---|--:|--:|---|---|",
        ]
        for row in group.itertuples():
            verdict = "met" if row.value <= row.target else "**missed**"
            target = f"{row.target:.3g}, {verdict}" if pd.notna(row.target) else ""
            memory = f"{row.megabytes:,.0f}" if pd.notna(row.megabytes) else ""
            lines.append(
                f"| {row.task} | {row.value:.3g} {row.unit} | {memory} | {target} | {row.peers} |"
            )
    return "\n".join(lines) + "\n"


def draw(ours, path):
    raced = ours[ours.unit != "%"].dropna(subset="speedup")[::-1]
    with matplotlib.rc_context(RC):
        figure = Figure((9, 0.8 + 0.19 * len(raced)), layout="constrained")
        axes = figure.add_subplot(
            xscale="log", xlabel="Speed relative to the fastest peer", ymargin=0.02
        )
        colours = [COLOURS[1] if speedup >= 1 else COLOURS[0] for speedup in raced.speedup]
        axes.hlines(range(len(raced)), 1, raced.speedup, colors=colours)
        axes.scatter(raced.speedup, range(len(raced)), c=colours, s=16)
        axes.set_yticks(range(len(raced)), raced.task, fontsize=7)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.axvline(2, color="0.5", linewidth=0.8, linestyle=":")
        axes.xaxis.set_major_formatter("{x:g}×")
        figure.savefig(path, dpi=120)


if __name__ == "__main__":
    for topic in sys.argv[1:] or TOPICS:
        measure(topic)
    table = pd.concat(
        pd.read_csv(RESULTS / f"{topic}.tsv", sep="\t")
        for topic in TOPICS
        if (RESULTS / f"{topic}.tsv").exists()
    )
    table.to_csv(RESULTS / "all.tsv", sep="\t", index=False, na_rep="NA")
    ours = side_by_side(table)
    draw(ours, ROOT / "docs" / "figures" / "benchmarks.png")
    page = ROOT / "docs" / "benchmarks.md"
    page.write_text(page.read_text().partition(MARK)[0] + MARK + markdown(ours))
