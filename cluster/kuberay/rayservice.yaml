# `raytm serve` as a standing service, at raytm-serve-svc:8000. It needs:
#   kubectl create secret generic raytm-keys --from-file=keys
#   a ReadWriteMany volume claim `raytm-state`, on storage whose file locks work across nodes.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: raytm
spec:
  serveConfigV2: |
    # A query may hold a text or a key.
    logging_config: {enable_access_log: false}
    applications:
      - name: raytm
        import_path: raytm.serving.ray_serve:application
        args:
          engines: [s3://my-bucket/runs/medical]
          glossary: [s3://my-bucket/termbase.csv]
          state: /state
          key_file: /keys/keys
        deployments:
          - name: translator
            num_replicas: 2
            ray_actor_options: {num_cpus: 4, num_gpus: 1}
  rayClusterConfig:
    rayVersion: "2.61.0"
    authOptions: {mode: token}
    headGroupSpec:
      rayStartParams: {num-cpus: "0"}
      template:
        spec:
          containers:
            - name: ray
              image: raytm:0.3.0
              envFrom: &storage [{secretRef: {name: raytm-storage, optional: true}}]
              ports:
                - {name: gcs-server, containerPort: 6379}
                - {name: dashboard, containerPort: 8265}
                - {name: serve, containerPort: 8000}
              resources:
                requests: &head {cpu: "2", memory: 8Gi}
                limits: *head
    workerGroupSpecs:
      # For CPUs alone, leave out num_gpus above, and nvidia.com/gpu here.
      - groupName: replicas
        replicas: 2
        minReplicas: 2
        maxReplicas: 2
        rayStartParams: {}
        template:
          spec:
            securityContext: {fsGroup: 1000}
            tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
            containers:
              - name: ray
                image: raytm:0.3.0
                envFrom: *storage
                resources:
                  requests: &worker {cpu: "4", memory: 16Gi, nvidia.com/gpu: "1"}
                  limits: *worker
                volumeMounts:
                  - {name: state, mountPath: /state}
                  - {name: keys, mountPath: /keys, readOnly: true}
            volumes:
              - {name: state, persistentVolumeClaim: {claimName: raytm-state}}
              - {name: keys, secret: {secretName: raytm-keys}}
