apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: nodepool
spec:
  compositeTypeRef:
    apiVersion: example.org/v1alpha1
    kind: NodePool
  mode: Pipeline
  pipeline:
    - step: render
      functionRef:
        name: function-go-templating
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- $xr := .observed.composite.resource }}
            {{- $observed := .observed.resources | default dict }}
            ---
            apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
            kind: LaunchTemplate
            metadata:
              annotations:
                {{ setResourceNameAnnotation "template" }}
            spec:
              forProvider:
                region: {{ quote $xr.spec.region }}
                # Real nodes also need an instance profile, security groups and user data.
                launchTemplateData:
                  imageID: {{ quote $xr.spec.imageID }}
                  instanceType: {{ quote $xr.spec.instanceType }}

            {{- $templateReady := eq (getResourceCondition "Ready" (get $observed "template" | default dict)).Status "True" }}
            {{- range $zone := $xr.spec.zones }}
            {{- $name := printf "zone-%s" $zone.name }}
            {{- /* A new group waits for the template. One that exists is always
                   rendered, because Crossplane deletes whatever is not. */}}
            {{- if or $templateReady (hasKey $observed $name) }}
            ---
            apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
            kind: AutoScalingGroup
            metadata:
              annotations:
                {{ setResourceNameAnnotation $name }}
            spec:
              initProvider:
                desiredCapacity: {{ int $xr.spec.minSizePerZone }}
              forProvider:
                region: {{ quote $xr.spec.region }}
                scalingMode: External
                minSize: {{ int $xr.spec.minSizePerZone }}
                maxSize: {{ int $xr.spec.maxSizePerZone }}
                vpcZoneIdentifier: [{{ quote $zone.subnetID }}]
                launchTemplate:
                  launchTemplateIDSelector:
                    matchControllerRef: true
                clusterAutoscaler:
                  clusterName: {{ quote $xr.spec.clusterName }}
                  labels:
                    topology.kubernetes.io/zone: {{ quote $zone.name }}
            {{- end }}
            {{- end }}

    - step: readiness
      functionRef:
        name: function-readiness
      input:
        apiVersion: readiness.fn.crossplane.io/v1beta1
        kind: Input
        expectedResourceNames: [template]
        expectations:
          - pattern: zone-.*
            countExpression: size(xr.spec.zones)
