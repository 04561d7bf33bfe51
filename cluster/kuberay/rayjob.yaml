# One run on the cluster of raycluster.yaml. The recipe's paths must all be s3:// or gs://.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: raytm-run
spec:
  clusterSelector: {ray.io/cluster: raytm}
  entrypoint: raytm run /recipes/recipe.yaml --address auto
