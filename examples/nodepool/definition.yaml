# A NodePool is a launch template and one Auto Scaling group for each zone, sized by cluster-autoscaler.
# With a family, its instances join an EKS cluster, are drained, and follow that family's image.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: nodepools.example.org
spec:
  scope: Namespaced
  group: example.org
  names:
    kind: NodePool
    plural: nodepools
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [region, clusterName, zones, maxSizePerZone]
              x-kubernetes-validations:
                - rule: self.minSizePerZone <= self.maxSizePerZone
                  message: minSizePerZone must not be greater than maxSizePerZone
                  fieldPath: .minSizePerZone
                - rule: has(self.instanceType) != has(self.instanceTypes)
                  message: set exactly one of instanceTypes and instanceType
                  fieldPath: .instanceTypes
                - rule: has(self.family) || has(self.imageID)
                  message: set family, or imageID for instances that need no user data
                  fieldPath: .family
                - rule: >-
                    has(self.family) || !(has(self.cluster) || has(self.architecture) || has(self.labels) || has(self.taints) ||
                    has(self.windows))
                  message: cluster, architecture, labels, taints and windows have no effect without a family
                  fieldPath: .family
                - rule: has(self.family) || !has(oldSelf.family)
                  message: family cannot be removed, because new instances would not join and nothing would drain the old ones
                  fieldPath: .family
                # A template keeps its image until the next is old enough, and that would not suit the new user data or types.
                - rule: has(self.imageID) || !has(self.family) || has(oldSelf.family) && self.family == oldSelf.family
                  message: to change family, pin one of its images with imageID in the same edit; you can remove that afterwards
                  fieldPath: .family
                - rule: >-
                    has(self.imageID) || (has(self.architecture) && self.architecture == 'arm64') ==
                    (has(oldSelf.architecture) && oldSelf.architecture == 'arm64')
                  message: to change architecture, pin one of its images with imageID in the same edit; you can remove that afterwards
                  fieldPath: .architecture
                - rule: "!has(self.family) || has(self.cluster)"
                  message: nodes need the cluster's version, endpoint, certificate authority and service range
                  fieldPath: .cluster
                - rule: "!has(self.family) || has(self.instanceProfile)"
                  message: nodes need a role to join with
                  fieldPath: .instanceProfile
                - rule: "!has(self.family) || has(self.securityGroupIDs)"
                  message: nodes need a security group that reaches the cluster
                  fieldPath: .securityGroupIDs
                - rule: "!has(self.family) || size(self.clusterName) <= 100 && self.clusterName.matches('^[0-9A-Za-z][-0-9A-Za-z_]*$')"
                  message: must be an EKS cluster's name, of up to 100 letters, digits, - and _
                  fieldPath: .clusterName
              properties:
                region:
                  type: string
                  x-kubernetes-validations:
                    - {rule: self == oldSelf, message: region cannot be changed}
                clusterName:
                  description: The cluster whose cluster-autoscaler sizes the groups.
                  type: string
                cluster:
                  description: What `aws eks describe-cluster` shows. An edit replaces the nodes.
                  type: object
                  required: [version, endpoint, certificateAuthority, serviceCIDR]
                  properties:
                    version:
                      description: The nodes' Kubernetes version, in quotes. Raise it only after the control plane's.
                      type: string
                      pattern: '^1\.[0-9]{2}$'
                    endpoint:
                      type: string
                      maxLength: 255
                      pattern: '^https://[-0-9A-Za-z.]+(:[0-9]+)?/?$'
                    certificateAuthority:
                      description: In base64, as EKS shows it.
                      type: string
                      # With the most labels and taints, this still fits in EC2's 16 KiB of user data.
                      maxLength: 8192
                      pattern: '^([0-9A-Za-z+/]{4})*[0-9A-Za-z+/]{2}([0-9A-Za-z+/]{2}|[0-9A-Za-z+/]=|==)$'
                    serviceCIDR:
                      description: The range of Services' addresses, such as 172.20.0.0/16. It is not the VPC's range.
                      type: string
                      maxLength: 43
                      pattern: '^(([0-9]{1,3}\.){3}0|([0-9a-f]{1,4}:){1,6}:)/[0-9]{1,3}$'
                instanceProfile:
                  description: The name of the instance profile that holds the node role.
                  type: string
                  minLength: 1
                securityGroupIDs:
                  type: array
                  minItems: 1
                  items: {type: string, minLength: 1}
                family:
                  description: The nodes' operating system, which decides their image and the form of their user data.
                  type: string
                  enum: [AL2023, Bottlerocket]
                architecture:
                  description: That of the instance types. It defaults to x86_64.
                  type: string
                  enum: [x86_64, arm64]
                imageID:
                  description: Pins an image, in place of following the family's.
                  type: string
                instanceTypes:
                  description: Types of one size, because the autoscaler takes every node for the first.
                  type: array
                  minItems: 1
                  maxItems: 40
                  x-kubernetes-list-type: set
                  items: {type: string, minLength: 1}
                instanceType:
                  description: One type, in place of instanceTypes.
                  type: string
                # The kubelet's flags have no quoting, and it exits on a label or a taint that it does not like. So these
                # rules are the kubelet's own. Each entry is also one of a group's 50 tags, which leaves 82 characters for a key.
                labels:
                  description: Given to the nodes, and told to the autoscaler.
                  type: object
                  maxProperties: 30
                  additionalProperties:
                    type: string
                    maxLength: 63
                    pattern: '^([0-9A-Za-z]([-0-9A-Za-z_.]*[0-9A-Za-z])?)?$'
                  x-kubernetes-validations:
                    - rule: self.all(k, size(k) <= 82 && !format.qualifiedName().validate(k).hasValue())
                      message: a key must be a label's name of up to 82 characters, such as pool or example.org/pool
                    - rule: >-
                        !self.exists(k, k.matches('^([^/]*[.])?(kubernetes|k8s)[.]io/') &&
                        !k.matches('^([^/]*[.])?(kubelet|node)[.]kubernetes[.]io/') &&
                        !k.matches('^(kubernetes[.]io/(hostname|arch|os)|beta[.]kubernetes[.]io/(arch|os|instance-type))$') &&
                        !k.matches('^(topology|failure-domain[.]beta)[.]kubernetes[.]io/(zone|region)$'))
                      # A rule's path cannot name a key, so the message finds it again.
                      messageExpression: >-
                        'the kubelet exits on the label %s: use node.kubernetes.io/, or a prefix outside kubernetes.io and k8s.io'.format([
                        self.filter(k, k.matches('^([^/]*[.])?(kubernetes|k8s)[.]io/') &&
                        !k.matches('^([^/]*[.])?(kubelet|node)[.]kubernetes[.]io/') &&
                        !k.matches('^(kubernetes[.]io/(hostname|arch|os)|beta[.]kubernetes[.]io/(arch|os|instance-type))$') &&
                        !k.matches('^(topology|failure-domain[.]beta)[.]kubernetes[.]io/(zone|region)$'))[0]])
                taints:
                  description: Given to the nodes, and told to the autoscaler.
                  type: array
                  maxItems: 10
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [key]
                  items:
                    type: object
                    required: [key, effect]
                    properties:
                      key:
                        type: string
                        maxLength: 82
                        x-kubernetes-validations:
                          - rule: "!format.qualifiedName().validate(self).hasValue()"
                            message: must be a taint's key, such as dedicated or example.org/dedicated
                      value: {type: string, maxLength: 63, pattern: '^([0-9A-Za-z]([-0-9A-Za-z_.]*[0-9A-Za-z])?)?$'}
                      effect: {type: string, enum: [NoSchedule, PreferNoSchedule, NoExecute]}
                windows:
                  description: When nodes may be replaced, as in a group's instanceRefresh. With none, they always may.
                  type: array
                  maxItems: 20
                  items:
                    type: object
                    required: [schedule, duration]
                    properties:
                      schedule: {type: string, pattern: '^ *([^ ]+ +){4}[^ ]+ *$'}
                      duration: {type: string, pattern: '^([0-9]+[hms])+$'}
                      timeZone: {type: string}
                zones:
                  description: Each zone gets a group, and with a family they roll in this order. Removing a zone deletes its group.
                  type: array
                  minItems: 1
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, subnetID]
                    properties:
                      name: {type: string, pattern: "^[a-z0-9-]+$"}
                      subnetID: {type: string}
                minSizePerZone: {type: integer, minimum: 0, default: 0}
                maxSizePerZone: {type: integer, minimum: 0}
