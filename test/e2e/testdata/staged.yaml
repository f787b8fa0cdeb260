# Three stages. Each is rendered once the one before it has an output.
# The test fills in the words in capitals.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: NAME
spec:
  compositeTypeRef: {apiVersion: test.example.org/v1, kind: Rocket}
  mode: Pipeline
  pipeline:
    - step: render
      functionRef: {name: function-go-templating}
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- $xr := .observed.composite.resource }}
            {{- $observed := .observed.resources | default dict }}
            {{- range $i := until 3 }}
            {{- if or (eq $i 0) (dig (printf "stage-%d" $i) "resource" "status" "output" "" $observed) }}
            ---
            apiVersion: test.example.org/v1
            kind: Stage
            metadata:
              name: {{ $xr.metadata.name }}-stage-{{ add1 $i }}
              annotations:
                {{ setResourceNameAnnotation (printf "stage-%d" (add1 $i)) }}
            {{- end }}
            {{- end }}
            ---
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: Context
            data:
              readiness.fn.crossplane.io: { CONTEXT }
    - step: readiness
      functionRef: {name: function-readiness}
      input: {apiVersion: readiness.fn.crossplane.io/v1beta1, kind: Input, INPUT }
---
apiVersion: test.example.org/v1
kind: Rocket
metadata:
  name: NAME
  namespace: default
spec:
  crossplane:
    compositionRef: {name: NAME}
