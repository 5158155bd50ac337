#!/bin/sh
# Joins the shards. It runs after failures too, so that its log names what is missing.
#SBATCH --job-name=arena-merge
#SBATCH --output=merge.log
exec arena merge league.db shard-*.db
