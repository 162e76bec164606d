"""The commands on the inputs that have a target, and on many large files."""

import subprocess
import tempfile
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from commands import SOURMASH
from inputs import (
    random_bases,
    reads,
    real_genomes,
    ten_times,
    with_relative,
    write_fasta,
    write_fastq,
    write_pair,
)
from timing import SKETCHBIAS, call, command, row, two_cores

import sketchbias
from sketchbias.sequences.reader import ECOLI
from sketchbias.simulate.mutations import substitute


def ours(*arguments, repeats=3):
    return command([*SKETCHBIAS, *arguments], repeats)


def on_one_and_two(*arguments, repeats=3):
    """In turns, so that a slow minute of the machine hits both alike."""
    runs = [[ours(*arguments, "--threads", n, repeats=1) for n in (1, 2)] for _ in range(repeats)]
    one, two = [
        min(same, key=lambda run: run["value"]) | {"slowest": max(run["value"] for run in same)}
        for same in zip(*runs, strict=True)
    ]
    return one | {"arguments": [*SKETCHBIAS, *arguments, "--threads", 1]}, two


def race(task, own, peer, theirs, factor=None):
    """With a factor, the target is to be that many times as fast."""
    target = {"target": theirs["value"] / factor} if factor else {}
    return row(task, own, **target), row(task, theirs, peer)


def random_pair(folder, size, rate=0.01):
    return write_pair(folder, "pair.fa", ([x] for x in with_relative(random_bases(size), rate)))


def start_up(folder):
    yield row("`--help`", ours("--help", repeats=10), target=0.15)
    mistake = [*SKETCHBIAS, "compare", "-w", "0"]
    refusing = call(lambda: subprocess.run(mistake, capture_output=True), 10)
    yield row("An option error", refusing, target=0.15)
    files = random_pair(folder, 10_000)
    yield row("`compare`, 10 kb pair", ours("compare", *files, repeats=5), target=0.8)


def comparisons(folder):
    usual = ours("compare", *random_pair(folder, 5 * 10**6), "-w", 10)
    yield row("`compare`, 5 Mbp pair, w = 10", usual, target=4)
    tenfold = ours("compare", *random_pair(folder, 50 * 10**6), "-w", 10, repeats=1)
    yield row("`compare`, 50 Mbp pair, w = 10", tenfold, target=12 * usual["value"])
    largest = ours("compare", *random_pair(folder, 250 * 10**6), "-w", 10, repeats=1)
    yield row("`compare`, 250 Mbp pair, w = 10", largest)
    small = real_genomes("S.Aureus")
    yield two_cores("`compare`, five genomes of 2.8 Mbp", *on_one_and_two("compare", *small))
    large = [
        write_fasta(folder / path.name, ten_times(sketchbias.read_genome(path).bases))
        for path in small
    ]
    timings = on_one_and_two("compare", *large, repeats=2)
    yield two_cores("`compare`, five genomes of 28 Mbp", *timings)
    two = random_pair(folder, 5 * 10**6, 0.02)  # J is near 0.5, which needs the largest sketches
    audit = ours("audit", *two, "-o", folder / "audit.html", repeats=2)
    yield row("`audit`, two 5 Mbp genomes 2 % apart", audit, target=30)


def sketching(folder):
    """Real gzipped genomes, each many times over."""
    files = list(islice(cycle(real_genomes()), 332))
    out, theirs = ["-o", folder / "out.sig"], ["-o", folder / "peer.sig"]
    timings = on_one_and_two("sketch", *files, "--sketch", "minhash", *out)
    for threads, own in enumerate(timings, 1):
        mash = command(["mash", "sketch", "-p", threads, *theirs, *files], 2)
        task = f"`sketch`, MinHash of 1 Gbp in 332 files, {threads} thread{'s' * (threads > 1)}"
        yield from race(task, own, "Mash", mash, 2)
    yield two_cores("`sketch`, 1 Gbp in 332 files", *timings)
    own = ours("sketch", *files, "--threads", 1, *out, repeats=2)
    sourmash = command([*SOURMASH, *theirs, *files], 2)
    yield from race("`sketch`, FracMinHash of the same, 1 thread", own, "sourmash", sourmash, 2)
    short = random_bases(300 * 10**6).reshape(-1, 150)
    for name, path in {
        "500,000 short reads in FASTA": write_fasta(folder / "reads.fa", short[:500_000], 150),
        "2,000,000 short reads in FASTQ.gz": write_fastq(folder / "reads.fq.gz", short),
    }.items():
        own = ours("sketch", path, "--sketch", "minhash", *out)
        mash = command(["mash", "sketch", *theirs, path])
        yield from race(f"`sketch`, MinHash of {name}", own, "Mash", mash)


def distances(folder):
    """Ten families of a hundred relatives."""
    rng, ancestors = np.random.default_rng(0), random_bases(500_000).reshape(10, -1)
    files = [
        write_fasta(folder / f"g{n}.fa", [substitute(rng, ancestors[n % 10], 0.01)])
        for n in range(1000)
    ]
    stored, theirs = folder / "all.sig", folder / "all.msh"
    ours("sketch", *files, "--sketch", "minhash", "-o", stored, repeats=1)
    command(["mash", "sketch", "-p", 2, "-o", theirs, *files], 1)
    own, mash = ours("dist", stored, "--threads", 1), command(["mash", "dist", theirs, theirs], 2)
    yield from race("`dist`, all pairs of 1,000 stored sketches, 1 thread", own, "Mash", mash, 2)
    own = ours("dist", stored, "--threads", 1, "--format", "phylip")
    mash = command(["mash", "triangle", theirs], 2)
    yield from race("`dist --format phylip`, the same", own, "Mash", mash)


def mapping(folder):
    few = write_fasta(folder / "few.fa", reads(sketchbias.ecoli().bases, 10_000, 10_000))
    (many := folder / "many.fa").write_bytes(few.read_bytes() * 10)
    paper = ["-k16", "-w200"]
    for name, options in {"w = 200": paper, "each tool's defaults": []}.items():
        task = f"`map`, 10,000 reads of 10 kb, 1 thread, {name}"
        yield row(task, ours("map", ECOLI, few, *options, "--threads", 1, repeats=5), target=1.5)
        yield row(task, command(["minimap2", *options, "-t1", ECOLI, few]), "minimap2")
    own = ours("map", ECOLI, few, "--estimator", "mashmap2", "--threads", 1)
    yield row("`map --estimator mashmap2`, the same", own)
    timings = on_one_and_two("map", ECOLI, many, *paper)
    for threads, own in enumerate(timings, 1):
        theirs = command(["minimap2", *paper, "-t", threads, ECOLI, many], 2)
        task = f"`map`, 100,000 reads, w = 200, {threads} thread{'s' * (threads > 1)}"
        yield from race(task, own, "minimap2", theirs, 1)


def measurements():
    with tempfile.TemporaryDirectory() as name:
        for group in (start_up, comparisons, sketching, distances, mapping):
            yield from group(Path(name))
