# Whoever may create a pod can read every secret of its namespace. So tasks' pods have a namespace of their own, and the
# server has no rights at all in the one that holds the database's password and the secret key.
apiVersion: v1
kind: Namespace
metadata:
  name: baram
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: Namespace
metadata:
  name: baram-tasks
  labels: {pod-security.kubernetes.io/enforce: baseline} # Other people's images often run as root.
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: baram, namespace: baram}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: baram, namespace: baram-tasks}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [create, get, list, watch, delete]}
  - {apiGroups: [""], resources: [secrets], verbs: [create]} # Each pod's token, which goes when the pod does.
  - {apiGroups: [""], resources: [pods/log], verbs: [get]} # For the kubernetes_pod operator alone.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: baram, namespace: baram-tasks}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: baram}
subjects:
  - {kind: ServiceAccount, name: baram, namespace: baram}
