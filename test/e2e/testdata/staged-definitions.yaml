# A Stage is ready, and has an output, when the test says so.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stages.test.example.org
spec:
  scope: Namespaced
  group: test.example.org
  names: {kind: Stage, plural: stages}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: rockets.test.example.org
spec:
  scope: Namespaced
  group: test.example.org
  names: {kind: Rocket, plural: rockets}
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema: {type: object}
