# A standing cluster: CPU workers prepare, and GPU workers start only while something needs them.
# KubeRay makes the token and keeps it in the Secret `raytm`. The Secret `raytm-storage` is yours,
# with AWS_ACCESS_KEY_ID and the like; leave it out if the pods have a workload identity.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: raytm
spec:
  rayVersion: "2.61.0"
  authOptions: {mode: token}
  enableInTreeAutoscaling: true
  autoscalerOptions: {version: v2, idleTimeoutSeconds: 300}
  headGroupSpec:
    rayStartParams: {num-cpus: "0"}
    template:
      spec:
        restartPolicy: Never
        containers:
          - name: ray
            image: raytm:0.3.0
            envFrom: &storage [{secretRef: {name: raytm-storage, optional: true}}]
            resources:
              requests: &head {cpu: "2", memory: 8Gi}
              limits: *head
            volumeMounts: [{name: recipes, mountPath: /recipes}]
        # kubectl create configmap raytm-recipes --from-file=recipe.yaml
        volumes: [{name: recipes, configMap: {name: raytm-recipes, optional: true}}]
  workerGroupSpecs:
    - groupName: cpu
      replicas: 1
      minReplicas: 1
      maxReplicas: 8
      rayStartParams: {}
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: ray
              image: raytm:0.3.0
              envFrom: *storage
              resources:
                requests: &cpu {cpu: "8", memory: 16Gi}
                limits: *cpu
    - groupName: gpu
      replicas: 0
      minReplicas: 0
      maxReplicas: 8
      # With no CPU to offer, preparation never starts a GPU node.
      rayStartParams: {num-cpus: "0"}
      template:
        spec:
          restartPolicy: Never
          tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
          containers:
            - name: ray
              image: raytm:0.3.0
              envFrom: *storage
              resources:
                requests: &gpu {cpu: "6", memory: 32Gi, nvidia.com/gpu: "1"}
                limits: *gpu
