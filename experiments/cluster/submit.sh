#!/bin/sh
# Runs a sweep as a Slurm job array, and merges its shards when all of them have succeeded.
#
#     submit.sh EXPERIMENT.yaml SHARDS [sbatch options, such as --cpus-per-task=8 --time=2:00:00]
#
# The results go to results/ below the current folder, which every node must see. If a job is
# killed, submit again: finished shards are skipped and the others resume. Results of an experiment
# that has since changed are refused, and kept.
set -eu

usage() { echo "usage: $0 EXPERIMENT.yaml SHARDS [sbatch options]" >&2 && exit 2; }

task=${1:-}
case $task in
--shard | --merge) shift ;;
*) task=submit ;;
esac
[ $# -ge 2 ] || usage
experiment=$1 shards=$2
shift 2
case $shards in '' | 0* | *[!0-9]*) usage ;; esac
name=$(basename "$experiment")
name=${name%.*}
merged=results/$name.h5
rollsweep=${ROLLSWEEP:-rollsweep}

shard_file() { echo "results/$name.$1-of-$shards.h5"; }

# Given a file that exists, this runs no world.
expect_current() {
    "$rollsweep" run "$experiment" --keep --quiet --threads 1 -o "$@" && return
    echo "nothing was submitted; to run the sweep afresh, first move or remove $merged and" \
        "$(shard_file '*')*" >&2
    exit 2
}

# The merge takes the user's options too, but it is one job, and it waits for the array.
submit_merge() {
    is_array_value=false
    for option; do
        shift
        if $is_array_value; then
            is_array_value=false
            continue
        fi
        case $option in
        -a | --ar | --arr | --arra | --array) is_array_value=true ;;
        -a* | --ar*=*) ;;
        *) set -- "$@" "$option" ;;
        esac
    done
    sbatch --parsable --job-name=rollsweep-merge --kill-on-invalid-dep=yes \
        --output=results/slurm-%j.log "$@" --dependency="afterok:${array%;*}" \
        "$0" --merge "$experiment" "$shards"
}

case $task in
--shard)
    # Slurm sets the first only with --cpus-per-task; the second is all that the job was given.
    exec "$rollsweep" run "$experiment" --shard "$SLURM_ARRAY_TASK_ID/$shards" --keep \
        --threads "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}"
    ;;
--merge)
    # A pattern would match the shards of NAME.v2.yaml too. `merge` names those that are missing.
    set --
    for shard in $(seq 0 $((shards - 1))); do
        file=$(shard_file "$shard")
        [ ! -e "$file" ] || set -- "$@" "$file"
    done
    exec "$rollsweep" merge "$@" -o "$merged"
    ;;
submit)
    "$rollsweep" check "$experiment"
    if [ -e "$merged" ]; then
        expect_current "$merged"
        echo "nothing to submit: $merged already holds this experiment's results"
        exit
    fi
    for shard in $(seq 0 $((shards - 1))); do
        file=$(shard_file "$shard")
        [ ! -e "$file" ] || expect_current "$file" --shard "$shard/$shards"
    done
    mkdir -p results
    unset SLURM_CPUS_PER_TASK # of a job that this is typed in; the new jobs would inherit it
    unset SBATCH_ARRAY_INX    # it would make the merge an array
    array=$(sbatch --parsable --job-name=rollsweep --array="0-$((shards - 1))" --requeue \
        --output=results/slurm-%A_%a.log "$@" "$0" --shard "$experiment" "$shards")
    merge=$(submit_merge "$@")
    echo "submitted the array as job $array, and its merge into $merged as job $merge"
    ;;
esac
