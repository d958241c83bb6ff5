apiVersion: apps/v1
kind: Deployment
metadata: {name: baram, namespace: baram}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: baram}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: baram}
    spec:
      serviceAccountName: baram
      enableServiceLinks: false # They would put variables such as BARAM_PORT among the settings.
      terminationGracePeriodSeconds: 45 # More than shutdown_grace and kill_grace together.
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: baram}
      containers:
        - name: baram
          image: baram
          envFrom:
            - secretRef: {name: baram} # BARAM_DATABASE, BARAM_SECRET_KEY and BARAM_ADMIN_PASSWORD.
          env:
            - {name: BARAM_EXECUTOR, value: kubernetes}
            - {name: BARAM_KUBERNETES_IMAGE, value: baram}
            - {name: BARAM_KUBERNETES_NAMESPACE, value: baram-tasks}
            - {name: BARAM_KUBERNETES_POD_TEMPLATE, value: /etc/baram/pod-template.yaml}
            - {name: BARAM_KUBERNETES_SERVER_URL, value: "http://baram.baram.svc:8080"}
            - {name: BARAM_LOG_FORMAT, value: json}
            # Where kubernetes_pod tasks make their pods.
            - {name: AIRFLOW_CONN_KUBERNETES_DEFAULT, value: '{"conn_type": "kubernetes", "extra": {"namespace": "baram-tasks"}}'}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe: # A migration comes before the first answer.
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 900
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 3
            timeoutSeconds: 3
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 3Gi} # Python DAG files are parsed here, with up to parse_memory each.
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /var/lib/baram}
            - {name: tmp, mountPath: /tmp}
            - {name: pod-template, mountPath: /etc/baram, readOnly: true}
      volumes:
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - {name: pod-template, configMap: {name: baram-pod-template}}
---
apiVersion: v1
kind: Service
metadata: {name: baram, namespace: baram}
spec:
  selector: {app.kubernetes.io/name: baram}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: baram, namespace: baram}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: baram}
