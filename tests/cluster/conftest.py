"""A real one-node SLURM. `make test-cluster` runs these as root, in namespaces of their own."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

SETTINGS = {
    "ClusterName": "sketchbias",
    "SlurmctldHost": "localhost",
    "SlurmUser": "root",
    "AuthInfo": "socket={home}/munge.socket",
    "CommunicationParameters": "NoInAddrAny,NoCtldInAddrAny",
    "StateSaveLocation": "{home}",
    "SlurmdSpoolDir": "{home}",
    "SlurmctldPidFile": "{home}/controller.pid",
    "SlurmdPidFile": "{home}/node.pid",
    "ProctrackType": "proctrack/linuxproc",
    "SelectType": "select/cons_tres",
    "SelectTypeParameters": "CR_Core_Memory",
    "SchedulerParameters": "batch_sched_delay=0",
    "NodeName": "localhost CPUs=2 RealMemory=4000",
    "PartitionName": "only Nodes=ALL Default=YES",
}


@pytest.fixture(scope="session", autouse=True)
def private_network():
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en"))] == [], (
        "run these tests with `make test-cluster`"
    )
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # The daemons resolve no name while 127.0.0.1 is the only address.
    subprocess.run(["ip", "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)


@pytest.fixture
def wait_for():
    def wait(condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, "timed out"
            time.sleep(0.1)
        return value

    return wait


@pytest.fixture
def slurm(wait_for):
    """The environment in which SLURM's commands reach the test cluster."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        home.chmod(0o755)
        settings = home / "slurm.conf"
        settings.write_text("".join(f"{k}={v}\n" for k, v in SETTINGS.items()).format(home=home))
        # Snakemake's plugin drops SLURM_CONF before it calls srun.
        (home / "srun").write_text(
            f'#!/bin/sh\nSLURM_CONF={settings} exec {shutil.which("srun")} "$@"\n'
        )
        (home / "srun").chmod(0o755)
        environment = os.environ | {
            "SLURM_CONF": str(settings),
            "PATH": f"{home}:{os.environ['PATH']}",
        }

        subprocess.run(["mungekey", "--create", "--keyfile", home / "key"], check=True)
        files = {
            "key-file": "key",
            "socket": "munge.socket",
            "pid-file": "munge.pid",
            "seed-file": "seed",
        }
        munged = ["munged", "--foreground", *(f"--{k}={home / v}" for k, v in files.items())]
        daemons = [subprocess.Popen(munged)]
        try:
            wait_for((home / "munge.socket").exists)
            for command in (["slurmctld", "-D"], ["slurmd", "-D", "-N", "localhost"]):
                daemons.append(subprocess.Popen(command, env=environment))
            wait_for(
                lambda: (
                    b"idle" in subprocess.run("sinfo", env=environment, capture_output=True).stdout
                )
            )
            yield environment
        finally:
            for daemon in reversed(daemons):
                daemon.terminate()
                daemon.wait()
