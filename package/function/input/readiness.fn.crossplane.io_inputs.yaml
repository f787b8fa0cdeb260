---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: inputs.readiness.fn.crossplane.io
spec:
  group: readiness.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: Input
    listKind: InputList
    plural: inputs
    singular: input
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          Input says what a composite resource needs before it is ready. It is written
          in a Composition's pipeline step, and never stored as an object of its own.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          expectations:
            description: Expectations are rules that can follow the composite's spec.
            items:
              description: |-
                An Expectation asks for one resource by name, or for several by pattern. Its
                CEL expressions see the observed composite as `xr` and the pipeline context
                as `context`.
              properties:
                count:
                  anyOf:
                  - type: integer
                  - type: string
                  description: |-
                    Count is the least number of resources that must match the pattern. It
                    is a whole number, which may be quoted. The default is 1.
                  x-kubernetes-int-or-string: true
                countExpression:
                  description: CountExpression is a CEL expression that gives the
                    count.
                  type: string
                name:
                  description: Name is a composition resource name.
                  type: string
                pattern:
                  description: |-
                    Pattern is an RE2 expression that matches whole composition resource
                    names. Every match must be ready.
                  type: string
                readyExpression:
                  description: |-
                    ReadyExpression is a CEL expression that says whether a resource is
                    ready, in place of ReadyWhen. It sees the observed resource as `object`.
                    A resource that lacks a field which the expression reads is not ready.
                  type: string
                readyWhen:
                  description: ReadyWhen says what makes these resources ready. The
                    default is Ready.
                  enum:
                  - Ready
                  - Exists
                  type: string
                when:
                  description: When is a CEL expression. The expectation is ignored
                    while it is false.
                  type: string
              type: object
              x-kubernetes-validations:
              - message: at most one of the fields in [name count countExpression]
                  may be set
                rule: (has(self.name)?1:0)+(has(self.count)?1:0)+(has(self.countExpression)?1:0)
                  <= 1
              - message: at most one of the fields in [readyWhen readyExpression]
                  may be set
                rule: (has(self.readyWhen)?1:0)+(has(self.readyExpression)?1:0) <=
                  1
              - message: exactly one of the fields in [name pattern] must be set
                rule: (has(self.name)?1:0)+(has(self.pattern)?1:0) == 1
            type: array
          expectedResourceCount:
            anyOf:
            - type: integer
            - type: string
            description: |-
              ExpectedResourceCount is met when at least this many desired resources
              are ready, leaving out the Usages that function-sequencer adds. It is a
              whole number, which may be quoted.
            x-kubernetes-int-or-string: true
          expectedResourceNames:
            description: |-
              ExpectedResourceNames are composition resource names that must each be
              desired and ready. A name need not be rendered yet.
            items:
              type: string
            type: array
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          markOnly:
            description: |-
              MarkOnly marks ready resources and leaves the composite to a later step.
              Set it on the step that comes before function-sequencer.
            type: boolean
          metadata:
            type: object
          requireAllReady:
            description: |-
              RequireAllReady makes resources beyond the expectations hold the
              composite back too.
            type: boolean
          requireSynced:
            description: RequireSynced makes a resource with Synced=False not ready.
            type: boolean
        type: object
    served: true
    storage: true
