#!/usr/bin/env bash
# Plays a league's shards on SSH hosts with GNU parallel, fetches them, and merges them here.
#
#   parallel.sh LEAGUE.toml SHARDS FOLDER --sshlogin HOST,HOST [PARALLEL OPTION]...
#
# The hosts need `arena` and `rsync` on the path, and share no files. The league file's folder is
# copied to each, so keep the bots in it and FOLDER out of it. The host `:` is this machine.
# The result is FOLDER/league.db.
set -euo pipefail
[ $# -ge 4 ] || { echo "usage: $0 LEAGUE.toml SHARDS FOLDER --sshlogin HOST,..." >&2; exit 2; }
league=$(realpath --canonicalize-existing "$1") shards=$2 folder=$(realpath -m "$3")
shift 3
files=$(dirname "$league")
if [[ $folder/ == "$files"/* ]]; then
    echo "$files is copied to every host, so FOLDER must be outside it." >&2
    exit 2
fi
mkdir -p "$folder"
cd "$folder"
rsync --archive --copy-links --delete "$files/" league-files/

# A host keeps its shards, under a name that is the same next time, so that they can be resumed.
remote=arena-shards/$(cksum <<<"$HOSTNAME $folder $shards" | cut -d ' ' -f 1)
# For the host `:`, parallel copies nothing and looks for that name here.
mkdir -p arena-shards
rmdir "$remote" 2>/dev/null || true
ln -sfnT .. "$remote"
trap 'rm "$remote"; rmdir --ignore-fail-on-non-empty arena-shards' EXIT

# A killed shard's latest matches are in its log. Any other returns an empty log, which replaces
# one that was fetched earlier.
play='arena league "$1" --shard "$2" --out "$3"; status=$?; touch "$3-wal"; exit $status'
status=0
seq "$shards" | parallel --jobs 1 --retries 3 --joblog jobs.log --workdir "$remote" \
    --rsync-opts '-rlDzR --checksum --delete' --basefile league-files/ \
    --return 'shard-{}.db' --return 'shard-{}.db-wal' "$@" --quote \
    sh -c "$play" sh "league-files/$(basename "$league")" "{}/$shards" 'shard-{}.db' \
    >/dev/null || status=1
find . -maxdepth 1 -name 'shard-*.db-wal' -empty -delete
# Afresh, since an earlier merge may be of other builds of the bots.
rm -f merging.db*
arena merge merging.db shard-*.db
mv merging.db league.db
exit $status
