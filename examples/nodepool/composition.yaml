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
            {{- /* Each of these is given the pool's spec. Any change to what they write replaces every node. */}}
            {{- define "AL2023" -}}
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              cluster:
                name: {{ quote .clusterName }}
                apiServerEndpoint: {{ quote .cluster.endpoint }}
                certificateAuthority: {{ quote .cluster.certificateAuthority }}
                cidr: {{ quote .cluster.serviceCIDR }}
              {{- if or .labels .taints }}
              kubelet:
                flags:
                  {{- /* A flag cannot quote a comma or a space. The definition admits neither. */}}
                  {{- $labels := list }}
                  {{- range $key, $value := .labels }}
                  {{- $labels = append $labels (printf "%s=%s" $key $value) }}
                  {{- end }}
                  {{- with $labels }}
                  - {{ join "," . | print "--node-labels=" | quote }}
                  {{- end }}
                  {{- $taints := list }}
                  {{- range .taints }}
                  {{- $taints = append $taints (printf "%s=%s:%s" .key (.value | default "") .effect) }}
                  {{- end }}
                  {{- with $taints }}
                  - {{ join "," . | print "--register-with-taints=" | quote }}
                  {{- end }}
              {{- end }}
            {{ end }}

            {{- /* TOML knows JSON's escapes, and not all of those that quote writes. */}}
            {{- define "Bottlerocket" -}}
            {{- $network := .cluster.serviceCIDR | splitList "/" | first -}}
            [settings.kubernetes]
            cluster-name = {{ toJson .clusterName }}
            api-server = {{ toJson .cluster.endpoint }}
            cluster-certificate = {{ toJson .cluster.certificateAuthority }}
            {{- /* The range's tenth address. Without it, a node that cannot reach EKS's API guesses. */}}
            cluster-dns-ip = {{ contains ":" $network | ternary "a" "10" | print (trimSuffix "0" $network) | toJson }}
            {{- with .labels }}

            [settings.kubernetes.node-labels]
            {{- range $key, $value := . }}
            {{ toJson $key }} = {{ toJson $value }}
            {{- end }}
            {{- end }}
            {{- with .taints }}

            [settings.kubernetes.node-taints]
            {{- range . }}
            {{ toJson .key }} = [{{ printf "%s:%s" (.value | default "") .effect | toJson }}]
            {{- end }}
            {{- end }}
            {{ end }}

            {{- $xr := .observed.composite.resource }}
            {{- $spec := $xr.spec }}
            {{- $observed := .observed.resources | default dict }}
            {{- $parameters := dict
                  "AL2023" "/aws/service/eks/optimized-ami/%s/amazon-linux-2023/%s/standard/recommended/image_id"
                  "Bottlerocket" "/aws/service/bottlerocket/aws-k8s-%s/%s/latest/image_id" }}
            ---
            apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
            kind: LaunchTemplate
            metadata:
              annotations:
                {{ setResourceNameAnnotation "template" }}
            spec:
              forProvider:
                region: {{ quote $spec.region }}
                {{- if not $spec.imageID }}
                imageFrom:
                  ssmParameter: {{ printf (get $parameters $spec.family) $spec.cluster.version ($spec.architecture | default "x86_64") | quote }}
                {{- end }}
                launchTemplateData:
                  {{- with $spec.imageID }}
                  imageID: {{ quote . }}
                  {{- end }}
                  {{- with $spec.instanceType }}
                  instanceType: {{ quote . }}
                  {{- end }}
                  {{- with $spec.instanceProfile }}
                  iamInstanceProfile: {name: {{ quote . }}}
                  {{- end }}
                  {{- with $spec.securityGroupIDs }}
                  securityGroupIDs: {{ toJson . }}
                  {{- end }}
                  {{- with $spec.family }}
                  # One hop keeps the node's role from pods that are not on the host's network.
                  metadataOptions: {httpTokens: required, httpPutResponseHopLimit: 1}
                  userData: {{ include . $spec | quote }}
                  {{- end }}

            {{- $templateReady := eq (getResourceCondition "Ready" (get $observed "template" | default dict)).Status "True" }}
            {{- range $wave, $zone := $spec.zones }}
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
                desiredCapacity: {{ int $spec.minSizePerZone }}
              forProvider:
                region: {{ quote $spec.region }}
                scalingMode: External
                minSize: {{ int $spec.minSizePerZone }}
                maxSize: {{ int $spec.maxSizePerZone }}
                vpcZoneIdentifier: [{{ quote $zone.subnetID }}]
                {{- with $spec.instanceTypes }}
                mixedInstancesPolicy:
                  launchTemplate:
                    launchTemplateSpecification:
                      launchTemplateIDSelector:
                        matchControllerRef: true
                    overrides:
                      {{- range . }}
                      - instanceType: {{ quote . }}
                      {{- end }}
                {{- else }}
                launchTemplate:
                  launchTemplateIDSelector:
                    matchControllerRef: true
                {{- end }}
                clusterAutoscaler:
                  clusterName: {{ quote $spec.clusterName }}
                  labels:
                    topology.kubernetes.io/zone: {{ quote $zone.name }}
                    {{- range $key, $value := omit ($spec.labels | default dict) "topology.kubernetes.io/zone" }}
                    {{ quote $key }}: {{ quote $value }}
                    {{- end }}
                  {{- with $spec.taints }}
                  taints: {{ toJson . }}
                  {{- end }}
                {{- if $spec.family }}
                tags:
                  - {key: {{ print "kubernetes.io/cluster/" $spec.clusterName | quote }}, value: owned, propagateAtLaunch: true}
                nodes: {source: EKS, eksClusterName: {{ quote $spec.clusterName }}}
                instanceRefresh:
                  # One zone after another, so that a bad image stops in the first.
                  sequence: {name: {{ quote $xr.metadata.name }}, wave: {{ $wave }}}
                  {{- with $spec.windows }}
                  windows: {{ toJson . }}
                  {{- end }}
                {{- end }}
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
