#!/usr/bin/env bash
# Runs both recipes on this machine, kills a task of each, and checks that the merged leagues equal
# the league played whole.
#
#   sudo examples/cluster/rehearse.sh [ARENA]     by default target/release/arena
#
# It needs Debian's slurm-wlm, munge, parallel, openssh-server, rsync and iproute2. The daemons run
# in namespaces of their own, where the only network is loopback, and end with the script. Their
# settings, keys and state are in a temporary folder, which is kept only after a failure.
set -euo pipefail
recipes=$(dirname "$(realpath "$0")")
shards=4

if [ $$ != 1 ] || [ "${1:-}" != --inside ]; then
    [ "$(id -u)" = 0 ] || { echo "Slurm's daemons and the namespaces need root." >&2; exit 2; }
    arena=$(realpath --canonicalize-existing "${1:-$recipes/../../target/release/arena}")
    exec unshare --net --uts --pid --mount-proc --fork --kill-child bash "$0" --inside "$arena"
fi

home=$(mktemp --directory --tmpdir arena-cluster.XXXXXX)
trap '[ $? = 0 ] && rm -rf "$home" || echo "FAILED; the logs are in $home" >&2' EXIT
trap 'exit 130' INT TERM
cd "$home"
mkdir bin contest
cp "$2" bin/arena
cp "$recipes/league.toml" contest/
export PATH=$home/bin:/usr/sbin:$PATH HOME=$home
hostname localhost
ip link set lo up
# Slurm resolves no name on a machine whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
mount -t tmpfs -o mode=755 tmpfs /run

# Repeats a command until it succeeds, for up to two minutes.
await() {
    local deadline=$((SECONDS + 120))
    until "$@" >/dev/null 2>&1; do
        [ $SECONDS -lt $deadline ] || { echo "Gave up waiting for: $*" >&2; exit 1; }
        sleep 0.1
    done
}

has_matches() {
    arena show "$(compgen -G "$1")" --format json | grep '"matches": [1-9]'
}

# Kills shard 2 once it has stored some matches, in the file that the pattern finds.
kill_second_shard() {
    await has_matches "$1"
    # Only this script's own processes can be seen from its namespace.
    kill -KILL "$(pgrep --oldest --full "^arena league .* --shard 2/$shards")"
}

equals_the_whole() {
    arena show "$1" --format json | cmp --silent - whole.json
}

start_slurm() {
    mkdir --mode 755 /run/munge
    mungekey --create --keyfile munge.key
    munged --key-file munge.key --log-file munged.log --pid-file munged.pid --seed-file munge.seed
    export SLURM_CONF=$home/slurm.conf
    echo CgroupPlugin=cgroup/v1 >cgroup.conf
    cat >slurm.conf <<EOF
ClusterName=rehearsal
SlurmctldHost=localhost(127.0.0.1)
StateSaveLocation=$home/slurm-state
SlurmdSpoolDir=$home/slurm-spool
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
EOF
    mkdir slurm-state slurm-spool
    slurmctld -D >slurmctld.log 2>&1 &
    slurmd -D >slurmd.log 2>&1 &
    await eval 'sinfo --noheader --format %T | grep -x idle'
}

queue_is_empty() {
    local jobs
    jobs=$(squeue --noheader) && [ -z "$jobs" ]
}

rehearse_slurm() {
    "$recipes/slurm.sh" contest/league.toml $shards "on slurm"
    kill_second_shard "on slurm/shard-2.db"
    await queue_is_empty
    echo "Shard 2 was killed, and the merge job said:"
    grep -i missing "on slurm/merge.log"
    if equals_the_whole "on slurm/league.db" 2>/dev/null; then
        echo "The kill came too late to prove anything." >&2
        exit 1
    fi
    "$recipes/slurm.sh" contest/league.toml $shards "on slurm"
    await queue_is_empty
    equals_the_whole "on slurm/league.db"
    echo "Slurm: the merged league equals the whole."
}

# Two hosts that share no files: each name leads to a home of its own.
start_ssh() {
    mkdir --mode 755 /run/sshd
    ssh-keygen -q -t ed25519 -N "" -f host-key
    ssh-keygen -q -t ed25519 -N "" -f user-key
    local host port=2200
    for host in east west; do
        mkdir $host
        port=$((port + 1))
        cat >$host.conf <<EOF
ListenAddress 127.0.0.1:$port
HostKey $home/host-key
AuthorizedKeysFile $home/user-key.pub
AuthenticationMethods publickey
StrictModes no
PidFile none
SetEnv HOME=$home/$host PATH=$home/bin:/usr/bin:/bin
ForceCommand cd && eval "\$SSH_ORIGINAL_COMMAND"
EOF
        /usr/sbin/sshd -D -f "$home/$host.conf" -E $host.log &
        printf 'Host %s\n    Port %s\n' $host $port >>ssh.conf
        echo "[127.0.0.1]:$port $(cat host-key.pub)" >>known-hosts
    done
    cat >>ssh.conf <<EOF
Host *
    HostName 127.0.0.1
    IdentityFile $home/user-key
    UserKnownHostsFile $home/known-hosts
    BatchMode yes
EOF
    export PARALLEL_SSH="ssh -F $home/ssh.conf"
    await $PARALLEL_SSH east true
    await $PARALLEL_SSH west true
}

rehearse_parallel() {
    "$recipes/parallel.sh" contest/league.toml $shards "by ssh" --sshlogin east,west \
        >parallel.log 2>&1 &
    local recipe=$!
    kill_second_shard "*/arena-shards/*/shard-2.db"
    wait $recipe
    equals_the_whole "by ssh/league.db"
    echo "GNU parallel: shard 2 was killed and retried, and the merged league equals the whole."
}

arena league contest/league.toml --out whole.db --format json >whole.json
start_slurm
rehearse_slurm
start_ssh
rehearse_parallel
