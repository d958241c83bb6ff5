# What every task's pod starts from. A task changes it with executor_config.
apiVersion: v1
kind: Pod
metadata:
  annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}
spec:
  automountServiceAccountToken: false
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: base
      resources:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {memory: 1Gi}
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
