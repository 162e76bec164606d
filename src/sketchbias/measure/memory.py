"""Whether a comparison fits in memory, known before it starts."""

import resource
from contextlib import suppress
from pathlib import Path

import psutil

from sketchbias.errors import InputError

_SMALL = 10_000_000  # k-mers that fit anywhere


def kmer_bytes(k: int) -> int:
    return 8 if k <= 32 else 16


def fit(names: str, kmers: int, k: int, threads: int) -> tuple[int, float]:
    """The threads that a pair with this many k-mers leaves room for, and the bytes then left."""
    held = kmers * (kmer_bytes(k) + 6)  # the k-mers, their ids and the matching
    for_each_thread = kmers * 4
    least = held + kmers * 6  # the table that finds equal k-mers
    free = available_bytes()
    if least > free and kmers > _SMALL:
        raise InputError(
            f"{names} need {least / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB are free; "
            "compare them chromosome by chromosome, or use `sketchbias dist`, which needs little"
        )
    threads = int(max(min(threads, (free - held) // max(for_each_thread, 1)), 1))
    return threads, free - max(least, held + threads * for_each_thread)


def available_bytes() -> float:
    """The least of what the machine, a container or batch job, and `ulimit -v` allow."""
    used = psutil.Process().memory_info()
    limits = [psutil.virtual_memory().available]
    if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        limits.append(address_space - used.vms)
    with suppress(OSError):
        group = Path(
            "/sys/fs/cgroup" + Path("/proc/self/cgroup").read_text().split("::")[-1].strip()
        )
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # no limit here
                limits.append(int((folder / "memory.max").read_text()) - used.rss)
    return max(min(limits), 0)
