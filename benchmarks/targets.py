"""compare, sketch and dist, as commands with their start-up and as library calls."""

import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from timing import SKETCHBIAS, best_seconds, command, ours, real_genomes, write_fasta

import sketchbias
from sketchbias.simulate.mutations import substitute

RNG = np.random.default_rng(0)
SOURMASH = [sys.executable, "-m", "sourmash"]


def timed(task, arguments, repeats=3, **more):
    return {"task": task, "tool": "sketchbias"} | command([*SKETCHBIAS, *arguments], repeats) | more


def peer(task, tool, arguments, repeats=1):
    return {"task": task, "tool": tool} | command(arguments, repeats)


def write_pair(folder, bases, contig=None):
    two = bases, substitute(RNG, bases, 0.01)
    cuts = np.arange(contig, bases.size, contig) if contig else []
    return [write_fasta(folder / f"{n}.fa", np.split(x, cuts)) for n, x in enumerate(two)]


def random_bases(size):
    return RNG.integers(4, size=size, dtype=np.uint8)


def start_up():
    yield timed("`--help`", ["--help"], 10, target=0.15)
    mistake = [*SKETCHBIAS, "compare", "-w", "0"]
    seconds = best_seconds(lambda: subprocess.run(mistake, capture_output=True), 10)
    yield ours("An option error", seconds, "s", target=0.15)


def comparisons(folder):
    files = write_pair(folder, random_bases(10_000))
    yield timed("`compare`, 10 kb pair", ["compare", *files], 5, target=0.8)
    yield ours("`compare()`, 10 kb pair", best_seconds(lambda: sketchbias.compare(*files)), "s")

    options = ["-w", 10, "--replicates", 50]
    real = real_genomes("E.Coli")
    yield timed("`compare`, two E. coli, w = 10", ["compare", *real, *options], target=4)
    yield ours(
        "`compare()`, two E. coli, w = 10",
        best_seconds(lambda: sketchbias.compare(*real, w=10), 2),
        "s",
    )
    usual = timed(
        "`compare`, 5 Mbp pair",
        ["compare", *write_pair(folder, random_bases(5 * 10**6)), *options],
        target=4,
    )
    yield usual
    for name, bases, contig in (
        ("in contigs of 1 kb", random_bases(5 * 10**6), 1000),
        ("in reads of 150 bases", random_bases(5 * 10**6), 150),
        ("of low complexity", np.resize(random_bases(7), 5 * 10**6), None),
    ):
        yield timed(
            f"`compare`, 5 Mbp pair {name}",
            ["compare", *write_pair(folder, bases, contig), *options],
            2,
        )
    files = write_pair(folder, random_bases(50 * 10**6))
    yield timed(
        "`compare`, 50 Mbp pair", ["compare", *files, *options], 1, target=12 * usual["value"]
    )
    files = write_pair(folder, random_bases(250 * 10**6))
    yield timed("`compare`, 250 Mbp pair", ["compare", *files, *options], 1)

    five = real_genomes("S.Aureus")
    one, two = (
        command([*SKETCHBIAS, "compare", *five, "--threads", n], 2)["value"] for n in (1, 2)
    )
    yield ours("`compare`, five S. aureus, one core", one, "s")
    yield ours("`compare`, five S. aureus: two cores over one", two / one, "", target=1 / 1.8)


def sketching(folder):
    """Real gzipped genomes, each many times over."""
    files = list(islice(cycle(real_genomes()), 332))
    out = folder / "out.sig"
    frac = [
        *SOURMASH,
        "sketch",
        "dna",
        "-p",
        "k=21,scaled=1000",
        "--force",
        "-o",
        folder / "peer.sig",
    ]
    times = []
    for threads in (1, 2):
        task = f"`sketch`, MinHash of 1 Gbp in 332 files, {threads} thread{'s' * (threads > 1)}"
        mash = peer(task, "mash", ["mash", "sketch", "-p", threads, "-o", folder / "peer", *files])
        options = ["--sketch", "minhash", "--threads", threads, "-o", out]
        row = timed(task, ["sketch", *files, *options], 2, target=mash["value"] / 2)
        times.append(row["value"])
        yield from (row, mash)
    yield ours("`sketch`, 1 Gbp: two cores over one", times[1] / times[0], "", target=1 / 1.8)
    task = "`sketch`, FracMinHash of 1 Gbp in 332 files, 1 thread"
    sourmash = peer(task, "sourmash", [*frac, *files])
    yield timed(
        task, ["sketch", *files, "--threads", 1, "-o", out], 1, target=sourmash["value"] / 2
    )
    yield sourmash

    reads = write_fasta(folder / "reads.fa", random_bases(75 * 10**6).reshape(-1, 150), 150)
    for name, some in (
        ("one genome", files[:1]),
        ("100 Mbp in 33 files", files[:33]),
        ("500,000 short reads", [reads]),
    ):
        task = f"`sketch`, MinHash of {name}, 1 thread"
        yield timed(task, ["sketch", *some, "--sketch", "minhash", "--threads", 1, "-o", out])
        yield peer(task, "mash", ["mash", "sketch", "-o", folder / "peer", *some], 2)
    yield ours("`sketch()`, one genome", best_seconds(lambda: sketchbias.sketch(files[0])), "s")


def distances(folder):
    """Ten families of a hundred relatives."""
    ancestors = [random_bases(50_000) for _ in range(10)]
    files = [
        write_fasta(folder / f"g{n}.fa", [substitute(RNG, ancestors[n % 10], 0.01)])
        for n in range(1000)
    ]
    stored, theirs = folder / "all.sig", folder / "all.msh"
    command([*SKETCHBIAS, "sketch", *files, "--sketch", "minhash", "-o", stored], 1)
    command(["mash", "sketch", "-p", 2, "-o", theirs, *files], 1)
    task = "`dist`, all pairs of 1,000 stored sketches, 1 thread"
    mash = peer(task, "mash dist", ["mash", "dist", theirs, theirs])
    yield timed(task, ["dist", stored, "--threads", 1], target=mash["value"] / 2)
    yield mash
    task = "`dist --format phylip`, the same"
    yield timed(task, ["dist", stored, "--threads", 1, "--format", "phylip"])
    yield peer(task, "mash triangle", ["mash", "triangle", theirs])
    yield ours(
        "`dist()`, the same", best_seconds(lambda: sketchbias.dist(stored, threads=1), 2), "s"
    )


def measurements():
    with tempfile.TemporaryDirectory() as name:
        yield from start_up()
        for group in (comparisons, sketching, distances):
            yield from group(Path(name))
