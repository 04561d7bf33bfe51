# Retraining every night. RayCronJob is alpha: turn on the operator's RayCronJob feature gate.
# It lets runs overlap, and raytm's lease then ends the later one with status 5.
# A rejected candidate (status 4) shows as a failed job.
apiVersion: ray.io/v1
kind: RayCronJob
metadata:
  name: raytm-retrain
spec:
  schedule: "0 2 * * *"
  jobTemplate:
    clusterSelector: {ray.io/cluster: raytm}
    entrypoint: raytm retrain /recipes/recipe.yaml --address auto
