"""Stopwatches and inputs for the benchmarks."""

import os
import subprocess
import sys
import time
from pathlib import Path

SKETCHBIAS = [sys.executable, "-m", "sketchbias"]


def best_seconds(work, repeats=5):
    """The fastest of several calls, after one that compiles and warms the caches."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(arguments, repeats=3, **options):
    """The fastest run of a program, as `value` and `unit`, with its largest process's memory."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        # GNU time starts the program, since a child of ours would count our memory as its own.
        timed = ["/usr/bin/time", "--format", "%M", *map(str, arguments)]
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)
        seconds = time.perf_counter() - start
        if done.returncode:
            raise RuntimeError(f"{arguments[:6]} failed: {done.stderr.decode()[-2000:]}")
        runs.append((seconds, int(done.stderr.split()[-1]) / 1000))
    seconds, megabytes = min(runs)
    return {"value": seconds, "unit": "s", "megabytes": megabytes}


def real_genomes(species="*"):
    """The reference genomes of Debian's ragout-examples."""
    return sorted(Path(os.environ["SKETCHBIAS_GENOMES"]).glob(f"{species}/references/*.fasta.gz"))


def write_fasta(path, records, width=80):
    """Write arrays of base codes."""
    letters = bytes.maketrans(bytes(range(5)), b"ACGTN")
    with Path(path).open("wb") as out:
        for number, bases in enumerate(records):
            text = bases.tobytes().translate(letters)
            lines = (text[start : start + width] for start in range(0, len(text), width))
            out.write(b">r%d\n%s\n" % (number, b"\n".join(lines)))
    return path


def ours(task, value, unit, **more):
    return {"task": task, "tool": "sketchbias", "value": value, "unit": unit} | more
