#!/bin/sh
# Plays one shard. slurm.sh gives the league file and the number of shards.
#SBATCH --job-name=arena-shard
#SBATCH --output=shard-%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
exec arena league "$1" --shard "$SLURM_ARRAY_TASK_ID/$2" --out "shard-$SLURM_ARRAY_TASK_ID.db" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}"
