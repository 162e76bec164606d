# Needs the `slurm` extra. Each job states its own threads, memory and run time.
executor: slurm
jobs: 200
# A failed job is tried again with twice the memory and twice the time.
retries: 3
rerun-incomplete: true
keep-going: true
latency-wait: 60
# sacct, the plugin's default, waits for ever on a cluster that keeps no accounting database.
slurm-status-command: squeue

# If your cluster needs a partition or an account, name them here:
# default-resources:
#   slurm_partition: short
#   slurm_account: my-lab
