# Virtual machines on AWS, for Ray's launcher:
#   ray up --no-restart cluster/vms.yaml
#   ray dashboard cluster/vms.yaml          # forwards the dashboard to localhost:8265
# Push the image of cluster/Dockerfile where the machines can pull it, and name it below.
# The token is copied from ~/.ray/auth_token (ray get-auth-token --generate), and the bucket is
# reached through the instance profile, so no secret stands here.
cluster_name: raytm
max_workers: 12
idle_timeout_minutes: 5
provider: {type: aws, region: eu-west-1, cache_stopped_nodes: false}
auth: {ssh_user: ubuntu}
docker:
  image: raytm:0.3.0
  container_name: raytm
  # Not in the image, where it would show Kubernetes's CPU pods the GPUs of their node.
  run_options: [--env=NVIDIA_VISIBLE_DEVICES=all]
file_mounts: {~/.ray/auth_token: ~/.ray/auth_token}
head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}
    node_config:
      InstanceType: m6i.xlarge
      IamInstanceProfile: &profile {Name: raytm}
      # Ray's default is Ubuntu 18.04, whose driver is too old. This needs ssm:GetParameters.
      ImageId: &ami resolve:ssm:/aws/service/deeplearning/ami/x86_64/base-oss-nvidia-driver-gpu-ubuntu-24.04/latest/ami-id
  cpu:
    min_workers: 1
    max_workers: 8
    resources: {CPU: 8}
    node_config: {InstanceType: m6i.2xlarge, IamInstanceProfile: *profile, ImageId: *ami}
  gpu:
    min_workers: 0
    max_workers: 4
    resources: {CPU: 0, GPU: 1}
    node_config: {InstanceType: g6.2xlarge, IamInstanceProfile: *profile, ImageId: *ami}
setup_commands: []
head_setup_commands: []
head_start_ray_commands:
  - ray start --head --port=6379 --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray start --address=$RAY_HEAD_IP:6379
