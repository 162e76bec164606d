import subprocess
from concurrent.futures import ThreadPoolExecutor

from projects import SKETCHBIAS, run, tables, write_study


def test_a_sweep_survives_a_cancelled_job_and_equals_a_local_run(tmp_path, slurm, wait_for):
    local, remote = write_study(tmp_path / "local"), tmp_path / "cluster"
    run(local, "one")
    subprocess.run([*SKETCHBIAS, "init", remote], check=True)
    quickly = ["--slurm-init-seconds-before-status-checks", 2, "--seconds-between-status-checks", 2]
    options = ["--profile", "profiles/slurm", *quickly, "--config", "job_seconds=0.06"]

    def ask(*command):
        return subprocess.check_output(command, env=slurm, text=True).split()

    with ThreadPoolExecutor() as background:
        workflow = background.submit(run, write_study(remote), "one", "--", *options, env=slurm)
        running = wait_for(
            lambda: workflow.done() or ask("squeue", "-h", "-t", "RUNNING", "-o", "%i")
        )
        assert not workflow.done(), workflow.result()
        ask("scancel", running[0])
        workflow.result()

    assert tables(remote) == tables(local)
    jobs = [line.split(",") for line in ask("squeue", "-h", "-t", "all", "-o", "%T,%l")]
    states = [state for state, _ in jobs]
    assert states.count("CANCELLED") == 1
    assert states.count("COMPLETED") == len(jobs) - 1 >= 2
    assert {limit for _, limit in jobs} == {"6:00", "12:00"}  # the retry asks for twice the time
