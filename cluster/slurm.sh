#!/bin/bash
# Ray on a Slurm allocation, for one command:  sbatch cluster/slurm.sh retrain recipe.yaml
# Submit it from an environment that has raytm[train], on a file system that every node mounts.
#SBATCH --job-name=raytm
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --gpus-per-task=4
#SBATCH --time=12:00:00
set -euo pipefail

RAY_AUTH_TOKEN=$(python -c 'import secrets; print(secrets.token_hex(32))')
export RAY_AUTH_TOKEN RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL= RAY_worker_niceness=0

mapfile -t nodes < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
port=$((20000 + SLURM_JOB_ID % 10000))
address="${nodes[0]}:$port"
node=(ray start --block --num-cpus="$SLURM_CPUS_PER_TASK")

# Without this file in HOME, a head asks cloud metadata addresses where it runs.
home=$(mktemp -d)
echo '{}' > "$home/ray_bootstrap_config.yaml"
# Only what this script started is ended: the nodes may hold other people's Rays.
trap 'kill $(jobs -p); rm -r "$home"' EXIT

srun --nodes=1 --ntasks=1 --nodelist="${nodes[0]}" \
  env HOME="$home" HF_HOME="${HF_HOME:-$HOME/.cache/huggingface}" \
  AWS_SHARED_CREDENTIALS_FILE="${AWS_SHARED_CREDENTIALS_FILE:-$HOME/.aws/credentials}" \
  "${node[@]}" --head --port="$port" --include-dashboard=false &
for name in "${nodes[@]:1}"; do
  srun --nodes=1 --ntasks=1 --nodelist="$name" "${node[@]}" --address="$address" &
done

timeout 600 python - "$address" "${#nodes[@]}" <<'END'
import sys, time, ray
ray.init(sys.argv[1])
while sum(node["Alive"] for node in ray.nodes()) < int(sys.argv[2]):
    time.sleep(2)
END

raytm "$@" --address "$address"
