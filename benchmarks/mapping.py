"""`sketchbias map` beside minimap2, and the conversion of Jaccards to divergences."""

import tempfile
from pathlib import Path

import numpy as np
from timing import SKETCHBIAS, best_seconds, command, write_fasta

import sketchbias
from sketchbias.sequences.reader import ECOLI
from sketchbias.simulate.reads import draw_read

PAPER = ["-k16", "-w200"]


def write_reads(path, genome, count):
    """Reads of 10 kb from both strands, at 1, 5 and 10 % in turn."""
    rng = np.random.default_rng(1)
    rates = np.resize([0.01, 0.05, 0.1], count)
    return write_fasta(path, (draw_read(rng, genome, 10_000, rate).bases for rate in rates))


def ours(reads, *options, threads=1):
    return [*SKETCHBIAS, "map", ECOLI, reads, *options, "--threads", threads]


def minimap2(reads, *options, threads=1):
    return ["minimap2", *options, "-t", threads, ECOLI, reads]


def measurements():
    genome = sketchbias.ecoli().bases
    with tempfile.TemporaryDirectory() as folder:
        few, many = write_reads(Path(folder, "few.fa"), genome, 10_000), Path(folder, "many.fa")
        with many.open("wb") as out:
            out.writelines([few.read_bytes()] * 10)

        task = "map 10,000 reads of 10 kb to E. coli, 1 thread"
        for setting, tool, arguments, more in [
            ("k = 16, w = 200", "sketchbias", ours(few, *PAPER), {"target": 1.5}),
            ("k = 16, w = 200", "minimap2", minimap2(few, *PAPER), {}),
            ("defaults", "sketchbias", ours(few), {"target": 1.5}),
            ("defaults", "minimap2", minimap2(few), {}),
            ("--estimator mashmap2", "sketchbias", ours(few, "--estimator", "mashmap2"), {}),
        ]:
            yield {"task": f"{task}, {setting}", "tool": tool, **command(arguments), **more}

        for threads in (1, 2):
            task = f"map 100,000 reads of 10 kb to E. coli, k = 16, w = 200, threads: {threads}"
            peer = command(minimap2(many, *PAPER, threads=threads), 2)
            yield {"task": task, "tool": "minimap2", **peer}
            own = command(ours(many, *PAPER, threads=threads), 2)
            yield {"task": task, "tool": "sketchbias", **own, "target": peer["value"]}

    one = ["divergence", "--jaccard", 0.0657, *PAPER, "--length", 10_000]
    yield {"task": "divergence of one Jaccard", "tool": "sketchbias", **command(SKETCHBIAS + one)}
    jaccards = np.random.default_rng(1).random(1_000_000)
    yield {
        "task": "divergence and interval of 1,000,000 Jaccards",
        "tool": "sketchbias",
        "value": best_seconds(lambda: sketchbias.divergence(jaccards, 16, 200, 10_000), 2),
        "unit": "s",
    }
