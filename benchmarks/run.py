"""Run benchmarks, and rewrite the table and the figure of docs/benchmarks.md.

python benchmarks/run.py [TOPIC ...]    # other topics keep their last results
"""

import sys
from importlib import import_module
from pathlib import Path

import pandas as pd
from page import OURS, TOPICS, draw, markdown

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "results" / "benchmarks"
MARK = "<!-- `make bench` writes everything below this line. -->\n"
COLUMNS = [
    "topic",
    "task",
    "size",
    "tool",
    "value",
    "slowest",
    "unit",
    "megabytes",
    "target",
    "profile",
]


def measure(topic):
    """A task is profiled if it misses its target or if a peer is faster, while its files exist."""
    rows = []
    for row in import_module(topic).measurements():
        print(*map(row.get, COLUMNS[1:5]), sep="\t", flush=True)
        rows.append({"topic": topic, "size": ""} | row)
        for own in rows[-4:]:
            if callable(own.get("profile")) and falls_short(own, rows):
                own["profile"] = own["profile"]()
        save(topic, rows)  # an interrupted topic keeps what it has measured


def save(topic, rows):
    table = pd.DataFrame(rows, columns=COLUMNS)
    table["profile"] = table.profile.mask(table.profile.map(callable))
    RESULTS.mkdir(parents=True, exist_ok=True)
    table.to_csv(RESULTS / f"{topic}.tsv", sep="\t", index=False)


def falls_short(own, rows):
    if own["value"] > own.get("target", float("inf")):
        return True
    same = (row for row in rows if (row["task"], row["size"]) == (own["task"], own["size"]))
    peers = [row["value"] for row in same if row["tool"] not in OURS]
    return own["tool"] == "sketchbias" and any(value < own["value"] for value in peers)


def publish():
    files = (RESULTS / f"{topic}.tsv" for topic in TOPICS)
    table = pd.concat(
        pd.read_csv(file, sep="\t", dtype={"size": str}) for file in files if file.exists()
    )
    table.to_csv(RESULTS / "all.tsv", sep="\t", index=False, na_rep="NA")
    if set(table.topic) != set(TOPICS):
        print("docs/benchmarks.md is rewritten once every topic has run")
        return
    table = table.fillna({"size": "", "unit": ""})
    draw(table, ROOT / "docs" / "figures" / "benchmarks.png")
    page = ROOT / "docs" / "benchmarks.md"
    page.write_text(page.read_text().partition(MARK)[0] + MARK + markdown(table))


if __name__ == "__main__":
    for topic in sys.argv[1:] or TOPICS:
        measure(topic)
    publish()
