# kubectl apply -k deploy/kubernetes, after the steps in docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [access.yaml, server.yaml]
images:
  - {name: baram, newName: baram, newTag: 0.1.0} # Where you pushed the image.
configMapGenerator:
  - {name: baram-pod-template, namespace: baram, files: [pod-template.yaml]}
replacements: # Tasks run the server's image.
  - source: {kind: Deployment, name: baram, fieldPath: "spec.template.spec.containers.[name=baram].image"}
    targets:
      - select: {kind: Deployment, name: baram}
        fieldPaths: ["spec.template.spec.containers.[name=baram].env.[name=BARAM_KUBERNETES_IMAGE].value"]
