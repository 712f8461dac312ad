"""Stands in for sbatch: runs each job at once, and appends a line about it to jobs.jsonl.

As in Slurm, the last of a repeated option counts, an option outranks its SBATCH_ variable, and a
job inherits the environment.
"""

import argparse
import json
import os
import subprocess
from pathlib import Path

CORES_OF_A_NODE = 6

parser = argparse.ArgumentParser()
parser.add_argument("-a", "--array", default=os.environ.get("SBATCH_ARRAY_INX"))
parser.add_argument("-c", "--cpus-per-task")
parser.add_argument("-d", "--dependency")
for option in ("--job-name", "--output", "--time", "--comment", "--kill-on-invalid-dep"):
    parser.add_argument(option)
for switch in ("--parsable", "--requeue", "--exclusive"):
    parser.add_argument(switch, action="store_true")
parser.add_argument("command", nargs=argparse.REMAINDER)
job = parser.parse_args()

cores = CORES_OF_A_NODE if job.exclusive else job.cpus_per_task or 1
environment = {**os.environ, "SLURM_CPUS_ON_NODE": str(cores)}
if job.cpus_per_task:
    environment["SLURM_CPUS_PER_TASK"] = job.cpus_per_task
tasks = [{}]
if job.array:
    first, last = map(int, job.array.partition("%")[0].split("-"))
    tasks = [{"SLURM_ARRAY_TASK_ID": str(index)} for index in range(first, last + 1)]
done = [
    subprocess.run(job.command, env={**environment, **task}, capture_output=True, text=True)
    for task in tasks
]

log = Path("jobs.jsonl")
with log.open("a") as stream:
    failures = [each.stderr for each in done if each.returncode]
    print(json.dumps({**vars(job), "failures": failures}), file=stream)
print(f"{len(log.read_text().splitlines())};cluster")
