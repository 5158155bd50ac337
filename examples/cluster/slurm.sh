#!/usr/bin/env bash
# Submits a league to Slurm as a job array, and a job that merges the shards once all have ended.
#
#   slurm.sh LEAGUE.toml SHARDS FOLDER [SBATCH OPTION]...
#
# The nodes must share FOLDER and the league's files, and have `arena` on the path. The result is
# FOLDER/league.db. Submit the same again after a failure: each shard plays only what it lacks.
set -euo pipefail
[ $# -ge 3 ] || { echo "usage: $0 LEAGUE.toml SHARDS FOLDER [SBATCH OPTION]..." >&2; exit 2; }
league=$(realpath --canonicalize-existing "$1") shards=$2 folder=$3
shift 3
recipes=$(dirname "$(realpath "$0")")
mkdir -p "$folder"
submit=(sbatch --parsable --chdir "$(realpath "$folder")" "$@")

# After a job's number, sbatch may print a semicolon and the cluster.
array=$("${submit[@]}" --array "1-$shards" "$recipes/shard.sbatch" "$league" "$shards")
merge=$("${submit[@]}" --dependency "afterany:${array%;*}" "$recipes/merge.sbatch")
echo "Job ${array%;*} plays the shards, and job ${merge%;*} merges them into $folder/league.db"
