"""Where the time goes, from py-spy's samples. A kernel counts for the function that calls it."""

import ctypes
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

_PY_SPY = [Path(sys.executable).with_name("py-spy"), "record", "--format", "raw", "--nonblocking"]
_SET_PTRACER = 0x59616D61
_SHOWN = 4


def profile_program(arguments, **options):
    with tempfile.NamedTemporaryFile("r") as samples:
        spy = [*_PY_SPY, "--full-filenames", "--subprocesses", "-o", samples.name]
        subprocess.run([*spy, "--", *map(str, arguments)], capture_output=True, **options)
        return _largest_stages(samples)


def profile_call(work):
    ctypes.CDLL(None).prctl(_SET_PTRACER, os.getpid(), 0, 0, 0)  # lets our children sample us
    with tempfile.NamedTemporaryFile("r") as samples:
        spy = [*_PY_SPY, "--full-filenames", "--duration", "3", "-o", samples.name]
        with subprocess.Popen(
            [*spy, "--pid", str(os.getpid())], stdout=subprocess.DEVNULL
        ) as child:
            while child.poll() is None:
                work()
        return _largest_stages(samples)


def _largest_stages(samples):
    counts = Counter()
    for stack, count in re.findall(r"(?m)^(.*\)) (\d+)$", samples.read()):
        counts[_stage(stack)] += int(count)
    shares = ((stage, count / counts.total()) for stage, count in counts.most_common(_SHOWN))
    return ", ".join(f"{stage} {share:.0%}" for stage, share in shares if share >= 0.03)


def _stage(stack):
    if "load_overload" in stack:
        return "loading compiled code"
    if "_find_and_load" in stack:
        return (
            "importing numba and NumPy" if re.search("/(numba|numpy)/", stack) else "other imports"
        )
    ours = re.findall(r"(\w+) \([^;]*/sketchbias/(?:\w+/)*(\w+)\.py", stack)
    if not ours:
        return "Snakemake" if "/snakemake/" in stack else "Python"
    return f"`{ours[-1][1]}.{ours[-1][0]}`"
