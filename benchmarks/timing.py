"""Stopwatches. Each gives the fields of a row: the best time, the worst, and how to profile it."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from profiles import profile_call, profile_program

SKETCHBIAS = [sys.executable, "-m", "sketchbias"]
TWO_CORES = 1 / 1.8
# The first call loads the compiled code, and the second is timed.
_LIBRARY = """
import timeit, numpy, sketchbias, sketchbias.neighbors
print(timeit.repeat({!r}, number=1, repeat={}, globals=globals()))
"""


def row(task, fields, tool="sketchbias", **more):
    return {"task": task, "tool": tool} | fields | more


def number(value, unit=""):
    return {"value": value, "unit": unit}


def spread(seconds, scale=1, unit="s"):
    return {"value": scale * min(seconds), "slowest": scale * max(seconds), "unit": unit}


def stopwatch(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def call(work, repeats=5, scale=1, unit="s"):
    """In this process, after one call that compiles and warms the caches."""
    work()
    seconds = [stopwatch(work) for _ in range(repeats)]
    return spread(seconds, scale, unit) | {"profile": partial(profile_call, work)}


def command(arguments, repeats=3, **options):
    """A program, with the memory of its largest process and the processor time of all."""
    seconds, cpu, megabytes, _ = zip(
        *(_run(arguments, **options) for _ in range(repeats)), strict=True
    )
    profile = partial(profile_program, arguments, **options)
    return spread(seconds) | {"megabytes": max(megabytes), "cpu": min(cpu), "profile": profile}


def peer(arguments, repeats):
    """Like `command`, but stopped after a minute."""
    try:
        return command(["timeout", 60, *arguments], repeats)
    except TimeoutError:
        return number(60, "s, then stopped")


def library(expression, repeats=2):
    """A call in a process of its own, so that the peak memory is the call's."""
    program = [sys.executable, "-c", _LIBRARY.format(expression, 1 + repeats)]
    *_, megabytes, printed = _run(program, stdout=subprocess.PIPE)
    seconds = list(map(float, printed.strip(b"[]\n").split(b",")))[1:]
    return spread(seconds) | {"megabytes": megabytes, "profile": partial(profile_program, program)}


def two_cores(task, one, two):
    """From the timings of a command on one core and on two."""

    def account():
        idle, extra = 2 * two["value"] - two["cpu"], two["cpu"] / one["cpu"] - 1
        text = (
            f"{one['value']:.3g} s on one core, {two['value']:.3g} s on two. There a core idles "
            f"for {idle:.2f} s, and processor time changes by {extra:+.0%}"
        )
        if alone := one.get("arguments"):
            text += f"; by {_crowding(alone):+.0%} for two unrelated runs side by side"
        return f"{text}. On one core: {one['profile']()}"

    ratio = number(two["value"] / one["value"])
    return row(f"{task}: two cores over one", ratio, target=TWO_CORES, profile=account)


def _crowding(arguments):
    """What the machine itself loses when both cores are busy."""
    with ThreadPoolExecutor(2) as pool:
        turns = [
            [max(run[1] for run in pool.map(_run, [arguments] * n)) for n in (1, 2)]
            for _ in range(3)
        ]
    alone, crowded = map(min, zip(*turns, strict=True))
    return crowded / alone - 1


def _run(arguments, stdout=subprocess.DEVNULL, **options):
    # GNU time starts the program, since a child of ours would count our memory as its own.
    timed = ["/usr/bin/time", "--format", "%U %S %M", *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(timed, stdout=stdout, stderr=subprocess.PIPE, **options)
    seconds = time.perf_counter() - start
    if done.returncode == 124:
        raise TimeoutError
    if done.returncode:
        raise RuntimeError(f"{arguments[:6]} failed: {done.stderr.decode()[-2000:]}")
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return seconds, user + system, kilobytes / 1000, done.stdout
