---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: autoscalinggroups.autoscaling.aws.m.crossplane.io
spec:
  group: autoscaling.aws.m.crossplane.io
  names:
    categories:
    - crossplane
    - managed
    - aws
    kind: AutoScalingGroup
    listKind: AutoScalingGroupList
    plural: autoscalinggroups
    shortNames:
    - asg
    singular: autoscalinggroup
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: SYNCED
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .spec.forProvider.scalingMode
      name: MODE
      type: string
    - jsonPath: .status.atProvider.minSize
      name: MIN
      type: integer
    - jsonPath: .status.atProvider.desiredCapacity
      name: DESIRED
      type: integer
    - jsonPath: .status.atProvider.maxSize
      name: MAX
      type: integer
    - jsonPath: .status.atProvider.healthyCapacity
      name: HEALTHY
      type: integer
    - jsonPath: .status.atProvider.launchTemplateVersion
      name: VERSION
      type: string
    - jsonPath: .status.atProvider.instances.outdated
      name: OUTDATED
      type: integer
    - jsonPath: .status.conditions[?(@.type=='RolledOut')].reason
      name: ROLLOUT
      type: string
    - jsonPath: .status.nodes.summary
      name: NODES
      type: string
    - jsonPath: .metadata.annotations.crossplane\.io/external-name
      name: EXTERNAL-NAME
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          An AutoScalingGroup is an EC2 Auto Scaling group. The provider owns exactly
          the settings that are declared, so other parties can own the rest.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec is the desired state of the group.
            properties:
              forProvider:
                description: |-
                  ForProvider holds the settings that are sent on create and enforced
                  afterwards. A setting that is removed goes back to AWS's default once. One
                  that was never here is left alone.
                properties:
                  allowUndrained:
                    description: |-
                      AllowUndrained lets an edit end Kubernetes nodes although nothing drains them.
                      Without it such an edit is held, in a group that has clusterAutoscaler or a
                      cluster's tags, and neither nodes nor a termination hook.
                    type: boolean
                  availabilityZoneDistribution:
                    description: AvailabilityZoneDistribution says how capacity is
                      spread over zones.
                    nullable: true
                    properties:
                      capacityDistributionStrategy:
                        description: |-
                          CapacityDistributionStrategy says whether a launch that fails in one zone
                          may go to another. AWS's default is balanced-best-effort.
                        enum:
                        - balanced-only
                        - balanced-best-effort
                        - reservations-then-balanced
                        type: string
                    type: object
                  availabilityZoneIDs:
                    description: AvailabilityZoneIDs is availabilityZones by zone
                      ID, such as euw1-az1.
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 100
                    type: array
                  availabilityZoneImpairmentPolicy:
                    description: AvailabilityZoneImpairmentPolicy says what happens
                      during a zonal shift.
                    nullable: true
                    properties:
                      impairedZoneHealthCheckBehavior:
                        description: |-
                          ImpairedZoneHealthCheckBehavior says whether unhealthy instances in the
                          impaired zone are replaced. AWS keeps it when it is removed.
                        enum:
                        - ReplaceUnhealthy
                        - IgnoreUnhealthy
                        type: string
                      zonalShiftEnabled:
                        description: ZonalShiftEnabled lets the group take part in
                          zonal shifts. AWS's default is false.
                        type: boolean
                    type: object
                  availabilityZones:
                    description: |-
                      AvailabilityZones lists the zones whose default subnets are used, in place of
                      vpcZoneIdentifier. AWS keeps them when the field is removed.
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 100
                    type: array
                  capacityRebalance:
                    description: |-
                      CapacityRebalance replaces Spot instances that are at raised risk of
                      interruption. AWS's default is false.
                    type: boolean
                  capacityReservationSpecification:
                    description: CapacityReservationSpecification says how Capacity
                      Reservations are used.
                    nullable: true
                    properties:
                      capacityReservationPreference:
                        description: |-
                          CapacityReservationPreference says whether instances must, may or must not
                          use a reservation. With default, the launch template decides.
                        enum:
                        - capacity-reservations-only
                        - capacity-reservations-first
                        - none
                        - default
                        type: string
                      capacityReservationTarget:
                        description: CapacityReservationTarget names the reservations
                          to use.
                        nullable: true
                        properties:
                          capacityReservationIDs:
                            description: CapacityReservationIDs lists reservations
                              by ID.
                            items:
                              maxLength: 255
                              type: string
                            maxItems: 1000
                            type: array
                          capacityReservationResourceGroupARNs:
                            description: CapacityReservationResourceGroupARNs lists
                              resource groups of reservations.
                            items:
                              maxLength: 1600
                              type: string
                            maxItems: 1000
                            type: array
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: capacityReservationTarget cannot be combined with the
                        preference none
                      rule: '!has(self.capacityReservationTarget) || self.?capacityReservationPreference.orValue(''unset'')
                        != ''none'''
                  clusterAutoscaler:
                    description: |-
                      ClusterAutoscaler sets the tags by which cluster-autoscaler finds the group
                      and scales it from zero. It needs scalingMode External.
                    properties:
                      clusterName:
                        description: |-
                          ClusterName is the cluster's name in the discovery tag
                          k8s.io/cluster-autoscaler/<clusterName>.
                        maxLength: 102
                        minLength: 1
                        type: string
                      labels:
                        additionalProperties:
                          description: A TagValue is a string that fits in the value
                            of an AWS tag.
                          maxLength: 256
                          type: string
                        description: |-
                          Labels tells the autoscaler which labels a new node will have. It does not
                          label any node: the kubelet's flags must do that.
                        maxProperties: 50
                        nullable: true
                        type: object
                        x-kubernetes-validations:
                        - message: a label's name must have 1 to 82 characters, to
                            fit in an AWS tag key
                          rule: self.all(k, size(k) > 0 && size(k) <= 82)
                      options:
                        description: Options override the autoscaler's flags for this
                          group.
                        nullable: true
                        properties:
                          ignoreDaemonSetsUtilization:
                            description: IgnoreDaemonSetsUtilization leaves DaemonSet
                              pods out of a node's utilization.
                            type: boolean
                          scaleDownGPUUtilizationThreshold:
                            description: ScaleDownGPUUtilizationThreshold is the same
                              for nodes with GPUs.
                            maximum: 1
                            minimum: 0
                            type: number
                          scaleDownUnneededTime:
                            description: ScaleDownUnneededTime is how long a node
                              is unneeded before it is removed, such as 10m.
                            maxLength: 64
                            pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                            type: string
                          scaleDownUnreadyTime:
                            description: ScaleDownUnreadyTime is the same for nodes
                              that are not ready.
                            maxLength: 64
                            pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                            type: string
                          scaleDownUtilizationThreshold:
                            description: |-
                              ScaleDownUtilizationThreshold is the share of a node, 0 to 1, under which it
                              may be removed.
                            maximum: 1
                            minimum: 0
                            type: number
                        type: object
                      resources:
                        additionalProperties:
                          description: A Quantity is a Kubernetes quantity, such as
                            2 or 100Gi. It is kept as written.
                          maxLength: 64
                          pattern: ^[0-9]+(\.[0-9]+)?([KMGTPE]i|[mkMGTPE]|[eE][0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Resources tells the autoscaler of resources that it cannot work out from the
                          instance type, such as ephemeral-storage. Left out, memory is derived from
                          instanceRequirements of 2048 MiB or more.
                        maxProperties: 50
                        nullable: true
                        type: object
                        x-kubernetes-validations:
                        - message: a resource's name must have 1 to 78 characters,
                            to fit in an AWS tag key
                          rule: self.all(k, size(k) > 0 && size(k) <= 78)
                      suspendAZRebalance:
                        description: |-
                          SuspendAZRebalance stops AWS from terminating undrained nodes to even out
                          zones. It is true unless set to false.
                        type: boolean
                      taints:
                        description: |-
                          Taints tells the autoscaler which taints a new node will have. It does not
                          taint any node.
                        items:
                          description: A Taint is a Kubernetes node taint.
                          properties:
                            effect:
                              description: Effect of the taint on pods that do not
                                tolerate it.
                              enum:
                              - NoSchedule
                              - PreferNoSchedule
                              - NoExecute
                              type: string
                            key:
                              description: Key of the taint. 82 characters fit in
                                an AWS tag key.
                              maxLength: 82
                              minLength: 1
                              type: string
                            value:
                              description: Value of the taint.
                              maxLength: 239
                              pattern: ^[^:]*$
                              type: string
                          required:
                          - effect
                          - key
                          type: object
                        maxItems: 50
                        nullable: true
                        type: array
                        x-kubernetes-list-map-keys:
                        - key
                        x-kubernetes-list-type: map
                    required:
                    - clusterName
                    type: object
                  context:
                    description: Context is reserved by AWS. Set it only when AWS
                      asks you to.
                    maxLength: 4096
                    type: string
                  defaultCooldown:
                    description: |-
                      DefaultCooldown is the pause, in seconds, between two simple scaling
                      activities. AWS's default is 300.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  defaultInstanceWarmup:
                    description: |-
                      DefaultInstanceWarmup is how many seconds a new instance takes before its
                      metrics count. 0 differs from unset, which -1 stands for.
                    format: int32
                    maximum: 2147483647
                    minimum: -1
                    type: integer
                  deletionProtection:
                    description: |-
                      DeletionProtection makes AWS refuse forced deletion, or any deletion, of the
                      group. AWS's default is none.
                    enum:
                    - none
                    - prevent-force-deletion
                    - prevent-all-deletion
                    type: string
                  desiredCapacity:
                    description: |-
                      DesiredCapacity is the size of the group. It starts at minSize if unset. It
                      is enforced only in forProvider with scalingMode Managed, and removing it
                      leaves the size as it stands.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  desiredCapacityType:
                    description: |-
                      DesiredCapacityType is the unit of the three sizes. vcpu and memory-mib need
                      instanceRequirements. AWS's default is units.
                    enum:
                    - units
                    - vcpu
                    - memory-mib
                    type: string
                  enabledMetrics:
                    description: |-
                      EnabledMetrics lists the group metrics, such as GroupDesiredCapacity, that
                      are sent to CloudWatch each minute.
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 64
                    nullable: true
                    type: array
                    x-kubernetes-list-type: set
                  forceDelete:
                    description: |-
                      ForceDelete deletes the group together with its instances, ignoring
                      scale-in protection and terminateHookAbandon: retain. AWS still waits for
                      termination hooks. Without it, deletion shrinks the group to zero and waits
                      until it is empty.
                    type: boolean
                  healthCheckGracePeriod:
                    description: |-
                      HealthCheckGracePeriod is how many seconds a new instance may be unhealthy
                      before it is replaced. AWS's default is 0.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  healthCheckType:
                    description: |-
                      HealthCheckType is EC2 (AWS's default), or any of EBS, ELB and VPC_LATTICE
                      joined by commas. EC2 checks always run.
                    maxLength: 32
                    pattern: ^(EC2|EBS|ELB|VPC_LATTICE)(, ?(EC2|EBS|ELB|VPC_LATTICE))*$
                    type: string
                  instanceLifecyclePolicy:
                    description: InstanceLifecyclePolicy says when instances are kept
                      instead of terminated.
                    nullable: true
                    properties:
                      retentionTriggers:
                        description: RetentionTriggers are the events that keep an
                          instance.
                        nullable: true
                        properties:
                          terminateHookAbandon:
                            description: |-
                              TerminateHookAbandon says what happens when a termination hook is abandoned.
                              Retained instances are still billed. AWS's default is terminate.
                            enum:
                            - retain
                            - terminate
                            type: string
                        type: object
                    type: object
                  instanceMaintenancePolicy:
                    description: InstanceMaintenancePolicy bounds healthy capacity
                      while instances are replaced.
                    properties:
                      maxHealthyPercentage:
                        description: MaxHealthyPercentage is the share of the desired
                          capacity that may run at once.
                        format: int32
                        maximum: 200
                        minimum: -1
                        type: integer
                      minHealthyPercentage:
                        description: MinHealthyPercentage is the share of the desired
                          capacity that stays in service.
                        format: int32
                        maximum: 100
                        minimum: -1
                        type: integer
                    required:
                    - maxHealthyPercentage
                    - minHealthyPercentage
                    type: object
                    x-kubernetes-validations:
                    - message: minHealthyPercentage must be 0 to 100 and maxHealthyPercentage
                        100 to 200, at most 100 apart; or both -1 for no policy
                      rule: (self.minHealthyPercentage == -1 && self.maxHealthyPercentage
                        == -1) || (self.minHealthyPercentage >= 0 && self.maxHealthyPercentage
                        >= 100 && self.maxHealthyPercentage - self.minHealthyPercentage
                        <= 100)
                  instanceRefresh:
                    description: |-
                      InstanceRefresh replaces running instances when the launch source changes.
                      Without it, only new instances use the new source. AWS does not drain
                      Kubernetes nodes: set nodes for that.
                    nullable: true
                    properties:
                      freezes:
                        description: Freezes lists periods in which every window stays
                          closed.
                        items:
                          description: A RolloutFreeze is one period without rollouts.
                          properties:
                            from:
                              description: From is when it starts, such as 2027-11-25T00:00:00Z.
                              format: date-time
                              maxLength: 40
                              pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$
                              type: string
                            until:
                              description: Until is when it ends.
                              format: date-time
                              maxLength: 40
                              pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$
                              type: string
                          required:
                          - from
                          - until
                          type: object
                          x-kubernetes-validations:
                          - fieldPath: .until
                            message: a freeze must end after it starts
                            rule: self.until > self.from
                        maxItems: 50
                        type: array
                        x-kubernetes-list-type: atomic
                      paused:
                        description: |-
                          Paused holds a rollout that has not started, and pauses one that has. Without
                          nodes, AWS fails a refresh after 14 days.
                        type: boolean
                      preferences:
                        description: Preferences tune the refresh. Changing them does
                          not start one.
                        nullable: true
                        properties:
                          alarmSpecification:
                            description: AlarmSpecification names CloudWatch alarms
                              that fail the refresh.
                            properties:
                              alarms:
                                description: Alarms lists alarms by name.
                                items:
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                maxItems: 10
                                type: array
                            required:
                            - alarms
                            type: object
                          autoRollback:
                            description: |-
                              AutoRollback returns instances to the old launch source if the refresh fails.
                              With nodes it defaults to true.
                            type: boolean
                          bakeTime:
                            description: BakeTime is how many seconds to wait at the
                              end before the refresh succeeds.
                            format: int32
                            maximum: 172800
                            minimum: 0
                            type: integer
                          checkpointDelay:
                            description: CheckpointDelay is how many seconds each
                              pause lasts. AWS's default is 3600.
                            format: int32
                            maximum: 172800
                            minimum: 0
                            type: integer
                          checkpointPercentages:
                            description: |-
                              CheckpointPercentages lists, in ascending order, where the refresh pauses.
                              The last must be 100 for every instance to be replaced.
                            items:
                              format: int32
                              maximum: 100
                              minimum: 1
                              type: integer
                            maxItems: 100
                            type: array
                            x-kubernetes-validations:
                            - message: checkpointPercentages must ascend
                              rule: self.isSorted()
                          instanceWarmup:
                            description: |-
                              InstanceWarmup is how many seconds to wait after a new instance is in service.
                              It defaults to defaultInstanceWarmup, then healthCheckGracePeriod.
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          maxHealthyPercentage:
                            description: MaxHealthyPercentage is the share of the
                              desired capacity that may run at once.
                            format: int32
                            maximum: 200
                            minimum: 100
                            type: integer
                          minHealthyPercentage:
                            description: |-
                              MinHealthyPercentage is the share of the desired capacity that stays in service.
                              It defaults to the maintenance policy's, then 90.
                            format: int32
                            maximum: 100
                            minimum: 0
                            type: integer
                          scaleInProtectedInstances:
                            description: |-
                              ScaleInProtectedInstances says what to do with protected instances. AWS's default,
                              Wait, fails the refresh after an hour. With nodes it stalls the group instead.
                            enum:
                            - Refresh
                            - Ignore
                            - Wait
                            type: string
                          skipMatching:
                            description: |-
                              SkipMatching leaves instances that already have the new launch source. Left out,
                              it is on when only template versions change and some instances are up to date.
                            type: boolean
                          standbyInstances:
                            description: |-
                              StandbyInstances says what to do with instances in standby. AWS's default, Wait,
                              fails the refresh after an hour. With nodes it stalls the group instead.
                            enum:
                            - Terminate
                            - Ignore
                            - Wait
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .maxHealthyPercentage
                          message: maxHealthyPercentage needs a minHealthyPercentage
                            at most 100 below it
                          rule: '!has(self.maxHealthyPercentage) || (has(self.minHealthyPercentage)
                            && self.maxHealthyPercentage - self.minHealthyPercentage
                            <= 100)'
                        - fieldPath: .checkpointDelay
                          message: checkpointDelay needs checkpointPercentages
                          rule: '!has(self.checkpointDelay) || has(self.checkpointPercentages)'
                      sequence:
                        description: Sequence orders this group's rollouts after those
                          of other groups in its namespace.
                        properties:
                          name:
                            description: Name is shared by the groups of one sequence.
                            maxLength: 63
                            minLength: 1
                            type: string
                          wave:
                            description: Wave is the group's place in the sequence.
                              Groups of one wave roll together.
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                        required:
                        - name
                        - wave
                        type: object
                      strategy:
                        description: |-
                          Strategy replaces whole instances (Rolling, AWS's default) or only their root volumes.
                          A group with nodes takes only Rolling.
                        enum:
                        - Rolling
                        - ReplaceRootVolume
                        type: string
                      windows:
                        description: |-
                          Windows lists when a rollout may start and take further instances. With none,
                          it always may. Going back after a failure waits for no window.
                        items:
                          description: A RolloutWindow is a period that comes again
                            and again.
                          properties:
                            duration:
                              description: Duration is how long it stays open. It
                                lies between 1s and 744h.
                              maxLength: 20
                              type: string
                              x-kubernetes-validations:
                              - message: must be a duration between 1s and 744h, such
                                  as 4h
                                rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                                  && duration(self) >= duration('1s') && duration(self)
                                  <= duration('744h')
                            schedule:
                              description: Schedule says when the window opens, as
                                five fields of cron, such as "0 2 * * MON-THU".
                              maxLength: 255
                              type: string
                              x-kubernetes-validations:
                              - message: 'must be five fields of cron: minute, hour,
                                  day of the month, month and weekday'
                                rule: self.matches('^ *([^ ]+ +){4}[^ ]+ *$')
                            timeZone:
                              description: TimeZone is an IANA name, such as Europe/Berlin.
                                It defaults to UTC.
                              maxLength: 64
                              type: string
                          required:
                          - duration
                          - schedule
                          type: object
                        maxItems: 20
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  launchConfigurationName:
                    description: |-
                      LaunchConfigurationName is the legacy launch configuration that instances
                      are launched from.
                    maxLength: 255
                    minLength: 1
                    type: string
                  launchTemplate:
                    description: LaunchTemplate is the template that instances are
                      launched from.
                    minProperties: 1
                    properties:
                      launchTemplateID:
                        description: LaunchTemplateID is the ID of the template.
                        maxLength: 255
                        minLength: 1
                        type: string
                      launchTemplateIDRef:
                        description: LaunchTemplateIDRef names a LaunchTemplate to
                          take launchTemplateID from.
                        properties:
                          apiGroup:
                            description: |-
                              APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                              it, every installed kind that this field can refer to is searched.
                            maxLength: 253
                            type: string
                          name:
                            description: Name of the referenced resource.
                            maxLength: 253
                            minLength: 1
                            type: string
                          namespace:
                            description: Namespace of the referenced resource. Defaults
                              to this resource's own.
                            maxLength: 63
                            type: string
                          policy:
                            description: |-
                              Policy for resolving this reference. Unless resolve is IfNotPresent, the
                              value follows the referenced resource.
                            nullable: true
                            properties:
                              resolution:
                                description: |-
                                  Resolution is Required by default: a failure is an error, and holds back what
                                  needs the value. With Optional, the last value stays, or the field is left out.
                                enum:
                                - Required
                                - Optional
                                type: string
                              resolve:
                                description: |-
                                  Resolve is Always by default, unlike in other providers: the value follows
                                  its target. IfNotPresent pins the first result until the reference is edited.
                                enum:
                                - Always
                                - IfNotPresent
                                type: string
                            type: object
                        required:
                        - name
                        type: object
                      launchTemplateIDSelector:
                        description: LaunchTemplateIDSelector selects a LaunchTemplate
                          to take launchTemplateID from.
                        properties:
                          apiGroup:
                            description: |-
                              APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                              installed kind that this field can refer to is searched.
                            maxLength: 253
                            type: string
                          matchControllerRef:
                            description: |-
                              MatchControllerRef selects only resources that have the same controller,
                              usually a composite resource, as this one.
                            type: boolean
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: MatchLabels are the Kubernetes labels (not
                              AWS tags) that a resource must have.
                            maxProperties: 64
                            type: object
                          namespace:
                            description: Namespace to search. Defaults to this resource's
                              own.
                            maxLength: 63
                            type: string
                          policy:
                            description: |-
                              Policy for resolving this selector. Unless resolve is IfNotPresent, the
                              value follows the matching resources.
                            properties:
                              resolution:
                                description: |-
                                  Resolution is Required by default: a failure is an error, and holds back what
                                  needs the value. With Optional, the last value stays, or the field is left out.
                                enum:
                                - Required
                                - Optional
                                type: string
                              resolve:
                                description: |-
                                  Resolve is Always by default, unlike in other providers: the value follows
                                  its target. IfNotPresent pins the first result until the reference is edited.
                                enum:
                                - Always
                                - IfNotPresent
                                type: string
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                      launchTemplateName:
                        description: LaunchTemplateName is the template's name in
                          AWS.
                        maxLength: 128
                        minLength: 3
                        type: string
                      version:
                        description: |-
                          Version is a version number, $Latest or $Default. Left out beside a
                          reference or selector, it follows the template's latest version number.
                          Otherwise AWS's default is $Default.
                        maxLength: 255
                        pattern: ^([1-9][0-9]*|\$Latest|\$Default)$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set only one of launchTemplateID, launchTemplateName,
                        launchTemplateIDRef and launchTemplateIDSelector
                      rule: '[has(self.launchTemplateID), has(self.launchTemplateName),
                        has(self.launchTemplateIDRef), has(self.launchTemplateIDSelector)].filter(x,
                        x).size() <= 1'
                  lifecycleHooks:
                    description: LifecycleHooks pause instances as they launch or
                      terminate.
                    items:
                      description: A LifecycleHook pauses instances as they launch
                        or terminate.
                      properties:
                        defaultResult:
                          description: DefaultResult applies when the wait times out.
                            AWS's default is ABANDON.
                          enum:
                          - CONTINUE
                          - ABANDON
                          type: string
                        heartbeatTimeout:
                          description: HeartbeatTimeout is how many seconds the instance
                            waits. AWS's default is 3600.
                          format: int32
                          maximum: 7200
                          minimum: 30
                          type: integer
                        lifecycleHookName:
                          description: LifecycleHookName is the hook's name, unique
                            in the group.
                          maxLength: 255
                          minLength: 1
                          pattern: ^[A-Za-z0-9_/-]+$
                          type: string
                        lifecycleTransition:
                          description: LifecycleTransition is when the hook runs.
                          enum:
                          - autoscaling:EC2_INSTANCE_LAUNCHING
                          - autoscaling:EC2_INSTANCE_TERMINATING
                          type: string
                        notificationMetadata:
                          description: NotificationMetadata is added to each notification.
                            AWS keeps it when it is removed.
                          maxLength: 4000
                          minLength: 1
                          type: string
                        notificationTargetARN:
                          description: |-
                            NotificationTargetARN is the SNS topic, SQS queue or Lambda function to notify.
                            EventBridge is told in any case.
                          maxLength: 1600
                          minLength: 1
                          type: string
                        notificationTargetARNRef:
                          description: NotificationTargetARNRef names a Topic to take
                            notificationTargetARN from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                it, every installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            name:
                              description: Name of the referenced resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: Namespace of the referenced resource. Defaults
                                to this resource's own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                value follows the referenced resource.
                              nullable: true
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          required:
                          - name
                          type: object
                        notificationTargetARNSelector:
                          description: NotificationTargetARNSelector selects a Topic
                            to take notificationTargetARN from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            matchControllerRef:
                              description: |-
                                MatchControllerRef selects only resources that have the same controller,
                                usually a composite resource, as this one.
                              type: boolean
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: MatchLabels are the Kubernetes labels (not
                                AWS tags) that a resource must have.
                              maxProperties: 64
                              type: object
                            namespace:
                              description: Namespace to search. Defaults to this resource's
                                own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                value follows the matching resources.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        roleARN:
                          description: |-
                            RoleARN is the role that publishes to an SNS or SQS target. It is not sent beside a
                            Lambda target or none. AWS keeps it when it is removed.
                          maxLength: 1600
                          minLength: 1
                          type: string
                        roleARNRef:
                          description: RoleARNRef names a Role to take roleARN from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                it, every installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            name:
                              description: Name of the referenced resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: Namespace of the referenced resource. Defaults
                                to this resource's own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                value follows the referenced resource.
                              nullable: true
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          required:
                          - name
                          type: object
                        roleARNSelector:
                          description: RoleARNSelector selects a Role to take roleARN
                            from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            matchControllerRef:
                              description: |-
                                MatchControllerRef selects only resources that have the same controller,
                                usually a composite resource, as this one.
                              type: boolean
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: MatchLabels are the Kubernetes labels (not
                                AWS tags) that a resource must have.
                              maxProperties: 64
                              type: object
                            namespace:
                              description: Namespace to search. Defaults to this resource's
                                own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                value follows the matching resources.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                      required:
                      - lifecycleHookName
                      - lifecycleTransition
                      type: object
                      x-kubernetes-validations:
                      - message: set only one of notificationTargetARN, notificationTargetARNRef
                          and notificationTargetARNSelector
                        rule: '[has(self.notificationTargetARN), has(self.notificationTargetARNRef),
                          has(self.notificationTargetARNSelector)].filter(x, x).size()
                          <= 1'
                      - message: set only one of roleARN, roleARNRef and roleARNSelector
                        rule: '[has(self.roleARN), has(self.roleARNRef), has(self.roleARNSelector)].filter(x,
                          x).size() <= 1'
                    maxItems: 50
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - lifecycleHookName
                    x-kubernetes-list-type: map
                  loadBalancerNameRefs:
                    description: LoadBalancerNameRefs names ELBs to take loadBalancerNames
                      from.
                    items:
                      description: A Reference names a Kubernetes resource that holds
                        an AWS identifier.
                      properties:
                        apiGroup:
                          description: |-
                            APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                            it, every installed kind that this field can refer to is searched.
                          maxLength: 253
                          type: string
                        name:
                          description: Name of the referenced resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace of the referenced resource. Defaults
                            to this resource's own.
                          maxLength: 63
                          type: string
                        policy:
                          description: |-
                            Policy for resolving this reference. Unless resolve is IfNotPresent, the
                            value follows the referenced resource.
                          properties:
                            resolution:
                              description: |-
                                Resolution is Required by default: a failure is an error, and holds back what
                                needs the value. With Optional, the last value stays, or the field is left out.
                              enum:
                              - Required
                              - Optional
                              type: string
                            resolve:
                              description: |-
                                Resolve is Always by default, unlike in other providers: the value follows
                                its target. IfNotPresent pins the first result until the reference is edited.
                              enum:
                              - Always
                              - IfNotPresent
                              type: string
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 50
                    type: array
                  loadBalancerNameSelector:
                    description: LoadBalancerNameSelector selects ELBs to take loadBalancerNames
                      from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                          installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      matchControllerRef:
                        description: |-
                          MatchControllerRef selects only resources that have the same controller,
                          usually a composite resource, as this one.
                        type: boolean
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels are the Kubernetes labels (not AWS
                          tags) that a resource must have.
                        maxProperties: 64
                        type: object
                      namespace:
                        description: Namespace to search. Defaults to this resource's
                          own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this selector. Unless resolve is IfNotPresent, the
                          value follows the matching resources.
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  loadBalancerNames:
                    description: LoadBalancerNames lists the Classic Load Balancers
                      that instances join.
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 50
                    type: array
                  maxInstanceLifetime:
                    description: |-
                      MaxInstanceLifetime replaces instances that are older than this many
                      seconds. Setting it can start replacements at once. AWS's default is 0: never.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                    x-kubernetes-validations:
                    - message: maxInstanceLifetime must be 0, or at least 86400 (one
                        day)
                      rule: self == 0 || self >= 86400
                  maxSize:
                    description: |-
                      MaxSize is the largest size of the group. AWS keeps it when it is removed.
                      See maxSizeReduction before lowering it under the live size.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  maxSizeReduction:
                    description: |-
                      MaxSizeReduction says what happens when maxSize is under the live size.
                      Immediate (the default) applies it, and AWS terminates instances at once
                      (draining them needs nodes). Gradual lowers the maximum only as far as the live size, and
                      follows that size down.
                    enum:
                    - Immediate
                    - Gradual
                    type: string
                  minSize:
                    description: |-
                      MinSize is the smallest size of the group, in weight units if the overrides
                      have weights. AWS keeps it when it is removed.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  mixedInstancesPolicy:
                    description: |-
                      MixedInstancesPolicy launches several instance types, and Spot beside
                      On-Demand instances.
                    nullable: true
                    properties:
                      instancesDistribution:
                        description: |-
                          InstancesDistribution splits capacity between On-Demand and Spot. Changing
                          the split can make AWS replace running instances.
                        nullable: true
                        properties:
                          distributionSegments:
                            description: |-
                              DistributionSegments prefer reserved capacity of several types. AWS takes one
                              segment, in place of onDemandBaseCapacity and onDemandPercentageAboveBaseCapacity.
                            items:
                              description: A DistributionSegment orders capacity types.
                              properties:
                                targetCapacityTypes:
                                  description: TargetCapacityTypes lists capacity
                                    types in order of priority.
                                  items:
                                    enum:
                                    - on-demand-capacity-reservation
                                    - capacity-block
                                    - interruptible-capacity-reservation
                                    - on-demand
                                    type: string
                                  maxItems: 4
                                  minItems: 1
                                  type: array
                              required:
                              - targetCapacityTypes
                              type: object
                            maxItems: 20
                            type: array
                          onDemandAllocationStrategy:
                            description: |-
                              OnDemandAllocationStrategy orders instance types for On-Demand launches.
                              AWS's default is prioritized, or lowest-price with instanceRequirements.
                            enum:
                            - prioritized
                            - lowest-price
                            type: string
                          onDemandBaseCapacity:
                            description: OnDemandBaseCapacity is the capacity that
                              is always On-Demand. AWS's default is 0.
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          onDemandPercentageAboveBaseCapacity:
                            description: |-
                              OnDemandPercentageAboveBaseCapacity is the On-Demand share of the rest. AWS's
                              default is 100; 0 is all Spot.
                            format: int32
                            maximum: 100
                            minimum: 0
                            type: integer
                          spotAllocationStrategy:
                            description: |-
                              SpotAllocationStrategy chooses Spot pools. AWS's default is lowest-price, and
                              it recommends price-capacity-optimized.
                            enum:
                            - lowest-price
                            - capacity-optimized
                            - capacity-optimized-prioritized
                            - price-capacity-optimized
                            type: string
                          spotInstancePools:
                            description: SpotInstancePools is how many of the cheapest
                              pools lowest-price uses. AWS's default is 2.
                            format: int32
                            maximum: 20
                            minimum: 1
                            type: integer
                          spotMaxPrice:
                            description: |-
                              SpotMaxPrice is the most to pay for a unit and hour, such as "0.12". Empty,
                              AWS's default, is the On-Demand price.
                            maxLength: 255
                            pattern: ^([0-9]*\.?[0-9]+)?$
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .spotInstancePools
                          message: spotInstancePools applies only to the spotAllocationStrategy
                            lowest-price
                          rule: '!has(self.spotInstancePools) || self.?spotAllocationStrategy.orValue(''lowest-price'')
                            == ''lowest-price'''
                      launchTemplate:
                        description: LaunchTemplate is the template, and the instance
                          types that override it.
                        nullable: true
                        properties:
                          launchTemplateSpecification:
                            description: LaunchTemplateSpecification is the template
                              for overrides that name none.
                            minProperties: 1
                            properties:
                              launchTemplateID:
                                description: LaunchTemplateID is the ID of the template.
                                maxLength: 255
                                minLength: 1
                                type: string
                              launchTemplateIDRef:
                                description: LaunchTemplateIDRef names a LaunchTemplate
                                  to take launchTemplateID from.
                                properties:
                                  apiGroup:
                                    description: |-
                                      APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                      it, every installed kind that this field can refer to is searched.
                                    maxLength: 253
                                    type: string
                                  name:
                                    description: Name of the referenced resource.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  namespace:
                                    description: Namespace of the referenced resource.
                                      Defaults to this resource's own.
                                    maxLength: 63
                                    type: string
                                  policy:
                                    description: |-
                                      Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                      value follows the referenced resource.
                                    nullable: true
                                    properties:
                                      resolution:
                                        description: |-
                                          Resolution is Required by default: a failure is an error, and holds back what
                                          needs the value. With Optional, the last value stays, or the field is left out.
                                        enum:
                                        - Required
                                        - Optional
                                        type: string
                                      resolve:
                                        description: |-
                                          Resolve is Always by default, unlike in other providers: the value follows
                                          its target. IfNotPresent pins the first result until the reference is edited.
                                        enum:
                                        - Always
                                        - IfNotPresent
                                        type: string
                                    type: object
                                required:
                                - name
                                type: object
                              launchTemplateIDSelector:
                                description: LaunchTemplateIDSelector selects a LaunchTemplate
                                  to take launchTemplateID from.
                                properties:
                                  apiGroup:
                                    description: |-
                                      APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                      installed kind that this field can refer to is searched.
                                    maxLength: 253
                                    type: string
                                  matchControllerRef:
                                    description: |-
                                      MatchControllerRef selects only resources that have the same controller,
                                      usually a composite resource, as this one.
                                    type: boolean
                                  matchLabels:
                                    additionalProperties:
                                      type: string
                                    description: MatchLabels are the Kubernetes labels
                                      (not AWS tags) that a resource must have.
                                    maxProperties: 64
                                    type: object
                                  namespace:
                                    description: Namespace to search. Defaults to
                                      this resource's own.
                                    maxLength: 63
                                    type: string
                                  policy:
                                    description: |-
                                      Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                      value follows the matching resources.
                                    properties:
                                      resolution:
                                        description: |-
                                          Resolution is Required by default: a failure is an error, and holds back what
                                          needs the value. With Optional, the last value stays, or the field is left out.
                                        enum:
                                        - Required
                                        - Optional
                                        type: string
                                      resolve:
                                        description: |-
                                          Resolve is Always by default, unlike in other providers: the value follows
                                          its target. IfNotPresent pins the first result until the reference is edited.
                                        enum:
                                        - Always
                                        - IfNotPresent
                                        type: string
                                    type: object
                                type: object
                                x-kubernetes-map-type: atomic
                              launchTemplateName:
                                description: LaunchTemplateName is the template's
                                  name in AWS.
                                maxLength: 128
                                minLength: 3
                                type: string
                              version:
                                description: |-
                                  Version is a version number, $Latest or $Default. Left out beside a
                                  reference or selector, it follows the template's latest version number.
                                  Otherwise AWS's default is $Default.
                                maxLength: 255
                                pattern: ^([1-9][0-9]*|\$Latest|\$Default)$
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: set only one of launchTemplateID, launchTemplateName,
                                launchTemplateIDRef and launchTemplateIDSelector
                              rule: '[has(self.launchTemplateID), has(self.launchTemplateName),
                                has(self.launchTemplateIDRef), has(self.launchTemplateIDSelector)].filter(x,
                                x).size() <= 1'
                          overrides:
                            description: Overrides lists instance types in order of
                              priority. The list is enforced as a whole.
                            items:
                              description: A LaunchTemplateOverride is one instance
                                type, or one set of requirements.
                              properties:
                                imageID:
                                  description: |-
                                    ImageID is the AMI for this override. The ReplaceRootVolume refresh strategy
                                    needs it on every override.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                instanceRequirements:
                                  description: InstanceRequirements chooses instance
                                    types by their attributes.
                                  properties:
                                    acceleratorCount:
                                      description: AcceleratorCount is the range of
                                        accelerators. A max of 0 excludes them.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    acceleratorManufacturers:
                                      description: AcceleratorManufacturers limits
                                        the accelerator's maker, such as nvidia.
                                      items:
                                        maxLength: 64
                                        minLength: 1
                                        type: string
                                      maxItems: 16
                                      type: array
                                    acceleratorNames:
                                      description: AcceleratorNames limits the accelerator's
                                        model, such as a100.
                                      items:
                                        maxLength: 64
                                        minLength: 1
                                        type: string
                                      maxItems: 64
                                      type: array
                                    acceleratorTotalMemoryMiB:
                                      description: AcceleratorTotalMemoryMiB is the
                                        range of accelerator memory.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    acceleratorTypes:
                                      description: AcceleratorTypes limits the kind
                                        of accelerator, such as gpu, fpga or inference.
                                      items:
                                        maxLength: 64
                                        minLength: 1
                                        type: string
                                      maxItems: 16
                                      type: array
                                    allowedInstanceTypes:
                                      description: AllowedInstanceTypes lists the
                                        only types to consider. * is a wildcard, as
                                        in m7*.
                                      items:
                                        maxLength: 30
                                        minLength: 1
                                        type: string
                                      maxItems: 400
                                      type: array
                                    bareMetal:
                                      description: BareMetal says whether bare metal
                                        types are used. AWS's default is excluded.
                                      enum:
                                      - included
                                      - excluded
                                      - required
                                      type: string
                                    baselineEBSBandwidthMbps:
                                      description: BaselineEBSBandwidthMbps is the
                                        range of baseline bandwidth to EBS.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    baselinePerformanceFactors:
                                      description: BaselinePerformanceFactors allows
                                        only types that are as fast as a given family.
                                      properties:
                                        cpu:
                                          description: CPU sets the baseline for CPU
                                            performance.
                                          properties:
                                            references:
                                              description: References names the family
                                                to compare with. AWS takes one.
                                              items:
                                                description: A PerformanceFactorReference
                                                  names an instance family.
                                                properties:
                                                  instanceFamily:
                                                    description: InstanceFamily is
                                                      a family such as c6i.
                                                    maxLength: 255
                                                    minLength: 1
                                                    type: string
                                                required:
                                                - instanceFamily
                                                type: object
                                              maxItems: 10
                                              type: array
                                          type: object
                                      type: object
                                    burstablePerformance:
                                      description: BurstablePerformance says whether
                                        T types are used. AWS's default is excluded.
                                      enum:
                                      - included
                                      - excluded
                                      - required
                                      type: string
                                    cpuManufacturers:
                                      description: 'CPUManufacturers limits the CPU''s
                                        maker: intel, amd, amazon-web-services or
                                        apple.'
                                      items:
                                        maxLength: 64
                                        minLength: 1
                                        type: string
                                      maxItems: 16
                                      type: array
                                    excludedInstanceTypes:
                                      description: ExcludedInstanceTypes lists types
                                        never to use. * is a wildcard.
                                      items:
                                        maxLength: 30
                                        minLength: 1
                                        type: string
                                      maxItems: 400
                                      type: array
                                    instanceGenerations:
                                      description: InstanceGenerations limits the
                                        generation of instance types.
                                      items:
                                        enum:
                                        - current
                                        - previous
                                        type: string
                                      maxItems: 2
                                      type: array
                                    localStorage:
                                      description: LocalStorage says whether types
                                        with instance storage are used. AWS's default
                                        is included.
                                      enum:
                                      - included
                                      - excluded
                                      - required
                                      type: string
                                    localStorageTypes:
                                      description: LocalStorageTypes limits the kind
                                        of instance storage.
                                      items:
                                        enum:
                                        - hdd
                                        - ssd
                                        type: string
                                      maxItems: 2
                                      type: array
                                    maxSpotPriceAsPercentageOfOptimalOnDemandPrice:
                                      description: |-
                                        MaxSpotPriceAsPercentageOfOptimalOnDemandPrice excludes Spot types that cost more than
                                        this share of the cheapest match's On-Demand price.
                                      format: int32
                                      maximum: 2147483647
                                      minimum: 0
                                      type: integer
                                    memoryGiBPerVCPU:
                                      description: MemoryGiBPerVCPU is the range of
                                        memory for each vCPU.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          minimum: 0
                                          type: number
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          minimum: 0
                                          type: number
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    memoryMiB:
                                      description: MemoryMiB is the range of memory.
                                        Its min is required.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min is required
                                        rule: has(self.min)
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    networkBandwidthGbps:
                                      description: NetworkBandwidthGbps is the range
                                        of network bandwidth.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          minimum: 0
                                          type: number
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          minimum: 0
                                          type: number
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    networkInterfaceCount:
                                      description: NetworkInterfaceCount is the range
                                        of network interfaces.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    onDemandMaxPricePercentageOverLowestPrice:
                                      description: |-
                                        OnDemandMaxPricePercentageOverLowestPrice excludes On-Demand types that cost this much
                                        more than the cheapest match. AWS's default is 20.
                                      format: int32
                                      maximum: 2147483647
                                      minimum: 0
                                      type: integer
                                    requireHibernateSupport:
                                      description: RequireHibernateSupport allows
                                        only types that can hibernate.
                                      type: boolean
                                    spotMaxPricePercentageOverLowestPrice:
                                      description: |-
                                        SpotMaxPricePercentageOverLowestPrice excludes Spot types that cost this much more
                                        than the cheapest match.
                                      format: int32
                                      maximum: 2147483647
                                      minimum: 0
                                      type: integer
                                    totalLocalStorageGB:
                                      description: TotalLocalStorageGB is the range
                                        of instance storage.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          minimum: 0
                                          type: number
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          minimum: 0
                                          type: number
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    vcpuCount:
                                      description: VCPUCount is the range of vCPUs.
                                        Its min is required.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min is required
                                        rule: has(self.min)
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                  required:
                                  - memoryMiB
                                  - vcpuCount
                                  type: object
                                  x-kubernetes-validations:
                                  - message: set only one of allowedInstanceTypes
                                      and excludedInstanceTypes
                                    rule: '[(has(self.allowedInstanceTypes) && size(self.allowedInstanceTypes)
                                      > 0), (has(self.excludedInstanceTypes) && size(self.excludedInstanceTypes)
                                      > 0)].filter(x, x).size() <= 1'
                                  - message: set only one of spotMaxPricePercentageOverLowestPrice
                                      and maxSpotPriceAsPercentageOfOptimalOnDemandPrice
                                    rule: '[has(self.spotMaxPricePercentageOverLowestPrice),
                                      has(self.maxSpotPriceAsPercentageOfOptimalOnDemandPrice)].filter(x,
                                      x).size() <= 1'
                                instanceType:
                                  description: InstanceType, such as m7i.large.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                launchTemplateSpecification:
                                  description: LaunchTemplateSpecification is a template
                                    for this override alone.
                                  minProperties: 1
                                  properties:
                                    launchTemplateID:
                                      description: LaunchTemplateID is the ID of the
                                        template.
                                      maxLength: 255
                                      minLength: 1
                                      type: string
                                    launchTemplateIDRef:
                                      description: LaunchTemplateIDRef names a LaunchTemplate
                                        to take launchTemplateID from.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                            it, every installed kind that this field can refer to is searched.
                                          maxLength: 253
                                          type: string
                                        name:
                                          description: Name of the referenced resource.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                        namespace:
                                          description: Namespace of the referenced
                                            resource. Defaults to this resource's
                                            own.
                                          maxLength: 63
                                          type: string
                                        policy:
                                          description: |-
                                            Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                            value follows the referenced resource.
                                          properties:
                                            resolution:
                                              description: |-
                                                Resolution is Required by default: a failure is an error, and holds back what
                                                needs the value. With Optional, the last value stays, or the field is left out.
                                              enum:
                                              - Required
                                              - Optional
                                              type: string
                                            resolve:
                                              description: |-
                                                Resolve is Always by default, unlike in other providers: the value follows
                                                its target. IfNotPresent pins the first result until the reference is edited.
                                              enum:
                                              - Always
                                              - IfNotPresent
                                              type: string
                                          type: object
                                      required:
                                      - name
                                      type: object
                                    launchTemplateIDSelector:
                                      description: LaunchTemplateIDSelector selects
                                        a LaunchTemplate to take launchTemplateID
                                        from.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                            installed kind that this field can refer to is searched.
                                          maxLength: 253
                                          type: string
                                        matchControllerRef:
                                          description: |-
                                            MatchControllerRef selects only resources that have the same controller,
                                            usually a composite resource, as this one.
                                          type: boolean
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: MatchLabels are the Kubernetes
                                            labels (not AWS tags) that a resource
                                            must have.
                                          maxProperties: 64
                                          type: object
                                        namespace:
                                          description: Namespace to search. Defaults
                                            to this resource's own.
                                          maxLength: 63
                                          type: string
                                        policy:
                                          description: |-
                                            Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                            value follows the matching resources.
                                          properties:
                                            resolution:
                                              description: |-
                                                Resolution is Required by default: a failure is an error, and holds back what
                                                needs the value. With Optional, the last value stays, or the field is left out.
                                              enum:
                                              - Required
                                              - Optional
                                              type: string
                                            resolve:
                                              description: |-
                                                Resolve is Always by default, unlike in other providers: the value follows
                                                its target. IfNotPresent pins the first result until the reference is edited.
                                              enum:
                                              - Always
                                              - IfNotPresent
                                              type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    launchTemplateName:
                                      description: LaunchTemplateName is the template's
                                        name in AWS.
                                      maxLength: 128
                                      minLength: 3
                                      type: string
                                    version:
                                      description: |-
                                        Version is a version number, $Latest or $Default. Left out beside a
                                        reference or selector, it follows the template's latest version number.
                                        Otherwise AWS's default is $Default.
                                      maxLength: 255
                                      pattern: ^([1-9][0-9]*|\$Latest|\$Default)$
                                      type: string
                                  type: object
                                  x-kubernetes-validations:
                                  - message: set only one of launchTemplateID, launchTemplateName,
                                      launchTemplateIDRef and launchTemplateIDSelector
                                    rule: '[has(self.launchTemplateID), has(self.launchTemplateName),
                                      has(self.launchTemplateIDRef), has(self.launchTemplateIDSelector)].filter(x,
                                      x).size() <= 1'
                                weightedCapacity:
                                  description: |-
                                    WeightedCapacity is how many units, "1" to "999", an instance of this type
                                    counts for. cluster-autoscaler does not understand weights.
                                  maxLength: 3
                                  pattern: ^[1-9][0-9]{0,2}$
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: set only one of instanceType and instanceRequirements
                                rule: '!has(self.instanceType) || !has(self.instanceRequirements)'
                              - fieldPath: .launchTemplateSpecification
                                message: 'say which template: set one of launchTemplateID,
                                  launchTemplateName, launchTemplateIDRef and launchTemplateIDSelector'
                                rule: '!has(self.launchTemplateSpecification) || has(self.launchTemplateSpecification.launchTemplateID)
                                  || has(self.launchTemplateSpecification.launchTemplateName)
                                  || has(self.launchTemplateSpecification.launchTemplateIDRef)
                                  || has(self.launchTemplateSpecification.launchTemplateIDSelector)'
                            maxItems: 40
                            type: array
                            x-kubernetes-validations:
                            - message: weightedCapacity must be on all overrides or
                                on none
                              rule: self.all(o, has(o.weightedCapacity)) || self.all(o,
                                !has(o.weightedCapacity))
                        type: object
                    type: object
                  newInstancesProtectedFromScaleIn:
                    description: |-
                      NewInstancesProtectedFromScaleIn protects instances launched from now on
                      from scale-in. Protected instances block deletion. AWS's default is false.
                    type: boolean
                  nodes:
                    description: |-
                      Nodes says that the instances are Kubernetes nodes. The provider then drains
                      each before it ends, replaces them itself in a rollout, and acts on Spot notices
                      and scheduled events.
                    properties:
                      drainTimeout:
                        default: 15m
                        description: |-
                          DrainTimeout is how long a node's pods get to leave when another party ends its
                          instance. Those that remain are then deleted. A drain that the provider began deletes
                          none, and stalls the group instead. It lies between 1s and 12h.
                        maxLength: 20
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration between 1s and 12h, such as
                            15m
                          rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                            && duration(self) >= duration('1s') && duration(self)
                            <= duration('12h')
                      eksClusterName:
                        description: EKSClusterName names the cluster for the source
                          EKS, in the group's region.
                        maxLength: 100
                        pattern: ^[0-9A-Za-z][A-Za-z0-9_-]*$
                        type: string
                      joinTimeout:
                        default: 10m
                        description: |-
                          JoinTimeout is how long a new instance gets to become a usable node, and a pod on
                          it to become Ready. After that the rollout fails. It lies between 1s and 12h.
                        maxLength: 20
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration between 1s and 12h, such as
                            10m
                          rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                            && duration(self) >= duration('1s') && duration(self)
                            <= duration('12h')
                      kubeconfigSecretRef:
                        description: |-
                          KubeconfigSecretRef names the kubeconfig for the source Secret. That must
                          use HTTPS, and hold its token or certificate inline.
                        properties:
                          key:
                            description: Key that holds the kubeconfig.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: Name of the Secret.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - key
                        - name
                        type: object
                      repair:
                        description: |-
                          Repair replaces a node that stays not Ready, and an instance that has not joined
                          within joinTimeout. It does nothing while over 20% of the group is unhealthy.
                        nullable: true
                        properties:
                          after:
                            default: 15m
                            description: After is how long a node may be not Ready.
                              It lies between 1s and 168h.
                            maxLength: 20
                            type: string
                            x-kubernetes-validations:
                            - message: must be a duration between 1s and 168h, such
                                as 15m
                              rule: self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$')
                                && duration(self) >= duration('1s') && duration(self)
                                <= duration('168h')
                        type: object
                      source:
                        description: |-
                          Source is InCluster for the provider's own cluster, which needs a
                          ClusterProviderConfig; EKS to sign in with the group's AWS credentials; or
                          Secret for a kubeconfig.
                        enum:
                        - InCluster
                        - EKS
                        - Secret
                        type: string
                    required:
                    - source
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .kubeconfigSecretRef
                      message: 'kubeconfigSecretRef is required with source: Secret,
                        and allowed with no other'
                      rule: has(self.kubeconfigSecretRef) == (self.source == 'Secret')
                    - fieldPath: .eksClusterName
                      message: 'eksClusterName is required with source: EKS, and allowed
                        with no other'
                      rule: has(self.eksClusterName) == (self.source == 'EKS')
                  notificationConfigurations:
                    description: NotificationConfigurations send launches and terminations
                      to SNS topics.
                    items:
                      description: A NotificationConfiguration sends a group's events
                        to one SNS topic.
                      properties:
                        notificationTypes:
                          description: NotificationTypes lists the events, such as
                            autoscaling:EC2_INSTANCE_LAUNCH.
                          items:
                            maxLength: 255
                            minLength: 1
                            type: string
                          maxItems: 32
                          minItems: 1
                          type: array
                        topicARN:
                          description: TopicARN is the topic's ARN.
                          maxLength: 255
                          minLength: 1
                          type: string
                        topicARNRef:
                          description: TopicARNRef names a Topic to take topicARN
                            from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                it, every installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            name:
                              description: Name of the referenced resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: Namespace of the referenced resource. Defaults
                                to this resource's own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                value follows the referenced resource.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          required:
                          - name
                          type: object
                        topicARNSelector:
                          description: TopicARNSelector selects a Topic to take topicARN
                            from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            matchControllerRef:
                              description: |-
                                MatchControllerRef selects only resources that have the same controller,
                                usually a composite resource, as this one.
                              type: boolean
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: MatchLabels are the Kubernetes labels (not
                                AWS tags) that a resource must have.
                              maxProperties: 64
                              type: object
                            namespace:
                              description: Namespace to search. Defaults to this resource's
                                own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                value follows the matching resources.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                      required:
                      - notificationTypes
                      type: object
                      x-kubernetes-validations:
                      - message: set exactly one of topicARN, topicARNRef and topicARNSelector
                        rule: '[has(self.topicARN), has(self.topicARNRef), has(self.topicARNSelector)].filter(x,
                          x).size() == 1'
                    maxItems: 10
                    type: array
                  placementGroup:
                    description: |-
                      PlacementGroup is the name of the placement group that instances are
                      launched in. Empty means none.
                    maxLength: 255
                    type: string
                  placementGroupRef:
                    description: PlacementGroupRef names a PlacementGroup to take
                      placementGroup from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                          it, every installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      name:
                        description: Name of the referenced resource.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: Namespace of the referenced resource. Defaults
                          to this resource's own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this reference. Unless resolve is IfNotPresent, the
                          value follows the referenced resource.
                        nullable: true
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    required:
                    - name
                    type: object
                  placementGroupSelector:
                    description: PlacementGroupSelector selects a PlacementGroup to
                      take placementGroup from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                          installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      matchControllerRef:
                        description: |-
                          MatchControllerRef selects only resources that have the same controller,
                          usually a composite resource, as this one.
                        type: boolean
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels are the Kubernetes labels (not AWS
                          tags) that a resource must have.
                        maxProperties: 64
                        type: object
                      namespace:
                        description: Namespace to search. Defaults to this resource's
                          own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this selector. Unless resolve is IfNotPresent, the
                          value follows the matching resources.
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  region:
                    description: Region is the AWS region of the group. It cannot
                      be changed.
                    maxLength: 40
                    pattern: ^[a-z]+(-[a-z]+)+-[0-9]+$
                    type: string
                    x-kubernetes-validations:
                    - message: 'region cannot be changed: a group cannot move, so
                        make a new resource'
                      rule: self == oldSelf
                  scalingMode:
                    default: Managed
                    description: |-
                      ScalingMode says who sets the desired capacity. Managed enforces
                      desiredCapacity if forProvider has it. External sends it on create and
                      never again, which is what an autoscaler needs.
                    enum:
                    - Managed
                    - External
                    type: string
                  scalingPolicies:
                    description: |-
                      ScalingPolicies resize the group by metrics. Their ARNs are in
                      status.atProvider.scalingPolicies.
                    items:
                      description: A ScalingPolicy resizes the group by a metric.
                      properties:
                        adjustmentType:
                          description: AdjustmentType says how a simple or step adjustment
                            is read.
                          enum:
                          - ChangeInCapacity
                          - ExactCapacity
                          - PercentChangeInCapacity
                          type: string
                        cooldown:
                          description: Cooldown is the pause, in seconds, after a
                            simple policy acts.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        enabled:
                          description: Enabled turns the policy on. AWS's default
                            is true.
                          type: boolean
                        estimatedInstanceWarmup:
                          description: EstimatedInstanceWarmup is how many seconds
                            a new instance takes before its metrics count.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        metricAggregationType:
                          description: MetricAggregationType is how a step policy
                            reads its metric. AWS's default is Average.
                          enum:
                          - Minimum
                          - Maximum
                          - Average
                          type: string
                        minAdjustmentMagnitude:
                          description: MinAdjustmentMagnitude is the smallest change
                            that a percentage makes.
                          format: int32
                          maximum: 2147483647
                          minimum: 1
                          type: integer
                        policyName:
                          description: PolicyName is the policy's name, unique in
                            the group.
                          maxLength: 255
                          minLength: 1
                          type: string
                        policyType:
                          description: PolicyType decides which other fields apply.
                            AWS's default is SimpleScaling.
                          enum:
                          - SimpleScaling
                          - StepScaling
                          - TargetTrackingScaling
                          - PredictiveScaling
                          type: string
                        predictiveScalingConfiguration:
                          description: PredictiveScalingConfiguration scales ahead
                            of forecast load.
                          properties:
                            maxCapacityBreachBehavior:
                              description: |-
                                MaxCapacityBreachBehavior says whether a forecast may raise maxSize. AWS's
                                default is HonorMaxCapacity.
                              enum:
                              - HonorMaxCapacity
                              - IncreaseMaxCapacity
                              type: string
                            maxCapacityBuffer:
                              description: MaxCapacityBuffer is how far above the
                                forecast, in percent, maxSize is raised.
                              format: int32
                              maximum: 100
                              minimum: 0
                              type: integer
                            metricSpecifications:
                              description: MetricSpecifications holds the metrics
                                to forecast. AWS takes one.
                              items:
                                description: A PredictiveMetricSpecification holds
                                  the metrics that a forecast is made from.
                                properties:
                                  customizedCapacityMetricSpecification:
                                    description: CustomizedCapacityMetricSpecification
                                      is the group's capacity, from any CloudWatch
                                      metrics.
                                    properties:
                                      metricDataQueries:
                                        description: MetricDataQueries are the steps
                                          of the metric math.
                                        items:
                                          description: A MetricDataQuery is one step
                                            of metric math for predictive scaling.
                                          properties:
                                            expression:
                                              description: Expression is metric math
                                                over other queries.
                                              maxLength: 2047
                                              minLength: 1
                                              type: string
                                            id:
                                              description: ID names the result, for
                                                use in expressions.
                                              maxLength: 255
                                              minLength: 1
                                              type: string
                                            label:
                                              description: Label describes the result.
                                              maxLength: 2047
                                              type: string
                                            metricStat:
                                              description: MetricStat is the metric
                                                to read, in place of an expression.
                                              properties:
                                                metric:
                                                  description: Metric is the CloudWatch
                                                    metric.
                                                  properties:
                                                    dimensions:
                                                      description: Dimensions of the
                                                        metric.
                                                      items:
                                                        description: A MetricDimension
                                                          narrows a CloudWatch metric.
                                                        properties:
                                                          name:
                                                            description: Name of the
                                                              dimension.
                                                            maxLength: 255
                                                            minLength: 1
                                                            type: string
                                                          value:
                                                            description: Value of
                                                              the dimension.
                                                            maxLength: 1024
                                                            minLength: 1
                                                            type: string
                                                        required:
                                                        - name
                                                        - value
                                                        type: object
                                                      maxItems: 30
                                                      type: array
                                                    metricName:
                                                      description: MetricName is the
                                                        metric's name.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                    namespace:
                                                      description: Namespace is the
                                                        metric's CloudWatch namespace.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                  required:
                                                  - metricName
                                                  - namespace
                                                  type: object
                                                stat:
                                                  description: Stat is the statistic,
                                                    such as Average.
                                                  maxLength: 100
                                                  minLength: 1
                                                  type: string
                                                unit:
                                                  description: Unit of the metric.
                                                  maxLength: 255
                                                  minLength: 1
                                                  type: string
                                              required:
                                              - metric
                                              - stat
                                              type: object
                                            returnData:
                                              description: ReturnData marks the one
                                                query whose result is used. AWS's
                                                default is true.
                                              type: boolean
                                          required:
                                          - id
                                          type: object
                                        maxItems: 50
                                        minItems: 1
                                        type: array
                                    required:
                                    - metricDataQueries
                                    type: object
                                  customizedLoadMetricSpecification:
                                    description: CustomizedLoadMetricSpecification
                                      is the total load, from any CloudWatch metrics.
                                    properties:
                                      metricDataQueries:
                                        description: MetricDataQueries are the steps
                                          of the metric math.
                                        items:
                                          description: A MetricDataQuery is one step
                                            of metric math for predictive scaling.
                                          properties:
                                            expression:
                                              description: Expression is metric math
                                                over other queries.
                                              maxLength: 2047
                                              minLength: 1
                                              type: string
                                            id:
                                              description: ID names the result, for
                                                use in expressions.
                                              maxLength: 255
                                              minLength: 1
                                              type: string
                                            label:
                                              description: Label describes the result.
                                              maxLength: 2047
                                              type: string
                                            metricStat:
                                              description: MetricStat is the metric
                                                to read, in place of an expression.
                                              properties:
                                                metric:
                                                  description: Metric is the CloudWatch
                                                    metric.
                                                  properties:
                                                    dimensions:
                                                      description: Dimensions of the
                                                        metric.
                                                      items:
                                                        description: A MetricDimension
                                                          narrows a CloudWatch metric.
                                                        properties:
                                                          name:
                                                            description: Name of the
                                                              dimension.
                                                            maxLength: 255
                                                            minLength: 1
                                                            type: string
                                                          value:
                                                            description: Value of
                                                              the dimension.
                                                            maxLength: 1024
                                                            minLength: 1
                                                            type: string
                                                        required:
                                                        - name
                                                        - value
                                                        type: object
                                                      maxItems: 30
                                                      type: array
                                                    metricName:
                                                      description: MetricName is the
                                                        metric's name.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                    namespace:
                                                      description: Namespace is the
                                                        metric's CloudWatch namespace.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                  required:
                                                  - metricName
                                                  - namespace
                                                  type: object
                                                stat:
                                                  description: Stat is the statistic,
                                                    such as Average.
                                                  maxLength: 100
                                                  minLength: 1
                                                  type: string
                                                unit:
                                                  description: Unit of the metric.
                                                  maxLength: 255
                                                  minLength: 1
                                                  type: string
                                              required:
                                              - metric
                                              - stat
                                              type: object
                                            returnData:
                                              description: ReturnData marks the one
                                                query whose result is used. AWS's
                                                default is true.
                                              type: boolean
                                          required:
                                          - id
                                          type: object
                                        maxItems: 50
                                        minItems: 1
                                        type: array
                                    required:
                                    - metricDataQueries
                                    type: object
                                  customizedScalingMetricSpecification:
                                    description: CustomizedScalingMetricSpecification
                                      is the load on each instance, from any CloudWatch
                                      metrics.
                                    properties:
                                      metricDataQueries:
                                        description: MetricDataQueries are the steps
                                          of the metric math.
                                        items:
                                          description: A MetricDataQuery is one step
                                            of metric math for predictive scaling.
                                          properties:
                                            expression:
                                              description: Expression is metric math
                                                over other queries.
                                              maxLength: 2047
                                              minLength: 1
                                              type: string
                                            id:
                                              description: ID names the result, for
                                                use in expressions.
                                              maxLength: 255
                                              minLength: 1
                                              type: string
                                            label:
                                              description: Label describes the result.
                                              maxLength: 2047
                                              type: string
                                            metricStat:
                                              description: MetricStat is the metric
                                                to read, in place of an expression.
                                              properties:
                                                metric:
                                                  description: Metric is the CloudWatch
                                                    metric.
                                                  properties:
                                                    dimensions:
                                                      description: Dimensions of the
                                                        metric.
                                                      items:
                                                        description: A MetricDimension
                                                          narrows a CloudWatch metric.
                                                        properties:
                                                          name:
                                                            description: Name of the
                                                              dimension.
                                                            maxLength: 255
                                                            minLength: 1
                                                            type: string
                                                          value:
                                                            description: Value of
                                                              the dimension.
                                                            maxLength: 1024
                                                            minLength: 1
                                                            type: string
                                                        required:
                                                        - name
                                                        - value
                                                        type: object
                                                      maxItems: 30
                                                      type: array
                                                    metricName:
                                                      description: MetricName is the
                                                        metric's name.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                    namespace:
                                                      description: Namespace is the
                                                        metric's CloudWatch namespace.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                  required:
                                                  - metricName
                                                  - namespace
                                                  type: object
                                                stat:
                                                  description: Stat is the statistic,
                                                    such as Average.
                                                  maxLength: 100
                                                  minLength: 1
                                                  type: string
                                                unit:
                                                  description: Unit of the metric.
                                                  maxLength: 255
                                                  minLength: 1
                                                  type: string
                                              required:
                                              - metric
                                              - stat
                                              type: object
                                            returnData:
                                              description: ReturnData marks the one
                                                query whose result is used. AWS's
                                                default is true.
                                              type: boolean
                                          required:
                                          - id
                                          type: object
                                        maxItems: 50
                                        minItems: 1
                                        type: array
                                    required:
                                    - metricDataQueries
                                    type: object
                                  predefinedLoadMetricSpecification:
                                    description: PredefinedLoadMetricSpecification
                                      is the total load, such as ASGTotalCPUUtilization.
                                    properties:
                                      predefinedMetricType:
                                        description: PredefinedMetricType is the metric's
                                          name.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      resourceLabel:
                                        description: ResourceLabel names the target
                                          group, for load balancer metrics.
                                        maxLength: 1023
                                        minLength: 1
                                        type: string
                                    required:
                                    - predefinedMetricType
                                    type: object
                                  predefinedMetricPairSpecification:
                                    description: PredefinedMetricPairSpecification
                                      is a load and scaling metric in one, such as
                                      ASGCPUUtilization.
                                    properties:
                                      predefinedMetricType:
                                        description: PredefinedMetricType is the metric's
                                          name.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      resourceLabel:
                                        description: ResourceLabel names the target
                                          group, for load balancer metrics.
                                        maxLength: 1023
                                        minLength: 1
                                        type: string
                                    required:
                                    - predefinedMetricType
                                    type: object
                                  predefinedScalingMetricSpecification:
                                    description: |-
                                      PredefinedScalingMetricSpecification is the load on each instance, such as
                                      ASGAverageCPUUtilization.
                                    properties:
                                      predefinedMetricType:
                                        description: PredefinedMetricType is the metric's
                                          name.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      resourceLabel:
                                        description: ResourceLabel names the target
                                          group, for load balancer metrics.
                                        maxLength: 1023
                                        minLength: 1
                                        type: string
                                    required:
                                    - predefinedMetricType
                                    type: object
                                  targetValue:
                                    description: TargetValue is the value to keep
                                      the scaling metric at.
                                    type: number
                                required:
                                - targetValue
                                type: object
                              maxItems: 1
                              minItems: 1
                              type: array
                            mode:
                              description: Mode says whether the forecast is acted
                                on. AWS's default is ForecastOnly.
                              enum:
                              - ForecastAndScale
                              - ForecastOnly
                              type: string
                            schedulingBufferTime:
                              description: SchedulingBufferTime is how many seconds
                                early instances launch. AWS's default is 300.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                          required:
                          - metricSpecifications
                          type: object
                        scalingAdjustment:
                          description: ScalingAdjustment is the change that a simple
                            policy makes.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        stepAdjustments:
                          description: StepAdjustments are a step policy's changes,
                            by how far the alarm is breached.
                          items:
                            description: A StepAdjustment is the change for one range
                              of an alarm's breach.
                            properties:
                              metricIntervalLowerBound:
                                description: MetricIntervalLowerBound is where the
                                  range starts, relative to the alarm's threshold.
                                type: number
                              metricIntervalUpperBound:
                                description: MetricIntervalUpperBound is where the
                                  range ends, relative to the alarm's threshold.
                                type: number
                              scalingAdjustment:
                                description: ScalingAdjustment is the change to make.
                                format: int32
                                maximum: 2147483647
                                minimum: -2147483648
                                type: integer
                            required:
                            - scalingAdjustment
                            type: object
                          maxItems: 20
                          type: array
                        targetTrackingConfiguration:
                          description: TargetTrackingConfiguration keeps a metric
                            near a value.
                          properties:
                            customizedMetricSpecification:
                              description: CustomizedMetricSpecification is any CloudWatch
                                metric.
                              nullable: true
                              properties:
                                dimensions:
                                  description: Dimensions of the metric.
                                  items:
                                    description: A MetricDimension narrows a CloudWatch
                                      metric.
                                    properties:
                                      name:
                                        description: Name of the dimension.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      value:
                                        description: Value of the dimension.
                                        maxLength: 1024
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  maxItems: 30
                                  type: array
                                metricName:
                                  description: MetricName is the metric's name.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                metrics:
                                  description: Metrics are metric math queries, in
                                    place of the other fields.
                                  items:
                                    description: A TargetTrackingQuery is one step
                                      of metric math for target tracking.
                                    properties:
                                      expression:
                                        description: Expression is metric math over
                                          other queries.
                                        maxLength: 2047
                                        minLength: 1
                                        type: string
                                      id:
                                        description: ID names the result, for use
                                          in expressions.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      label:
                                        description: Label describes the result.
                                        maxLength: 2047
                                        type: string
                                      metricStat:
                                        description: MetricStat is the metric to read,
                                          in place of an expression.
                                        properties:
                                          metric:
                                            description: Metric is the CloudWatch
                                              metric.
                                            properties:
                                              dimensions:
                                                description: Dimensions of the metric.
                                                items:
                                                  description: A MetricDimension narrows
                                                    a CloudWatch metric.
                                                  properties:
                                                    name:
                                                      description: Name of the dimension.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                    value:
                                                      description: Value of the dimension.
                                                      maxLength: 1024
                                                      minLength: 1
                                                      type: string
                                                  required:
                                                  - name
                                                  - value
                                                  type: object
                                                maxItems: 30
                                                type: array
                                              metricName:
                                                description: MetricName is the metric's
                                                  name.
                                                maxLength: 255
                                                minLength: 1
                                                type: string
                                              namespace:
                                                description: Namespace is the metric's
                                                  CloudWatch namespace.
                                                maxLength: 255
                                                minLength: 1
                                                type: string
                                            required:
                                            - metricName
                                            - namespace
                                            type: object
                                          period:
                                            description: 'Period is the metric''s
                                              resolution in seconds: 10, 30 or 60,
                                              AWS''s default.'
                                            format: int32
                                            maximum: 2147483647
                                            minimum: 1
                                            type: integer
                                          stat:
                                            description: Stat is the statistic, such
                                              as Average.
                                            maxLength: 100
                                            minLength: 1
                                            type: string
                                          unit:
                                            description: Unit of the metric.
                                            maxLength: 255
                                            minLength: 1
                                            type: string
                                        required:
                                        - metric
                                        - stat
                                        type: object
                                      period:
                                        description: 'Period is the metric''s resolution
                                          in seconds: 10, 30 or 60, AWS''s default.'
                                        format: int32
                                        maximum: 2147483647
                                        minimum: 1
                                        type: integer
                                      returnData:
                                        description: ReturnData marks the one query
                                          whose result is used. AWS's default is true.
                                        type: boolean
                                    required:
                                    - id
                                    type: object
                                  maxItems: 50
                                  type: array
                                namespace:
                                  description: Namespace is the metric's CloudWatch
                                    namespace.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                period:
                                  description: 'Period is the metric''s resolution
                                    in seconds: 10, 30 or 60, AWS''s default.'
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                statistic:
                                  description: Statistic to track.
                                  enum:
                                  - Average
                                  - Minimum
                                  - Maximum
                                  - SampleCount
                                  - Sum
                                  type: string
                                unit:
                                  description: Unit of the metric.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                              type: object
                            disableScaleIn:
                              description: DisableScaleIn lets the policy only grow
                                the group.
                              type: boolean
                            predefinedMetricSpecification:
                              description: |-
                                PredefinedMetricSpecification is one of ASGAverageCPUUtilization,
                                ASGAverageCPUUtilizationHighResolution, ASGAverageNetworkIn, ASGAverageNetworkOut
                                and ALBRequestCountPerTarget.
                              properties:
                                predefinedMetricType:
                                  description: PredefinedMetricType is the metric's
                                    name.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                resourceLabel:
                                  description: ResourceLabel names the target group,
                                    for load balancer metrics.
                                  maxLength: 1023
                                  minLength: 1
                                  type: string
                              required:
                              - predefinedMetricType
                              type: object
                            targetValue:
                              description: TargetValue is the value to keep the metric
                                at.
                              type: number
                          required:
                          - targetValue
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of predefinedMetricSpecification
                              and customizedMetricSpecification
                            rule: '[has(self.predefinedMetricSpecification), has(self.customizedMetricSpecification)].filter(x,
                              x).size() == 1'
                      required:
                      - policyName
                      type: object
                      x-kubernetes-validations:
                      - fieldPath: .adjustmentType
                        message: adjustmentType is required for policyType SimpleScaling
                          and StepScaling, and not allowed otherwise
                        rule: has(self.adjustmentType) == (self.?policyType.orValue('SimpleScaling')
                          in ['SimpleScaling', 'StepScaling'])
                      - fieldPath: .scalingAdjustment
                        message: scalingAdjustment is required for policyType SimpleScaling,
                          and not allowed otherwise
                        rule: has(self.scalingAdjustment) == (self.?policyType.orValue('SimpleScaling')
                          in ['SimpleScaling'])
                      - fieldPath: .stepAdjustments
                        message: stepAdjustments is required for policyType StepScaling,
                          and not allowed otherwise
                        rule: (has(self.stepAdjustments) && size(self.stepAdjustments)
                          > 0) == (self.?policyType.orValue('SimpleScaling') in ['StepScaling'])
                      - fieldPath: .targetTrackingConfiguration
                        message: targetTrackingConfiguration is required for policyType
                          TargetTrackingScaling, and not allowed otherwise
                        rule: has(self.targetTrackingConfiguration) == (self.?policyType.orValue('SimpleScaling')
                          in ['TargetTrackingScaling'])
                      - fieldPath: .predictiveScalingConfiguration
                        message: predictiveScalingConfiguration is required for policyType
                          PredictiveScaling, and not allowed otherwise
                        rule: has(self.predictiveScalingConfiguration) == (self.?policyType.orValue('SimpleScaling')
                          in ['PredictiveScaling'])
                      - fieldPath: .minAdjustmentMagnitude
                        message: minAdjustmentMagnitude applies only to SimpleScaling
                          and StepScaling
                        rule: '!has(self.minAdjustmentMagnitude) || self.?policyType.orValue(''SimpleScaling'')
                          in [''SimpleScaling'', ''StepScaling'']'
                      - fieldPath: .cooldown
                        message: cooldown applies only to SimpleScaling
                        rule: '!has(self.cooldown) || self.?policyType.orValue(''SimpleScaling'')
                          in [''SimpleScaling'']'
                      - fieldPath: .metricAggregationType
                        message: metricAggregationType applies only to StepScaling
                        rule: '!has(self.metricAggregationType) || self.?policyType.orValue(''SimpleScaling'')
                          in [''StepScaling'']'
                      - fieldPath: .estimatedInstanceWarmup
                        message: estimatedInstanceWarmup applies only to StepScaling
                          and TargetTrackingScaling
                        rule: '!has(self.estimatedInstanceWarmup) || self.?policyType.orValue(''SimpleScaling'')
                          in [''StepScaling'', ''TargetTrackingScaling'']'
                    maxItems: 50
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - policyName
                    x-kubernetes-list-type: map
                  scheduledActions:
                    description: ScheduledActions resize the group at set times.
                    items:
                      description: |-
                        A ScheduledAction resizes the group once, or on a schedule. Sizes that it
                        leaves out stay as they are.
                      properties:
                        desiredCapacity:
                          description: DesiredCapacity is the size to set.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        endTime:
                          description: EndTime is when the recurrence ends.
                          format: date-time
                          pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$
                          type: string
                        maxSize:
                          description: MaxSize is the maximum to set.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        minSize:
                          description: MinSize is the minimum to set.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        recurrence:
                          description: Recurrence is a cron expression of five fields.
                            Without it, the action runs once.
                          maxLength: 255
                          minLength: 1
                          pattern: ^\S+( \S+){4}$
                          type: string
                        scheduledActionName:
                          description: ScheduledActionName is the action's name, unique
                            in the group.
                          maxLength: 255
                          minLength: 1
                          type: string
                        startTime:
                          description: |-
                            StartTime is when the action runs, or its recurrence begins. An action without
                            recurrence counts as done once this has passed.
                          format: date-time
                          pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$
                          type: string
                        timeZone:
                          description: TimeZone of the recurrence, such as Europe/Berlin.
                            AWS's default is UTC.
                          maxLength: 255
                          minLength: 1
                          type: string
                      required:
                      - scheduledActionName
                      type: object
                      x-kubernetes-validations:
                      - message: set at least one of minSize, maxSize and desiredCapacity
                        rule: has(self.minSize) || has(self.maxSize) || has(self.desiredCapacity)
                      - message: set recurrence or startTime
                        rule: has(self.recurrence) || has(self.startTime)
                      - fieldPath: .minSize
                        message: minSize must not be greater than maxSize
                        rule: '!has(self.minSize) || !has(self.maxSize) || self.minSize
                          <= self.maxSize'
                    maxItems: 125
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - scheduledActionName
                    x-kubernetes-list-type: map
                  serviceLinkedRoleARN:
                    description: |-
                      ServiceLinkedRoleARN is the role that Auto Scaling acts as. AWS's default is
                      AWSServiceRoleForAutoScaling.
                    maxLength: 1600
                    minLength: 1
                    type: string
                  serviceLinkedRoleARNRef:
                    description: ServiceLinkedRoleARNRef names a ServiceLinkedRole
                      to take serviceLinkedRoleARN from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                          it, every installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      name:
                        description: Name of the referenced resource.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: Namespace of the referenced resource. Defaults
                          to this resource's own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this reference. Unless resolve is IfNotPresent, the
                          value follows the referenced resource.
                        nullable: true
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    required:
                    - name
                    type: object
                  serviceLinkedRoleARNSelector:
                    description: ServiceLinkedRoleARNSelector selects a ServiceLinkedRole
                      to take serviceLinkedRoleARN from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                          installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      matchControllerRef:
                        description: |-
                          MatchControllerRef selects only resources that have the same controller,
                          usually a composite resource, as this one.
                        type: boolean
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels are the Kubernetes labels (not AWS
                          tags) that a resource must have.
                        maxProperties: 64
                        type: object
                      namespace:
                        description: Namespace to search. Defaults to this resource's
                          own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this selector. Unless resolve is IfNotPresent, the
                          value follows the matching resources.
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  skipZonalShiftValidation:
                    description: |-
                      SkipZonalShiftValidation lets a group with zonal shift use load balancers
                      that have cross-zone balancing turned off.
                    type: boolean
                  suspendedProcesses:
                    description: |-
                      SuspendedProcesses lists the processes to suspend. Those that others
                      suspended are left alone.
                    items:
                      enum:
                      - Launch
                      - Terminate
                      - AddToLoadBalancer
                      - AlarmNotification
                      - AZRebalance
                      - HealthCheck
                      - InstanceRefresh
                      - ReplaceUnhealthy
                      - ScheduledActions
                      type: string
                    maxItems: 9
                    nullable: true
                    type: array
                    x-kubernetes-list-type: set
                  tags:
                    description: |-
                      Tags of the group. Tags that others made are left alone. Running instances
                      are not retagged.
                    items:
                      description: A Tag is a key and a value on a group.
                      properties:
                        key:
                          description: Key of the tag.
                          maxLength: 128
                          minLength: 1
                          type: string
                          x-kubernetes-validations:
                          - message: 'tag keys that start with aws: are reserved by
                              AWS'
                            rule: '!self.lowerAscii().startsWith(''aws:'')'
                          - message: the owner tag is set by the provider
                            rule: self != 'autoscaling.aws.m.crossplane.io/owner'
                        propagateAtLaunch:
                          description: |-
                            PropagateAtLaunch copies the tag to instances launched from now on. Left
                            out, it is false for a new tag and kept for an existing one.
                          type: boolean
                        value:
                          description: Value of the tag.
                          maxLength: 256
                          type: string
                      required:
                      - key
                      type: object
                    maxItems: 50
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - key
                    x-kubernetes-list-type: map
                    x-kubernetes-validations:
                    - message: 'duplicate tag key: each key may appear only once'
                      rule: self.all(a, self.exists_one(b, a.key == b.key))
                  targetGroupARNRefs:
                    description: TargetGroupARNRefs names target groups to take targetGroupARNs
                      from.
                    items:
                      description: A Reference names a Kubernetes resource that holds
                        an AWS identifier.
                      properties:
                        apiGroup:
                          description: |-
                            APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                            it, every installed kind that this field can refer to is searched.
                          maxLength: 253
                          type: string
                        name:
                          description: Name of the referenced resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace of the referenced resource. Defaults
                            to this resource's own.
                          maxLength: 63
                          type: string
                        policy:
                          description: |-
                            Policy for resolving this reference. Unless resolve is IfNotPresent, the
                            value follows the referenced resource.
                          properties:
                            resolution:
                              description: |-
                                Resolution is Required by default: a failure is an error, and holds back what
                                needs the value. With Optional, the last value stays, or the field is left out.
                              enum:
                              - Required
                              - Optional
                              type: string
                            resolve:
                              description: |-
                                Resolve is Always by default, unlike in other providers: the value follows
                                its target. IfNotPresent pins the first result until the reference is edited.
                              enum:
                              - Always
                              - IfNotPresent
                              type: string
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 50
                    type: array
                  targetGroupARNSelector:
                    description: TargetGroupARNSelector selects target groups to take
                      targetGroupARNs from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                          installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      matchControllerRef:
                        description: |-
                          MatchControllerRef selects only resources that have the same controller,
                          usually a composite resource, as this one.
                        type: boolean
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels are the Kubernetes labels (not AWS
                          tags) that a resource must have.
                        maxProperties: 64
                        type: object
                      namespace:
                        description: Namespace to search. Defaults to this resource's
                          own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this selector. Unless resolve is IfNotPresent, the
                          value follows the matching resources.
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  targetGroupARNs:
                    description: |-
                      TargetGroupARNs lists the load balancer target groups that instances join.
                      Target groups that others attached are left alone.
                    items:
                      maxLength: 511
                      minLength: 1
                      type: string
                    maxItems: 50
                    type: array
                  terminationPolicies:
                    description: |-
                      TerminationPolicies choose, in order, which instance goes first on scale-in:
                      Default, AllocationStrategy, ClosestToNextInstanceHour, NewestInstance,
                      OldestInstance, OldestLaunchConfiguration, OldestLaunchTemplate, or a Lambda
                      function's ARN. AWS's default is Default.
                    items:
                      maxLength: 1600
                      minLength: 1
                      type: string
                    maxItems: 20
                    type: array
                  trafficSources:
                    description: |-
                      TrafficSources lists load balancers and target groups of any type. VPC
                      Lattice target groups can be attached only here.
                    items:
                      description: A TrafficSource is a load balancer or target group
                        that instances join.
                      properties:
                        identifier:
                          description: Identifier is a target group's ARN, or a Classic
                            Load Balancer's name.
                          maxLength: 511
                          minLength: 1
                          type: string
                        identifierRef:
                          description: IdentifierRef names a target group (an ELB
                            if type is elb) to take identifier from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                it, every installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            name:
                              description: Name of the referenced resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: Namespace of the referenced resource. Defaults
                                to this resource's own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                value follows the referenced resource.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          required:
                          - name
                          type: object
                        identifierSelector:
                          description: IdentifierSelector selects a target group (an
                            ELB if type is elb) to take identifier from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            matchControllerRef:
                              description: |-
                                MatchControllerRef selects only resources that have the same controller,
                                usually a composite resource, as this one.
                              type: boolean
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: MatchLabels are the Kubernetes labels (not
                                AWS tags) that a resource must have.
                              maxProperties: 64
                              type: object
                            namespace:
                              description: Namespace to search. Defaults to this resource's
                                own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                value follows the matching resources.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        type:
                          description: Type of the source. AWS works it out from the
                            identifier if it is left out.
                          enum:
                          - elb
                          - elbv2
                          - vpc-lattice
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: set exactly one of identifier, identifierRef and
                          identifierSelector
                        rule: '[has(self.identifier), has(self.identifierRef), has(self.identifierSelector)].filter(x,
                          x).size() == 1'
                    maxItems: 105
                    type: array
                  vpcZoneIdentifier:
                    description: |-
                      VPCZoneIdentifier lists the IDs of the subnets that instances are launched
                      in. AWS keeps them when the field is removed.
                    items:
                      maxLength: 64
                      pattern: ^[^,\s]+$
                      type: string
                    maxItems: 320
                    type: array
                  vpcZoneIdentifierRefs:
                    description: VPCZoneIdentifierRefs names Subnets to take vpcZoneIdentifier
                      from.
                    items:
                      description: A Reference names a Kubernetes resource that holds
                        an AWS identifier.
                      properties:
                        apiGroup:
                          description: |-
                            APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                            it, every installed kind that this field can refer to is searched.
                          maxLength: 253
                          type: string
                        name:
                          description: Name of the referenced resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace of the referenced resource. Defaults
                            to this resource's own.
                          maxLength: 63
                          type: string
                        policy:
                          description: |-
                            Policy for resolving this reference. Unless resolve is IfNotPresent, the
                            value follows the referenced resource.
                          properties:
                            resolution:
                              description: |-
                                Resolution is Required by default: a failure is an error, and holds back what
                                needs the value. With Optional, the last value stays, or the field is left out.
                              enum:
                              - Required
                              - Optional
                              type: string
                            resolve:
                              description: |-
                                Resolve is Always by default, unlike in other providers: the value follows
                                its target. IfNotPresent pins the first result until the reference is edited.
                              enum:
                              - Always
                              - IfNotPresent
                              type: string
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 320
                    type: array
                  vpcZoneIdentifierSelector:
                    description: VPCZoneIdentifierSelector selects Subnets to take
                      vpcZoneIdentifier from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                          installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      matchControllerRef:
                        description: |-
                          MatchControllerRef selects only resources that have the same controller,
                          usually a composite resource, as this one.
                        type: boolean
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels are the Kubernetes labels (not AWS
                          tags) that a resource must have.
                        maxProperties: 64
                        type: object
                      namespace:
                        description: Namespace to search. Defaults to this resource's
                          own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this selector. Unless resolve is IfNotPresent, the
                          value follows the matching resources.
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  warmPool:
                    description: WarmPool keeps initialised instances beside the group,
                      for fast scale-out.
                    properties:
                      instanceReusePolicy:
                        description: InstanceReusePolicy says whether instances return
                          to the pool.
                        properties:
                          reuseOnScaleIn:
                            description: ReuseOnScaleIn returns instances to the pool
                              on scale-in. AWS's default is false.
                            type: boolean
                        type: object
                      maxGroupPreparedCapacity:
                        description: |-
                          MaxGroupPreparedCapacity is the most instances in the group and pool together.
                          AWS's default, -1, is the group's maxSize.
                        format: int32
                        maximum: 2147483647
                        minimum: -1
                        type: integer
                      minSize:
                        description: MinSize is the fewest instances in the pool.
                          AWS's default is 0.
                        format: int32
                        maximum: 2147483647
                        minimum: 0
                        type: integer
                      poolState:
                        description: PoolState is the state that pooled instances
                          wait in. AWS's default is Stopped.
                        enum:
                        - Stopped
                        - Running
                        - Hibernated
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                required:
                - region
                type: object
                x-kubernetes-validations:
                - fieldPath: .desiredCapacity
                  message: desiredCapacity must lie between minSize and maxSize
                  rule: '!has(self.desiredCapacity) || self.scalingMode == ''External''
                    || ((!has(self.minSize) || self.desiredCapacity >= self.minSize)
                    && (!has(self.maxSize) || self.desiredCapacity <= self.maxSize))'
                - fieldPath: .clusterAutoscaler
                  message: 'clusterAutoscaler needs scalingMode: External, so that
                    the provider never undoes the autoscaler''s work'
                  rule: '!has(self.clusterAutoscaler) || self.scalingMode == ''External'''
                - fieldPath: .launchTemplate.version
                  message: 'instanceRefresh needs a version number, or a reference
                    with no version: under $Latest or $Default (also meant by leaving
                    the version out) a new version does not change the group, so nothing
                    would start a refresh or roll one back'
                  rule: '!has(self.instanceRefresh) || !has(self.launchTemplate) ||
                    (has(self.launchTemplate.version) ? !self.launchTemplate.version.startsWith(''$'')
                    : !has(self.launchTemplate.launchTemplateID) && !has(self.launchTemplate.launchTemplateName))'
                - fieldPath: .mixedInstancesPolicy.launchTemplate.launchTemplateSpecification.version
                  message: 'instanceRefresh needs a version number, or a reference
                    with no version: under $Latest or $Default (also meant by leaving
                    the version out) a new version does not change the group, so nothing
                    would start a refresh or roll one back'
                  rule: '!has(self.instanceRefresh) || self.?mixedInstancesPolicy.?launchTemplate.?launchTemplateSpecification.optMap(t,
                    has(t.version) ? !t.version.startsWith(''$'') : !has(t.launchTemplateID)
                    && !has(t.launchTemplateName)).orValue(true)'
                - fieldPath: .mixedInstancesPolicy.launchTemplate.overrides
                  message: 'instanceRefresh needs a version number, or a reference
                    with no version, in each override''s template: under $Latest or
                    $Default (also meant by leaving the version out) a new version
                    does not change the group, so nothing would start a refresh or
                    roll one back'
                  rule: '!has(self.instanceRefresh) || !self.?mixedInstancesPolicy.?launchTemplate.?overrides.hasValue()
                    || self.mixedInstancesPolicy.launchTemplate.overrides.all(o, !has(o.launchTemplateSpecification)
                    || (has(o.launchTemplateSpecification.version) ? !o.launchTemplateSpecification.version.startsWith(''$'')
                    : !has(o.launchTemplateSpecification.launchTemplateID) && !has(o.launchTemplateSpecification.launchTemplateName)))'
                - fieldPath: .instanceRefresh.preferences
                  message: AWS supports neither autoRollback nor skipMatching for
                    a group with instanceRequirements or a launch configuration
                  rule: '!(self.?instanceRefresh.?preferences.?autoRollback.orValue(false)
                    || self.?instanceRefresh.?preferences.?skipMatching.orValue(false))
                    || !(has(self.launchConfigurationName) || (self.?mixedInstancesPolicy.?launchTemplate.?overrides.hasValue()
                    && self.mixedInstancesPolicy.launchTemplate.overrides.exists(o,
                    has(o.instanceRequirements))))'
                - fieldPath: .lifecycleHooks
                  message: 'nodes reserves the hooks crossplane-drain-node and crossplane-await-node:
                    declare neither, and at most 48 others'
                  rule: '!has(self.nodes) || !has(self.lifecycleHooks) || size(self.lifecycleHooks)
                    <= 48 && !self.lifecycleHooks.exists(h, h.lifecycleHookName in
                    [''crossplane-drain-node'', ''crossplane-await-node''])'
                - fieldPath: .instanceRefresh.strategy
                  message: 'ReplaceRootVolume cannot be used with nodes, because the
                    node could not be given back: use Rolling'
                  rule: '!has(self.nodes) || self.?instanceRefresh.?strategy.orValue(''Rolling'')
                    == ''Rolling'''
                - fieldPath: .minSize
                  message: minSize must not be greater than maxSize
                  rule: '!has(self.minSize) || !has(self.maxSize) || self.minSize
                    <= self.maxSize'
                - message: 'a group has one launch source: set only one of launchTemplate,
                    mixedInstancesPolicy and launchConfigurationName'
                  rule: '[has(self.launchTemplate), has(self.mixedInstancesPolicy),
                    has(self.launchConfigurationName)].filter(x, x).size() <= 1'
                - message: set only one of vpcZoneIdentifier, vpcZoneIdentifierRefs
                    and vpcZoneIdentifierSelector
                  rule: '[(has(self.vpcZoneIdentifier) && size(self.vpcZoneIdentifier)
                    > 0), (has(self.vpcZoneIdentifierRefs) && size(self.vpcZoneIdentifierRefs)
                    > 0), has(self.vpcZoneIdentifierSelector)].filter(x, x).size()
                    <= 1'
                - message: 'set only one of vpcZoneIdentifier, availabilityZones and
                    availabilityZoneIDs: AWS takes the zones from the subnets'
                  rule: '[(has(self.vpcZoneIdentifier) && size(self.vpcZoneIdentifier)
                    > 0) || (has(self.vpcZoneIdentifierRefs) && size(self.vpcZoneIdentifierRefs)
                    > 0) || has(self.vpcZoneIdentifierSelector), (has(self.availabilityZones)
                    && size(self.availabilityZones) > 0), (has(self.availabilityZoneIDs)
                    && size(self.availabilityZoneIDs) > 0)].filter(x, x).size() <=
                    1'
                - message: set only one of placementGroup, placementGroupRef and placementGroupSelector
                  rule: '[has(self.placementGroup), has(self.placementGroupRef), has(self.placementGroupSelector)].filter(x,
                    x).size() <= 1'
                - message: set only one of serviceLinkedRoleARN, serviceLinkedRoleARNRef
                    and serviceLinkedRoleARNSelector
                  rule: '[has(self.serviceLinkedRoleARN), has(self.serviceLinkedRoleARNRef),
                    has(self.serviceLinkedRoleARNSelector)].filter(x, x).size() <=
                    1'
                - message: set only one of targetGroupARNs, targetGroupARNRefs and
                    targetGroupARNSelector
                  rule: '[(has(self.targetGroupARNs) && size(self.targetGroupARNs)
                    > 0), (has(self.targetGroupARNRefs) && size(self.targetGroupARNRefs)
                    > 0), has(self.targetGroupARNSelector)].filter(x, x).size() <=
                    1'
                - message: set only one of loadBalancerNames, loadBalancerNameRefs
                    and loadBalancerNameSelector
                  rule: '[(has(self.loadBalancerNames) && size(self.loadBalancerNames)
                    > 0), (has(self.loadBalancerNameRefs) && size(self.loadBalancerNameRefs)
                    > 0), has(self.loadBalancerNameSelector)].filter(x, x).size()
                    <= 1'
                - fieldPath: .tags
                  message: 'too many tags: AWS allows 50, and the provider''s owner
                    tag is one of them'
                  rule: '!has(self.tags) || size(self.tags) <= 49'
                - fieldPath: .clusterAutoscaler
                  message: 'too many tags: AWS allows 50, ownership and discovery
                    take 3, and each label, taint, resource and option takes one beside
                    those in tags'
                  rule: '!has(self.clusterAutoscaler) || (has(self.tags) ? size(self.tags)
                    : 0) + (has(self.clusterAutoscaler.labels) ? size(self.clusterAutoscaler.labels)
                    : 0) + (has(self.clusterAutoscaler.taints) ? size(self.clusterAutoscaler.taints)
                    : 0) + (has(self.clusterAutoscaler.resources) ? size(self.clusterAutoscaler.resources)
                    : 0) + (has(self.clusterAutoscaler.options) ? [has(self.clusterAutoscaler.options.scaleDownUtilizationThreshold),
                    has(self.clusterAutoscaler.options.scaleDownGPUUtilizationThreshold),
                    has(self.clusterAutoscaler.options.scaleDownUnneededTime), has(self.clusterAutoscaler.options.scaleDownUnreadyTime),
                    has(self.clusterAutoscaler.options.ignoreDaemonSetsUtilization)].filter(x,
                    x).size() : 0) <= 47'
              initProvider:
                description: |-
                  InitProvider holds settings that are sent on create and never again.
                  forProvider wins where both have one.
                nullable: true
                properties:
                  availabilityZoneDistribution:
                    description: AvailabilityZoneDistribution says how capacity is
                      spread over zones.
                    nullable: true
                    properties:
                      capacityDistributionStrategy:
                        description: |-
                          CapacityDistributionStrategy says whether a launch that fails in one zone
                          may go to another. AWS's default is balanced-best-effort.
                        enum:
                        - balanced-only
                        - balanced-best-effort
                        - reservations-then-balanced
                        type: string
                    type: object
                  availabilityZoneIDs:
                    description: AvailabilityZoneIDs is availabilityZones by zone
                      ID, such as euw1-az1.
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 100
                    type: array
                  availabilityZoneImpairmentPolicy:
                    description: AvailabilityZoneImpairmentPolicy says what happens
                      during a zonal shift.
                    nullable: true
                    properties:
                      impairedZoneHealthCheckBehavior:
                        description: |-
                          ImpairedZoneHealthCheckBehavior says whether unhealthy instances in the
                          impaired zone are replaced. AWS keeps it when it is removed.
                        enum:
                        - ReplaceUnhealthy
                        - IgnoreUnhealthy
                        type: string
                      zonalShiftEnabled:
                        description: ZonalShiftEnabled lets the group take part in
                          zonal shifts. AWS's default is false.
                        type: boolean
                    type: object
                  availabilityZones:
                    description: |-
                      AvailabilityZones lists the zones whose default subnets are used, in place of
                      vpcZoneIdentifier. AWS keeps them when the field is removed.
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 100
                    type: array
                  capacityRebalance:
                    description: |-
                      CapacityRebalance replaces Spot instances that are at raised risk of
                      interruption. AWS's default is false.
                    type: boolean
                  capacityReservationSpecification:
                    description: CapacityReservationSpecification says how Capacity
                      Reservations are used.
                    nullable: true
                    properties:
                      capacityReservationPreference:
                        description: |-
                          CapacityReservationPreference says whether instances must, may or must not
                          use a reservation. With default, the launch template decides.
                        enum:
                        - capacity-reservations-only
                        - capacity-reservations-first
                        - none
                        - default
                        type: string
                      capacityReservationTarget:
                        description: CapacityReservationTarget names the reservations
                          to use.
                        nullable: true
                        properties:
                          capacityReservationIDs:
                            description: CapacityReservationIDs lists reservations
                              by ID.
                            items:
                              maxLength: 255
                              type: string
                            maxItems: 1000
                            type: array
                          capacityReservationResourceGroupARNs:
                            description: CapacityReservationResourceGroupARNs lists
                              resource groups of reservations.
                            items:
                              maxLength: 1600
                              type: string
                            maxItems: 1000
                            type: array
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: capacityReservationTarget cannot be combined with the
                        preference none
                      rule: '!has(self.capacityReservationTarget) || self.?capacityReservationPreference.orValue(''unset'')
                        != ''none'''
                  clusterAutoscaler:
                    description: |-
                      ClusterAutoscaler sets the tags by which cluster-autoscaler finds the group
                      and scales it from zero. It needs scalingMode External.
                    properties:
                      clusterName:
                        description: |-
                          ClusterName is the cluster's name in the discovery tag
                          k8s.io/cluster-autoscaler/<clusterName>.
                        maxLength: 102
                        minLength: 1
                        type: string
                      labels:
                        additionalProperties:
                          description: A TagValue is a string that fits in the value
                            of an AWS tag.
                          maxLength: 256
                          type: string
                        description: |-
                          Labels tells the autoscaler which labels a new node will have. It does not
                          label any node: the kubelet's flags must do that.
                        maxProperties: 50
                        nullable: true
                        type: object
                        x-kubernetes-validations:
                        - message: a label's name must have 1 to 82 characters, to
                            fit in an AWS tag key
                          rule: self.all(k, size(k) > 0 && size(k) <= 82)
                      options:
                        description: Options override the autoscaler's flags for this
                          group.
                        nullable: true
                        properties:
                          ignoreDaemonSetsUtilization:
                            description: IgnoreDaemonSetsUtilization leaves DaemonSet
                              pods out of a node's utilization.
                            type: boolean
                          scaleDownGPUUtilizationThreshold:
                            description: ScaleDownGPUUtilizationThreshold is the same
                              for nodes with GPUs.
                            maximum: 1
                            minimum: 0
                            type: number
                          scaleDownUnneededTime:
                            description: ScaleDownUnneededTime is how long a node
                              is unneeded before it is removed, such as 10m.
                            maxLength: 64
                            pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                            type: string
                          scaleDownUnreadyTime:
                            description: ScaleDownUnreadyTime is the same for nodes
                              that are not ready.
                            maxLength: 64
                            pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                            type: string
                          scaleDownUtilizationThreshold:
                            description: |-
                              ScaleDownUtilizationThreshold is the share of a node, 0 to 1, under which it
                              may be removed.
                            maximum: 1
                            minimum: 0
                            type: number
                        type: object
                      resources:
                        additionalProperties:
                          description: A Quantity is a Kubernetes quantity, such as
                            2 or 100Gi. It is kept as written.
                          maxLength: 64
                          pattern: ^[0-9]+(\.[0-9]+)?([KMGTPE]i|[mkMGTPE]|[eE][0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Resources tells the autoscaler of resources that it cannot work out from the
                          instance type, such as ephemeral-storage. Left out, memory is derived from
                          instanceRequirements of 2048 MiB or more.
                        maxProperties: 50
                        nullable: true
                        type: object
                        x-kubernetes-validations:
                        - message: a resource's name must have 1 to 78 characters,
                            to fit in an AWS tag key
                          rule: self.all(k, size(k) > 0 && size(k) <= 78)
                      suspendAZRebalance:
                        description: |-
                          SuspendAZRebalance stops AWS from terminating undrained nodes to even out
                          zones. It is true unless set to false.
                        type: boolean
                      taints:
                        description: |-
                          Taints tells the autoscaler which taints a new node will have. It does not
                          taint any node.
                        items:
                          description: A Taint is a Kubernetes node taint.
                          properties:
                            effect:
                              description: Effect of the taint on pods that do not
                                tolerate it.
                              enum:
                              - NoSchedule
                              - PreferNoSchedule
                              - NoExecute
                              type: string
                            key:
                              description: Key of the taint. 82 characters fit in
                                an AWS tag key.
                              maxLength: 82
                              minLength: 1
                              type: string
                            value:
                              description: Value of the taint.
                              maxLength: 239
                              pattern: ^[^:]*$
                              type: string
                          required:
                          - effect
                          - key
                          type: object
                        maxItems: 50
                        nullable: true
                        type: array
                        x-kubernetes-list-map-keys:
                        - key
                        x-kubernetes-list-type: map
                    required:
                    - clusterName
                    type: object
                  context:
                    description: Context is reserved by AWS. Set it only when AWS
                      asks you to.
                    maxLength: 4096
                    type: string
                  defaultCooldown:
                    description: |-
                      DefaultCooldown is the pause, in seconds, between two simple scaling
                      activities. AWS's default is 300.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  defaultInstanceWarmup:
                    description: |-
                      DefaultInstanceWarmup is how many seconds a new instance takes before its
                      metrics count. 0 differs from unset, which -1 stands for.
                    format: int32
                    maximum: 2147483647
                    minimum: -1
                    type: integer
                  deletionProtection:
                    description: |-
                      DeletionProtection makes AWS refuse forced deletion, or any deletion, of the
                      group. AWS's default is none.
                    enum:
                    - none
                    - prevent-force-deletion
                    - prevent-all-deletion
                    type: string
                  desiredCapacity:
                    description: |-
                      DesiredCapacity is the size of the group. It starts at minSize if unset. It
                      is enforced only in forProvider with scalingMode Managed, and removing it
                      leaves the size as it stands.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  desiredCapacityType:
                    description: |-
                      DesiredCapacityType is the unit of the three sizes. vcpu and memory-mib need
                      instanceRequirements. AWS's default is units.
                    enum:
                    - units
                    - vcpu
                    - memory-mib
                    type: string
                  enabledMetrics:
                    description: |-
                      EnabledMetrics lists the group metrics, such as GroupDesiredCapacity, that
                      are sent to CloudWatch each minute.
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 64
                    nullable: true
                    type: array
                    x-kubernetes-list-type: set
                  healthCheckGracePeriod:
                    description: |-
                      HealthCheckGracePeriod is how many seconds a new instance may be unhealthy
                      before it is replaced. AWS's default is 0.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  healthCheckType:
                    description: |-
                      HealthCheckType is EC2 (AWS's default), or any of EBS, ELB and VPC_LATTICE
                      joined by commas. EC2 checks always run.
                    maxLength: 32
                    pattern: ^(EC2|EBS|ELB|VPC_LATTICE)(, ?(EC2|EBS|ELB|VPC_LATTICE))*$
                    type: string
                  instanceLifecyclePolicy:
                    description: InstanceLifecyclePolicy says when instances are kept
                      instead of terminated.
                    nullable: true
                    properties:
                      retentionTriggers:
                        description: RetentionTriggers are the events that keep an
                          instance.
                        nullable: true
                        properties:
                          terminateHookAbandon:
                            description: |-
                              TerminateHookAbandon says what happens when a termination hook is abandoned.
                              Retained instances are still billed. AWS's default is terminate.
                            enum:
                            - retain
                            - terminate
                            type: string
                        type: object
                    type: object
                  instanceMaintenancePolicy:
                    description: InstanceMaintenancePolicy bounds healthy capacity
                      while instances are replaced.
                    properties:
                      maxHealthyPercentage:
                        description: MaxHealthyPercentage is the share of the desired
                          capacity that may run at once.
                        format: int32
                        maximum: 200
                        minimum: -1
                        type: integer
                      minHealthyPercentage:
                        description: MinHealthyPercentage is the share of the desired
                          capacity that stays in service.
                        format: int32
                        maximum: 100
                        minimum: -1
                        type: integer
                    required:
                    - maxHealthyPercentage
                    - minHealthyPercentage
                    type: object
                    x-kubernetes-validations:
                    - message: minHealthyPercentage must be 0 to 100 and maxHealthyPercentage
                        100 to 200, at most 100 apart; or both -1 for no policy
                      rule: (self.minHealthyPercentage == -1 && self.maxHealthyPercentage
                        == -1) || (self.minHealthyPercentage >= 0 && self.maxHealthyPercentage
                        >= 100 && self.maxHealthyPercentage - self.minHealthyPercentage
                        <= 100)
                  launchConfigurationName:
                    description: |-
                      LaunchConfigurationName is the legacy launch configuration that instances
                      are launched from.
                    maxLength: 255
                    minLength: 1
                    type: string
                  launchTemplate:
                    description: LaunchTemplate is the template that instances are
                      launched from.
                    minProperties: 1
                    properties:
                      launchTemplateID:
                        description: LaunchTemplateID is the ID of the template.
                        maxLength: 255
                        minLength: 1
                        type: string
                      launchTemplateIDRef:
                        description: LaunchTemplateIDRef names a LaunchTemplate to
                          take launchTemplateID from.
                        properties:
                          apiGroup:
                            description: |-
                              APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                              it, every installed kind that this field can refer to is searched.
                            maxLength: 253
                            type: string
                          name:
                            description: Name of the referenced resource.
                            maxLength: 253
                            minLength: 1
                            type: string
                          namespace:
                            description: Namespace of the referenced resource. Defaults
                              to this resource's own.
                            maxLength: 63
                            type: string
                          policy:
                            description: |-
                              Policy for resolving this reference. Unless resolve is IfNotPresent, the
                              value follows the referenced resource.
                            nullable: true
                            properties:
                              resolution:
                                description: |-
                                  Resolution is Required by default: a failure is an error, and holds back what
                                  needs the value. With Optional, the last value stays, or the field is left out.
                                enum:
                                - Required
                                - Optional
                                type: string
                              resolve:
                                description: |-
                                  Resolve is Always by default, unlike in other providers: the value follows
                                  its target. IfNotPresent pins the first result until the reference is edited.
                                enum:
                                - Always
                                - IfNotPresent
                                type: string
                            type: object
                        required:
                        - name
                        type: object
                      launchTemplateIDSelector:
                        description: LaunchTemplateIDSelector selects a LaunchTemplate
                          to take launchTemplateID from.
                        properties:
                          apiGroup:
                            description: |-
                              APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                              installed kind that this field can refer to is searched.
                            maxLength: 253
                            type: string
                          matchControllerRef:
                            description: |-
                              MatchControllerRef selects only resources that have the same controller,
                              usually a composite resource, as this one.
                            type: boolean
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: MatchLabels are the Kubernetes labels (not
                              AWS tags) that a resource must have.
                            maxProperties: 64
                            type: object
                          namespace:
                            description: Namespace to search. Defaults to this resource's
                              own.
                            maxLength: 63
                            type: string
                          policy:
                            description: |-
                              Policy for resolving this selector. Unless resolve is IfNotPresent, the
                              value follows the matching resources.
                            properties:
                              resolution:
                                description: |-
                                  Resolution is Required by default: a failure is an error, and holds back what
                                  needs the value. With Optional, the last value stays, or the field is left out.
                                enum:
                                - Required
                                - Optional
                                type: string
                              resolve:
                                description: |-
                                  Resolve is Always by default, unlike in other providers: the value follows
                                  its target. IfNotPresent pins the first result until the reference is edited.
                                enum:
                                - Always
                                - IfNotPresent
                                type: string
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                      launchTemplateName:
                        description: LaunchTemplateName is the template's name in
                          AWS.
                        maxLength: 128
                        minLength: 3
                        type: string
                      version:
                        description: |-
                          Version is a version number, $Latest or $Default. Left out beside a
                          reference or selector, it follows the template's latest version number.
                          Otherwise AWS's default is $Default.
                        maxLength: 255
                        pattern: ^([1-9][0-9]*|\$Latest|\$Default)$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set only one of launchTemplateID, launchTemplateName,
                        launchTemplateIDRef and launchTemplateIDSelector
                      rule: '[has(self.launchTemplateID), has(self.launchTemplateName),
                        has(self.launchTemplateIDRef), has(self.launchTemplateIDSelector)].filter(x,
                        x).size() <= 1'
                  lifecycleHooks:
                    description: LifecycleHooks pause instances as they launch or
                      terminate.
                    items:
                      description: A LifecycleHook pauses instances as they launch
                        or terminate.
                      properties:
                        defaultResult:
                          description: DefaultResult applies when the wait times out.
                            AWS's default is ABANDON.
                          enum:
                          - CONTINUE
                          - ABANDON
                          type: string
                        heartbeatTimeout:
                          description: HeartbeatTimeout is how many seconds the instance
                            waits. AWS's default is 3600.
                          format: int32
                          maximum: 7200
                          minimum: 30
                          type: integer
                        lifecycleHookName:
                          description: LifecycleHookName is the hook's name, unique
                            in the group.
                          maxLength: 255
                          minLength: 1
                          pattern: ^[A-Za-z0-9_/-]+$
                          type: string
                        lifecycleTransition:
                          description: LifecycleTransition is when the hook runs.
                          enum:
                          - autoscaling:EC2_INSTANCE_LAUNCHING
                          - autoscaling:EC2_INSTANCE_TERMINATING
                          type: string
                        notificationMetadata:
                          description: NotificationMetadata is added to each notification.
                            AWS keeps it when it is removed.
                          maxLength: 4000
                          minLength: 1
                          type: string
                        notificationTargetARN:
                          description: |-
                            NotificationTargetARN is the SNS topic, SQS queue or Lambda function to notify.
                            EventBridge is told in any case.
                          maxLength: 1600
                          minLength: 1
                          type: string
                        notificationTargetARNRef:
                          description: NotificationTargetARNRef names a Topic to take
                            notificationTargetARN from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                it, every installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            name:
                              description: Name of the referenced resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: Namespace of the referenced resource. Defaults
                                to this resource's own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                value follows the referenced resource.
                              nullable: true
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          required:
                          - name
                          type: object
                        notificationTargetARNSelector:
                          description: NotificationTargetARNSelector selects a Topic
                            to take notificationTargetARN from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            matchControllerRef:
                              description: |-
                                MatchControllerRef selects only resources that have the same controller,
                                usually a composite resource, as this one.
                              type: boolean
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: MatchLabels are the Kubernetes labels (not
                                AWS tags) that a resource must have.
                              maxProperties: 64
                              type: object
                            namespace:
                              description: Namespace to search. Defaults to this resource's
                                own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                value follows the matching resources.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        roleARN:
                          description: |-
                            RoleARN is the role that publishes to an SNS or SQS target. It is not sent beside a
                            Lambda target or none. AWS keeps it when it is removed.
                          maxLength: 1600
                          minLength: 1
                          type: string
                        roleARNRef:
                          description: RoleARNRef names a Role to take roleARN from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                it, every installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            name:
                              description: Name of the referenced resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: Namespace of the referenced resource. Defaults
                                to this resource's own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                value follows the referenced resource.
                              nullable: true
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          required:
                          - name
                          type: object
                        roleARNSelector:
                          description: RoleARNSelector selects a Role to take roleARN
                            from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            matchControllerRef:
                              description: |-
                                MatchControllerRef selects only resources that have the same controller,
                                usually a composite resource, as this one.
                              type: boolean
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: MatchLabels are the Kubernetes labels (not
                                AWS tags) that a resource must have.
                              maxProperties: 64
                              type: object
                            namespace:
                              description: Namespace to search. Defaults to this resource's
                                own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                value follows the matching resources.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                      required:
                      - lifecycleHookName
                      - lifecycleTransition
                      type: object
                      x-kubernetes-validations:
                      - message: set only one of notificationTargetARN, notificationTargetARNRef
                          and notificationTargetARNSelector
                        rule: '[has(self.notificationTargetARN), has(self.notificationTargetARNRef),
                          has(self.notificationTargetARNSelector)].filter(x, x).size()
                          <= 1'
                      - message: set only one of roleARN, roleARNRef and roleARNSelector
                        rule: '[has(self.roleARN), has(self.roleARNRef), has(self.roleARNSelector)].filter(x,
                          x).size() <= 1'
                    maxItems: 50
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - lifecycleHookName
                    x-kubernetes-list-type: map
                  loadBalancerNameRefs:
                    description: LoadBalancerNameRefs names ELBs to take loadBalancerNames
                      from.
                    items:
                      description: A Reference names a Kubernetes resource that holds
                        an AWS identifier.
                      properties:
                        apiGroup:
                          description: |-
                            APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                            it, every installed kind that this field can refer to is searched.
                          maxLength: 253
                          type: string
                        name:
                          description: Name of the referenced resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace of the referenced resource. Defaults
                            to this resource's own.
                          maxLength: 63
                          type: string
                        policy:
                          description: |-
                            Policy for resolving this reference. Unless resolve is IfNotPresent, the
                            value follows the referenced resource.
                          properties:
                            resolution:
                              description: |-
                                Resolution is Required by default: a failure is an error, and holds back what
                                needs the value. With Optional, the last value stays, or the field is left out.
                              enum:
                              - Required
                              - Optional
                              type: string
                            resolve:
                              description: |-
                                Resolve is Always by default, unlike in other providers: the value follows
                                its target. IfNotPresent pins the first result until the reference is edited.
                              enum:
                              - Always
                              - IfNotPresent
                              type: string
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 50
                    type: array
                  loadBalancerNameSelector:
                    description: LoadBalancerNameSelector selects ELBs to take loadBalancerNames
                      from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                          installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      matchControllerRef:
                        description: |-
                          MatchControllerRef selects only resources that have the same controller,
                          usually a composite resource, as this one.
                        type: boolean
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels are the Kubernetes labels (not AWS
                          tags) that a resource must have.
                        maxProperties: 64
                        type: object
                      namespace:
                        description: Namespace to search. Defaults to this resource's
                          own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this selector. Unless resolve is IfNotPresent, the
                          value follows the matching resources.
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  loadBalancerNames:
                    description: LoadBalancerNames lists the Classic Load Balancers
                      that instances join.
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 50
                    type: array
                  maxInstanceLifetime:
                    description: |-
                      MaxInstanceLifetime replaces instances that are older than this many
                      seconds. Setting it can start replacements at once. AWS's default is 0: never.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                    x-kubernetes-validations:
                    - message: maxInstanceLifetime must be 0, or at least 86400 (one
                        day)
                      rule: self == 0 || self >= 86400
                  maxSize:
                    description: |-
                      MaxSize is the largest size of the group. AWS keeps it when it is removed.
                      See maxSizeReduction before lowering it under the live size.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  minSize:
                    description: |-
                      MinSize is the smallest size of the group, in weight units if the overrides
                      have weights. AWS keeps it when it is removed.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  mixedInstancesPolicy:
                    description: |-
                      MixedInstancesPolicy launches several instance types, and Spot beside
                      On-Demand instances.
                    nullable: true
                    properties:
                      instancesDistribution:
                        description: |-
                          InstancesDistribution splits capacity between On-Demand and Spot. Changing
                          the split can make AWS replace running instances.
                        nullable: true
                        properties:
                          distributionSegments:
                            description: |-
                              DistributionSegments prefer reserved capacity of several types. AWS takes one
                              segment, in place of onDemandBaseCapacity and onDemandPercentageAboveBaseCapacity.
                            items:
                              description: A DistributionSegment orders capacity types.
                              properties:
                                targetCapacityTypes:
                                  description: TargetCapacityTypes lists capacity
                                    types in order of priority.
                                  items:
                                    enum:
                                    - on-demand-capacity-reservation
                                    - capacity-block
                                    - interruptible-capacity-reservation
                                    - on-demand
                                    type: string
                                  maxItems: 4
                                  minItems: 1
                                  type: array
                              required:
                              - targetCapacityTypes
                              type: object
                            maxItems: 20
                            type: array
                          onDemandAllocationStrategy:
                            description: |-
                              OnDemandAllocationStrategy orders instance types for On-Demand launches.
                              AWS's default is prioritized, or lowest-price with instanceRequirements.
                            enum:
                            - prioritized
                            - lowest-price
                            type: string
                          onDemandBaseCapacity:
                            description: OnDemandBaseCapacity is the capacity that
                              is always On-Demand. AWS's default is 0.
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          onDemandPercentageAboveBaseCapacity:
                            description: |-
                              OnDemandPercentageAboveBaseCapacity is the On-Demand share of the rest. AWS's
                              default is 100; 0 is all Spot.
                            format: int32
                            maximum: 100
                            minimum: 0
                            type: integer
                          spotAllocationStrategy:
                            description: |-
                              SpotAllocationStrategy chooses Spot pools. AWS's default is lowest-price, and
                              it recommends price-capacity-optimized.
                            enum:
                            - lowest-price
                            - capacity-optimized
                            - capacity-optimized-prioritized
                            - price-capacity-optimized
                            type: string
                          spotInstancePools:
                            description: SpotInstancePools is how many of the cheapest
                              pools lowest-price uses. AWS's default is 2.
                            format: int32
                            maximum: 20
                            minimum: 1
                            type: integer
                          spotMaxPrice:
                            description: |-
                              SpotMaxPrice is the most to pay for a unit and hour, such as "0.12". Empty,
                              AWS's default, is the On-Demand price.
                            maxLength: 255
                            pattern: ^([0-9]*\.?[0-9]+)?$
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .spotInstancePools
                          message: spotInstancePools applies only to the spotAllocationStrategy
                            lowest-price
                          rule: '!has(self.spotInstancePools) || self.?spotAllocationStrategy.orValue(''lowest-price'')
                            == ''lowest-price'''
                      launchTemplate:
                        description: LaunchTemplate is the template, and the instance
                          types that override it.
                        nullable: true
                        properties:
                          launchTemplateSpecification:
                            description: LaunchTemplateSpecification is the template
                              for overrides that name none.
                            minProperties: 1
                            properties:
                              launchTemplateID:
                                description: LaunchTemplateID is the ID of the template.
                                maxLength: 255
                                minLength: 1
                                type: string
                              launchTemplateIDRef:
                                description: LaunchTemplateIDRef names a LaunchTemplate
                                  to take launchTemplateID from.
                                properties:
                                  apiGroup:
                                    description: |-
                                      APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                      it, every installed kind that this field can refer to is searched.
                                    maxLength: 253
                                    type: string
                                  name:
                                    description: Name of the referenced resource.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  namespace:
                                    description: Namespace of the referenced resource.
                                      Defaults to this resource's own.
                                    maxLength: 63
                                    type: string
                                  policy:
                                    description: |-
                                      Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                      value follows the referenced resource.
                                    nullable: true
                                    properties:
                                      resolution:
                                        description: |-
                                          Resolution is Required by default: a failure is an error, and holds back what
                                          needs the value. With Optional, the last value stays, or the field is left out.
                                        enum:
                                        - Required
                                        - Optional
                                        type: string
                                      resolve:
                                        description: |-
                                          Resolve is Always by default, unlike in other providers: the value follows
                                          its target. IfNotPresent pins the first result until the reference is edited.
                                        enum:
                                        - Always
                                        - IfNotPresent
                                        type: string
                                    type: object
                                required:
                                - name
                                type: object
                              launchTemplateIDSelector:
                                description: LaunchTemplateIDSelector selects a LaunchTemplate
                                  to take launchTemplateID from.
                                properties:
                                  apiGroup:
                                    description: |-
                                      APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                      installed kind that this field can refer to is searched.
                                    maxLength: 253
                                    type: string
                                  matchControllerRef:
                                    description: |-
                                      MatchControllerRef selects only resources that have the same controller,
                                      usually a composite resource, as this one.
                                    type: boolean
                                  matchLabels:
                                    additionalProperties:
                                      type: string
                                    description: MatchLabels are the Kubernetes labels
                                      (not AWS tags) that a resource must have.
                                    maxProperties: 64
                                    type: object
                                  namespace:
                                    description: Namespace to search. Defaults to
                                      this resource's own.
                                    maxLength: 63
                                    type: string
                                  policy:
                                    description: |-
                                      Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                      value follows the matching resources.
                                    properties:
                                      resolution:
                                        description: |-
                                          Resolution is Required by default: a failure is an error, and holds back what
                                          needs the value. With Optional, the last value stays, or the field is left out.
                                        enum:
                                        - Required
                                        - Optional
                                        type: string
                                      resolve:
                                        description: |-
                                          Resolve is Always by default, unlike in other providers: the value follows
                                          its target. IfNotPresent pins the first result until the reference is edited.
                                        enum:
                                        - Always
                                        - IfNotPresent
                                        type: string
                                    type: object
                                type: object
                                x-kubernetes-map-type: atomic
                              launchTemplateName:
                                description: LaunchTemplateName is the template's
                                  name in AWS.
                                maxLength: 128
                                minLength: 3
                                type: string
                              version:
                                description: |-
                                  Version is a version number, $Latest or $Default. Left out beside a
                                  reference or selector, it follows the template's latest version number.
                                  Otherwise AWS's default is $Default.
                                maxLength: 255
                                pattern: ^([1-9][0-9]*|\$Latest|\$Default)$
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: set only one of launchTemplateID, launchTemplateName,
                                launchTemplateIDRef and launchTemplateIDSelector
                              rule: '[has(self.launchTemplateID), has(self.launchTemplateName),
                                has(self.launchTemplateIDRef), has(self.launchTemplateIDSelector)].filter(x,
                                x).size() <= 1'
                          overrides:
                            description: Overrides lists instance types in order of
                              priority. The list is enforced as a whole.
                            items:
                              description: A LaunchTemplateOverride is one instance
                                type, or one set of requirements.
                              properties:
                                imageID:
                                  description: |-
                                    ImageID is the AMI for this override. The ReplaceRootVolume refresh strategy
                                    needs it on every override.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                instanceRequirements:
                                  description: InstanceRequirements chooses instance
                                    types by their attributes.
                                  properties:
                                    acceleratorCount:
                                      description: AcceleratorCount is the range of
                                        accelerators. A max of 0 excludes them.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    acceleratorManufacturers:
                                      description: AcceleratorManufacturers limits
                                        the accelerator's maker, such as nvidia.
                                      items:
                                        maxLength: 64
                                        minLength: 1
                                        type: string
                                      maxItems: 16
                                      type: array
                                    acceleratorNames:
                                      description: AcceleratorNames limits the accelerator's
                                        model, such as a100.
                                      items:
                                        maxLength: 64
                                        minLength: 1
                                        type: string
                                      maxItems: 64
                                      type: array
                                    acceleratorTotalMemoryMiB:
                                      description: AcceleratorTotalMemoryMiB is the
                                        range of accelerator memory.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    acceleratorTypes:
                                      description: AcceleratorTypes limits the kind
                                        of accelerator, such as gpu, fpga or inference.
                                      items:
                                        maxLength: 64
                                        minLength: 1
                                        type: string
                                      maxItems: 16
                                      type: array
                                    allowedInstanceTypes:
                                      description: AllowedInstanceTypes lists the
                                        only types to consider. * is a wildcard, as
                                        in m7*.
                                      items:
                                        maxLength: 30
                                        minLength: 1
                                        type: string
                                      maxItems: 400
                                      type: array
                                    bareMetal:
                                      description: BareMetal says whether bare metal
                                        types are used. AWS's default is excluded.
                                      enum:
                                      - included
                                      - excluded
                                      - required
                                      type: string
                                    baselineEBSBandwidthMbps:
                                      description: BaselineEBSBandwidthMbps is the
                                        range of baseline bandwidth to EBS.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    baselinePerformanceFactors:
                                      description: BaselinePerformanceFactors allows
                                        only types that are as fast as a given family.
                                      properties:
                                        cpu:
                                          description: CPU sets the baseline for CPU
                                            performance.
                                          properties:
                                            references:
                                              description: References names the family
                                                to compare with. AWS takes one.
                                              items:
                                                description: A PerformanceFactorReference
                                                  names an instance family.
                                                properties:
                                                  instanceFamily:
                                                    description: InstanceFamily is
                                                      a family such as c6i.
                                                    maxLength: 255
                                                    minLength: 1
                                                    type: string
                                                required:
                                                - instanceFamily
                                                type: object
                                              maxItems: 10
                                              type: array
                                          type: object
                                      type: object
                                    burstablePerformance:
                                      description: BurstablePerformance says whether
                                        T types are used. AWS's default is excluded.
                                      enum:
                                      - included
                                      - excluded
                                      - required
                                      type: string
                                    cpuManufacturers:
                                      description: 'CPUManufacturers limits the CPU''s
                                        maker: intel, amd, amazon-web-services or
                                        apple.'
                                      items:
                                        maxLength: 64
                                        minLength: 1
                                        type: string
                                      maxItems: 16
                                      type: array
                                    excludedInstanceTypes:
                                      description: ExcludedInstanceTypes lists types
                                        never to use. * is a wildcard.
                                      items:
                                        maxLength: 30
                                        minLength: 1
                                        type: string
                                      maxItems: 400
                                      type: array
                                    instanceGenerations:
                                      description: InstanceGenerations limits the
                                        generation of instance types.
                                      items:
                                        enum:
                                        - current
                                        - previous
                                        type: string
                                      maxItems: 2
                                      type: array
                                    localStorage:
                                      description: LocalStorage says whether types
                                        with instance storage are used. AWS's default
                                        is included.
                                      enum:
                                      - included
                                      - excluded
                                      - required
                                      type: string
                                    localStorageTypes:
                                      description: LocalStorageTypes limits the kind
                                        of instance storage.
                                      items:
                                        enum:
                                        - hdd
                                        - ssd
                                        type: string
                                      maxItems: 2
                                      type: array
                                    maxSpotPriceAsPercentageOfOptimalOnDemandPrice:
                                      description: |-
                                        MaxSpotPriceAsPercentageOfOptimalOnDemandPrice excludes Spot types that cost more than
                                        this share of the cheapest match's On-Demand price.
                                      format: int32
                                      maximum: 2147483647
                                      minimum: 0
                                      type: integer
                                    memoryGiBPerVCPU:
                                      description: MemoryGiBPerVCPU is the range of
                                        memory for each vCPU.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          minimum: 0
                                          type: number
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          minimum: 0
                                          type: number
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    memoryMiB:
                                      description: MemoryMiB is the range of memory.
                                        Its min is required.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min is required
                                        rule: has(self.min)
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    networkBandwidthGbps:
                                      description: NetworkBandwidthGbps is the range
                                        of network bandwidth.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          minimum: 0
                                          type: number
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          minimum: 0
                                          type: number
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    networkInterfaceCount:
                                      description: NetworkInterfaceCount is the range
                                        of network interfaces.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    onDemandMaxPricePercentageOverLowestPrice:
                                      description: |-
                                        OnDemandMaxPricePercentageOverLowestPrice excludes On-Demand types that cost this much
                                        more than the cheapest match. AWS's default is 20.
                                      format: int32
                                      maximum: 2147483647
                                      minimum: 0
                                      type: integer
                                    requireHibernateSupport:
                                      description: RequireHibernateSupport allows
                                        only types that can hibernate.
                                      type: boolean
                                    spotMaxPricePercentageOverLowestPrice:
                                      description: |-
                                        SpotMaxPricePercentageOverLowestPrice excludes Spot types that cost this much more
                                        than the cheapest match.
                                      format: int32
                                      maximum: 2147483647
                                      minimum: 0
                                      type: integer
                                    totalLocalStorageGB:
                                      description: TotalLocalStorageGB is the range
                                        of instance storage.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          minimum: 0
                                          type: number
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          minimum: 0
                                          type: number
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                    vcpuCount:
                                      description: VCPUCount is the range of vCPUs.
                                        Its min is required.
                                      properties:
                                        max:
                                          description: Max is the most allowed. Left
                                            out, there is no upper bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                        min:
                                          description: Min is the least allowed. Left
                                            out, there is no lower bound.
                                          format: int32
                                          maximum: 2147483647
                                          minimum: 0
                                          type: integer
                                      type: object
                                      x-kubernetes-validations:
                                      - message: min is required
                                        rule: has(self.min)
                                      - message: min must not be greater than max
                                        rule: '!has(self.min) || !has(self.max) ||
                                          self.min <= self.max'
                                  required:
                                  - memoryMiB
                                  - vcpuCount
                                  type: object
                                  x-kubernetes-validations:
                                  - message: set only one of allowedInstanceTypes
                                      and excludedInstanceTypes
                                    rule: '[(has(self.allowedInstanceTypes) && size(self.allowedInstanceTypes)
                                      > 0), (has(self.excludedInstanceTypes) && size(self.excludedInstanceTypes)
                                      > 0)].filter(x, x).size() <= 1'
                                  - message: set only one of spotMaxPricePercentageOverLowestPrice
                                      and maxSpotPriceAsPercentageOfOptimalOnDemandPrice
                                    rule: '[has(self.spotMaxPricePercentageOverLowestPrice),
                                      has(self.maxSpotPriceAsPercentageOfOptimalOnDemandPrice)].filter(x,
                                      x).size() <= 1'
                                instanceType:
                                  description: InstanceType, such as m7i.large.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                launchTemplateSpecification:
                                  description: LaunchTemplateSpecification is a template
                                    for this override alone.
                                  minProperties: 1
                                  properties:
                                    launchTemplateID:
                                      description: LaunchTemplateID is the ID of the
                                        template.
                                      maxLength: 255
                                      minLength: 1
                                      type: string
                                    launchTemplateIDRef:
                                      description: LaunchTemplateIDRef names a LaunchTemplate
                                        to take launchTemplateID from.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                            it, every installed kind that this field can refer to is searched.
                                          maxLength: 253
                                          type: string
                                        name:
                                          description: Name of the referenced resource.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                        namespace:
                                          description: Namespace of the referenced
                                            resource. Defaults to this resource's
                                            own.
                                          maxLength: 63
                                          type: string
                                        policy:
                                          description: |-
                                            Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                            value follows the referenced resource.
                                          properties:
                                            resolution:
                                              description: |-
                                                Resolution is Required by default: a failure is an error, and holds back what
                                                needs the value. With Optional, the last value stays, or the field is left out.
                                              enum:
                                              - Required
                                              - Optional
                                              type: string
                                            resolve:
                                              description: |-
                                                Resolve is Always by default, unlike in other providers: the value follows
                                                its target. IfNotPresent pins the first result until the reference is edited.
                                              enum:
                                              - Always
                                              - IfNotPresent
                                              type: string
                                          type: object
                                      required:
                                      - name
                                      type: object
                                    launchTemplateIDSelector:
                                      description: LaunchTemplateIDSelector selects
                                        a LaunchTemplate to take launchTemplateID
                                        from.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                            installed kind that this field can refer to is searched.
                                          maxLength: 253
                                          type: string
                                        matchControllerRef:
                                          description: |-
                                            MatchControllerRef selects only resources that have the same controller,
                                            usually a composite resource, as this one.
                                          type: boolean
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: MatchLabels are the Kubernetes
                                            labels (not AWS tags) that a resource
                                            must have.
                                          maxProperties: 64
                                          type: object
                                        namespace:
                                          description: Namespace to search. Defaults
                                            to this resource's own.
                                          maxLength: 63
                                          type: string
                                        policy:
                                          description: |-
                                            Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                            value follows the matching resources.
                                          properties:
                                            resolution:
                                              description: |-
                                                Resolution is Required by default: a failure is an error, and holds back what
                                                needs the value. With Optional, the last value stays, or the field is left out.
                                              enum:
                                              - Required
                                              - Optional
                                              type: string
                                            resolve:
                                              description: |-
                                                Resolve is Always by default, unlike in other providers: the value follows
                                                its target. IfNotPresent pins the first result until the reference is edited.
                                              enum:
                                              - Always
                                              - IfNotPresent
                                              type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    launchTemplateName:
                                      description: LaunchTemplateName is the template's
                                        name in AWS.
                                      maxLength: 128
                                      minLength: 3
                                      type: string
                                    version:
                                      description: |-
                                        Version is a version number, $Latest or $Default. Left out beside a
                                        reference or selector, it follows the template's latest version number.
                                        Otherwise AWS's default is $Default.
                                      maxLength: 255
                                      pattern: ^([1-9][0-9]*|\$Latest|\$Default)$
                                      type: string
                                  type: object
                                  x-kubernetes-validations:
                                  - message: set only one of launchTemplateID, launchTemplateName,
                                      launchTemplateIDRef and launchTemplateIDSelector
                                    rule: '[has(self.launchTemplateID), has(self.launchTemplateName),
                                      has(self.launchTemplateIDRef), has(self.launchTemplateIDSelector)].filter(x,
                                      x).size() <= 1'
                                weightedCapacity:
                                  description: |-
                                    WeightedCapacity is how many units, "1" to "999", an instance of this type
                                    counts for. cluster-autoscaler does not understand weights.
                                  maxLength: 3
                                  pattern: ^[1-9][0-9]{0,2}$
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: set only one of instanceType and instanceRequirements
                                rule: '!has(self.instanceType) || !has(self.instanceRequirements)'
                              - fieldPath: .launchTemplateSpecification
                                message: 'say which template: set one of launchTemplateID,
                                  launchTemplateName, launchTemplateIDRef and launchTemplateIDSelector'
                                rule: '!has(self.launchTemplateSpecification) || has(self.launchTemplateSpecification.launchTemplateID)
                                  || has(self.launchTemplateSpecification.launchTemplateName)
                                  || has(self.launchTemplateSpecification.launchTemplateIDRef)
                                  || has(self.launchTemplateSpecification.launchTemplateIDSelector)'
                            maxItems: 40
                            type: array
                            x-kubernetes-validations:
                            - message: weightedCapacity must be on all overrides or
                                on none
                              rule: self.all(o, has(o.weightedCapacity)) || self.all(o,
                                !has(o.weightedCapacity))
                        type: object
                    type: object
                  newInstancesProtectedFromScaleIn:
                    description: |-
                      NewInstancesProtectedFromScaleIn protects instances launched from now on
                      from scale-in. Protected instances block deletion. AWS's default is false.
                    type: boolean
                  notificationConfigurations:
                    description: NotificationConfigurations send launches and terminations
                      to SNS topics.
                    items:
                      description: A NotificationConfiguration sends a group's events
                        to one SNS topic.
                      properties:
                        notificationTypes:
                          description: NotificationTypes lists the events, such as
                            autoscaling:EC2_INSTANCE_LAUNCH.
                          items:
                            maxLength: 255
                            minLength: 1
                            type: string
                          maxItems: 32
                          minItems: 1
                          type: array
                        topicARN:
                          description: TopicARN is the topic's ARN.
                          maxLength: 255
                          minLength: 1
                          type: string
                        topicARNRef:
                          description: TopicARNRef names a Topic to take topicARN
                            from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                it, every installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            name:
                              description: Name of the referenced resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: Namespace of the referenced resource. Defaults
                                to this resource's own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                value follows the referenced resource.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          required:
                          - name
                          type: object
                        topicARNSelector:
                          description: TopicARNSelector selects a Topic to take topicARN
                            from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            matchControllerRef:
                              description: |-
                                MatchControllerRef selects only resources that have the same controller,
                                usually a composite resource, as this one.
                              type: boolean
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: MatchLabels are the Kubernetes labels (not
                                AWS tags) that a resource must have.
                              maxProperties: 64
                              type: object
                            namespace:
                              description: Namespace to search. Defaults to this resource's
                                own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                value follows the matching resources.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                      required:
                      - notificationTypes
                      type: object
                      x-kubernetes-validations:
                      - message: set exactly one of topicARN, topicARNRef and topicARNSelector
                        rule: '[has(self.topicARN), has(self.topicARNRef), has(self.topicARNSelector)].filter(x,
                          x).size() == 1'
                    maxItems: 10
                    type: array
                  placementGroup:
                    description: |-
                      PlacementGroup is the name of the placement group that instances are
                      launched in. Empty means none.
                    maxLength: 255
                    type: string
                  placementGroupRef:
                    description: PlacementGroupRef names a PlacementGroup to take
                      placementGroup from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                          it, every installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      name:
                        description: Name of the referenced resource.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: Namespace of the referenced resource. Defaults
                          to this resource's own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this reference. Unless resolve is IfNotPresent, the
                          value follows the referenced resource.
                        nullable: true
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    required:
                    - name
                    type: object
                  placementGroupSelector:
                    description: PlacementGroupSelector selects a PlacementGroup to
                      take placementGroup from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                          installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      matchControllerRef:
                        description: |-
                          MatchControllerRef selects only resources that have the same controller,
                          usually a composite resource, as this one.
                        type: boolean
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels are the Kubernetes labels (not AWS
                          tags) that a resource must have.
                        maxProperties: 64
                        type: object
                      namespace:
                        description: Namespace to search. Defaults to this resource's
                          own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this selector. Unless resolve is IfNotPresent, the
                          value follows the matching resources.
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  scalingPolicies:
                    description: |-
                      ScalingPolicies resize the group by metrics. Their ARNs are in
                      status.atProvider.scalingPolicies.
                    items:
                      description: A ScalingPolicy resizes the group by a metric.
                      properties:
                        adjustmentType:
                          description: AdjustmentType says how a simple or step adjustment
                            is read.
                          enum:
                          - ChangeInCapacity
                          - ExactCapacity
                          - PercentChangeInCapacity
                          type: string
                        cooldown:
                          description: Cooldown is the pause, in seconds, after a
                            simple policy acts.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        enabled:
                          description: Enabled turns the policy on. AWS's default
                            is true.
                          type: boolean
                        estimatedInstanceWarmup:
                          description: EstimatedInstanceWarmup is how many seconds
                            a new instance takes before its metrics count.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        metricAggregationType:
                          description: MetricAggregationType is how a step policy
                            reads its metric. AWS's default is Average.
                          enum:
                          - Minimum
                          - Maximum
                          - Average
                          type: string
                        minAdjustmentMagnitude:
                          description: MinAdjustmentMagnitude is the smallest change
                            that a percentage makes.
                          format: int32
                          maximum: 2147483647
                          minimum: 1
                          type: integer
                        policyName:
                          description: PolicyName is the policy's name, unique in
                            the group.
                          maxLength: 255
                          minLength: 1
                          type: string
                        policyType:
                          description: PolicyType decides which other fields apply.
                            AWS's default is SimpleScaling.
                          enum:
                          - SimpleScaling
                          - StepScaling
                          - TargetTrackingScaling
                          - PredictiveScaling
                          type: string
                        predictiveScalingConfiguration:
                          description: PredictiveScalingConfiguration scales ahead
                            of forecast load.
                          properties:
                            maxCapacityBreachBehavior:
                              description: |-
                                MaxCapacityBreachBehavior says whether a forecast may raise maxSize. AWS's
                                default is HonorMaxCapacity.
                              enum:
                              - HonorMaxCapacity
                              - IncreaseMaxCapacity
                              type: string
                            maxCapacityBuffer:
                              description: MaxCapacityBuffer is how far above the
                                forecast, in percent, maxSize is raised.
                              format: int32
                              maximum: 100
                              minimum: 0
                              type: integer
                            metricSpecifications:
                              description: MetricSpecifications holds the metrics
                                to forecast. AWS takes one.
                              items:
                                description: A PredictiveMetricSpecification holds
                                  the metrics that a forecast is made from.
                                properties:
                                  customizedCapacityMetricSpecification:
                                    description: CustomizedCapacityMetricSpecification
                                      is the group's capacity, from any CloudWatch
                                      metrics.
                                    properties:
                                      metricDataQueries:
                                        description: MetricDataQueries are the steps
                                          of the metric math.
                                        items:
                                          description: A MetricDataQuery is one step
                                            of metric math for predictive scaling.
                                          properties:
                                            expression:
                                              description: Expression is metric math
                                                over other queries.
                                              maxLength: 2047
                                              minLength: 1
                                              type: string
                                            id:
                                              description: ID names the result, for
                                                use in expressions.
                                              maxLength: 255
                                              minLength: 1
                                              type: string
                                            label:
                                              description: Label describes the result.
                                              maxLength: 2047
                                              type: string
                                            metricStat:
                                              description: MetricStat is the metric
                                                to read, in place of an expression.
                                              properties:
                                                metric:
                                                  description: Metric is the CloudWatch
                                                    metric.
                                                  properties:
                                                    dimensions:
                                                      description: Dimensions of the
                                                        metric.
                                                      items:
                                                        description: A MetricDimension
                                                          narrows a CloudWatch metric.
                                                        properties:
                                                          name:
                                                            description: Name of the
                                                              dimension.
                                                            maxLength: 255
                                                            minLength: 1
                                                            type: string
                                                          value:
                                                            description: Value of
                                                              the dimension.
                                                            maxLength: 1024
                                                            minLength: 1
                                                            type: string
                                                        required:
                                                        - name
                                                        - value
                                                        type: object
                                                      maxItems: 30
                                                      type: array
                                                    metricName:
                                                      description: MetricName is the
                                                        metric's name.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                    namespace:
                                                      description: Namespace is the
                                                        metric's CloudWatch namespace.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                  required:
                                                  - metricName
                                                  - namespace
                                                  type: object
                                                stat:
                                                  description: Stat is the statistic,
                                                    such as Average.
                                                  maxLength: 100
                                                  minLength: 1
                                                  type: string
                                                unit:
                                                  description: Unit of the metric.
                                                  maxLength: 255
                                                  minLength: 1
                                                  type: string
                                              required:
                                              - metric
                                              - stat
                                              type: object
                                            returnData:
                                              description: ReturnData marks the one
                                                query whose result is used. AWS's
                                                default is true.
                                              type: boolean
                                          required:
                                          - id
                                          type: object
                                        maxItems: 50
                                        minItems: 1
                                        type: array
                                    required:
                                    - metricDataQueries
                                    type: object
                                  customizedLoadMetricSpecification:
                                    description: CustomizedLoadMetricSpecification
                                      is the total load, from any CloudWatch metrics.
                                    properties:
                                      metricDataQueries:
                                        description: MetricDataQueries are the steps
                                          of the metric math.
                                        items:
                                          description: A MetricDataQuery is one step
                                            of metric math for predictive scaling.
                                          properties:
                                            expression:
                                              description: Expression is metric math
                                                over other queries.
                                              maxLength: 2047
                                              minLength: 1
                                              type: string
                                            id:
                                              description: ID names the result, for
                                                use in expressions.
                                              maxLength: 255
                                              minLength: 1
                                              type: string
                                            label:
                                              description: Label describes the result.
                                              maxLength: 2047
                                              type: string
                                            metricStat:
                                              description: MetricStat is the metric
                                                to read, in place of an expression.
                                              properties:
                                                metric:
                                                  description: Metric is the CloudWatch
                                                    metric.
                                                  properties:
                                                    dimensions:
                                                      description: Dimensions of the
                                                        metric.
                                                      items:
                                                        description: A MetricDimension
                                                          narrows a CloudWatch metric.
                                                        properties:
                                                          name:
                                                            description: Name of the
                                                              dimension.
                                                            maxLength: 255
                                                            minLength: 1
                                                            type: string
                                                          value:
                                                            description: Value of
                                                              the dimension.
                                                            maxLength: 1024
                                                            minLength: 1
                                                            type: string
                                                        required:
                                                        - name
                                                        - value
                                                        type: object
                                                      maxItems: 30
                                                      type: array
                                                    metricName:
                                                      description: MetricName is the
                                                        metric's name.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                    namespace:
                                                      description: Namespace is the
                                                        metric's CloudWatch namespace.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                  required:
                                                  - metricName
                                                  - namespace
                                                  type: object
                                                stat:
                                                  description: Stat is the statistic,
                                                    such as Average.
                                                  maxLength: 100
                                                  minLength: 1
                                                  type: string
                                                unit:
                                                  description: Unit of the metric.
                                                  maxLength: 255
                                                  minLength: 1
                                                  type: string
                                              required:
                                              - metric
                                              - stat
                                              type: object
                                            returnData:
                                              description: ReturnData marks the one
                                                query whose result is used. AWS's
                                                default is true.
                                              type: boolean
                                          required:
                                          - id
                                          type: object
                                        maxItems: 50
                                        minItems: 1
                                        type: array
                                    required:
                                    - metricDataQueries
                                    type: object
                                  customizedScalingMetricSpecification:
                                    description: CustomizedScalingMetricSpecification
                                      is the load on each instance, from any CloudWatch
                                      metrics.
                                    properties:
                                      metricDataQueries:
                                        description: MetricDataQueries are the steps
                                          of the metric math.
                                        items:
                                          description: A MetricDataQuery is one step
                                            of metric math for predictive scaling.
                                          properties:
                                            expression:
                                              description: Expression is metric math
                                                over other queries.
                                              maxLength: 2047
                                              minLength: 1
                                              type: string
                                            id:
                                              description: ID names the result, for
                                                use in expressions.
                                              maxLength: 255
                                              minLength: 1
                                              type: string
                                            label:
                                              description: Label describes the result.
                                              maxLength: 2047
                                              type: string
                                            metricStat:
                                              description: MetricStat is the metric
                                                to read, in place of an expression.
                                              properties:
                                                metric:
                                                  description: Metric is the CloudWatch
                                                    metric.
                                                  properties:
                                                    dimensions:
                                                      description: Dimensions of the
                                                        metric.
                                                      items:
                                                        description: A MetricDimension
                                                          narrows a CloudWatch metric.
                                                        properties:
                                                          name:
                                                            description: Name of the
                                                              dimension.
                                                            maxLength: 255
                                                            minLength: 1
                                                            type: string
                                                          value:
                                                            description: Value of
                                                              the dimension.
                                                            maxLength: 1024
                                                            minLength: 1
                                                            type: string
                                                        required:
                                                        - name
                                                        - value
                                                        type: object
                                                      maxItems: 30
                                                      type: array
                                                    metricName:
                                                      description: MetricName is the
                                                        metric's name.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                    namespace:
                                                      description: Namespace is the
                                                        metric's CloudWatch namespace.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                  required:
                                                  - metricName
                                                  - namespace
                                                  type: object
                                                stat:
                                                  description: Stat is the statistic,
                                                    such as Average.
                                                  maxLength: 100
                                                  minLength: 1
                                                  type: string
                                                unit:
                                                  description: Unit of the metric.
                                                  maxLength: 255
                                                  minLength: 1
                                                  type: string
                                              required:
                                              - metric
                                              - stat
                                              type: object
                                            returnData:
                                              description: ReturnData marks the one
                                                query whose result is used. AWS's
                                                default is true.
                                              type: boolean
                                          required:
                                          - id
                                          type: object
                                        maxItems: 50
                                        minItems: 1
                                        type: array
                                    required:
                                    - metricDataQueries
                                    type: object
                                  predefinedLoadMetricSpecification:
                                    description: PredefinedLoadMetricSpecification
                                      is the total load, such as ASGTotalCPUUtilization.
                                    properties:
                                      predefinedMetricType:
                                        description: PredefinedMetricType is the metric's
                                          name.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      resourceLabel:
                                        description: ResourceLabel names the target
                                          group, for load balancer metrics.
                                        maxLength: 1023
                                        minLength: 1
                                        type: string
                                    required:
                                    - predefinedMetricType
                                    type: object
                                  predefinedMetricPairSpecification:
                                    description: PredefinedMetricPairSpecification
                                      is a load and scaling metric in one, such as
                                      ASGCPUUtilization.
                                    properties:
                                      predefinedMetricType:
                                        description: PredefinedMetricType is the metric's
                                          name.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      resourceLabel:
                                        description: ResourceLabel names the target
                                          group, for load balancer metrics.
                                        maxLength: 1023
                                        minLength: 1
                                        type: string
                                    required:
                                    - predefinedMetricType
                                    type: object
                                  predefinedScalingMetricSpecification:
                                    description: |-
                                      PredefinedScalingMetricSpecification is the load on each instance, such as
                                      ASGAverageCPUUtilization.
                                    properties:
                                      predefinedMetricType:
                                        description: PredefinedMetricType is the metric's
                                          name.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      resourceLabel:
                                        description: ResourceLabel names the target
                                          group, for load balancer metrics.
                                        maxLength: 1023
                                        minLength: 1
                                        type: string
                                    required:
                                    - predefinedMetricType
                                    type: object
                                  targetValue:
                                    description: TargetValue is the value to keep
                                      the scaling metric at.
                                    type: number
                                required:
                                - targetValue
                                type: object
                              maxItems: 1
                              minItems: 1
                              type: array
                            mode:
                              description: Mode says whether the forecast is acted
                                on. AWS's default is ForecastOnly.
                              enum:
                              - ForecastAndScale
                              - ForecastOnly
                              type: string
                            schedulingBufferTime:
                              description: SchedulingBufferTime is how many seconds
                                early instances launch. AWS's default is 300.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                          required:
                          - metricSpecifications
                          type: object
                        scalingAdjustment:
                          description: ScalingAdjustment is the change that a simple
                            policy makes.
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        stepAdjustments:
                          description: StepAdjustments are a step policy's changes,
                            by how far the alarm is breached.
                          items:
                            description: A StepAdjustment is the change for one range
                              of an alarm's breach.
                            properties:
                              metricIntervalLowerBound:
                                description: MetricIntervalLowerBound is where the
                                  range starts, relative to the alarm's threshold.
                                type: number
                              metricIntervalUpperBound:
                                description: MetricIntervalUpperBound is where the
                                  range ends, relative to the alarm's threshold.
                                type: number
                              scalingAdjustment:
                                description: ScalingAdjustment is the change to make.
                                format: int32
                                maximum: 2147483647
                                minimum: -2147483648
                                type: integer
                            required:
                            - scalingAdjustment
                            type: object
                          maxItems: 20
                          type: array
                        targetTrackingConfiguration:
                          description: TargetTrackingConfiguration keeps a metric
                            near a value.
                          properties:
                            customizedMetricSpecification:
                              description: CustomizedMetricSpecification is any CloudWatch
                                metric.
                              nullable: true
                              properties:
                                dimensions:
                                  description: Dimensions of the metric.
                                  items:
                                    description: A MetricDimension narrows a CloudWatch
                                      metric.
                                    properties:
                                      name:
                                        description: Name of the dimension.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      value:
                                        description: Value of the dimension.
                                        maxLength: 1024
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  maxItems: 30
                                  type: array
                                metricName:
                                  description: MetricName is the metric's name.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                metrics:
                                  description: Metrics are metric math queries, in
                                    place of the other fields.
                                  items:
                                    description: A TargetTrackingQuery is one step
                                      of metric math for target tracking.
                                    properties:
                                      expression:
                                        description: Expression is metric math over
                                          other queries.
                                        maxLength: 2047
                                        minLength: 1
                                        type: string
                                      id:
                                        description: ID names the result, for use
                                          in expressions.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      label:
                                        description: Label describes the result.
                                        maxLength: 2047
                                        type: string
                                      metricStat:
                                        description: MetricStat is the metric to read,
                                          in place of an expression.
                                        properties:
                                          metric:
                                            description: Metric is the CloudWatch
                                              metric.
                                            properties:
                                              dimensions:
                                                description: Dimensions of the metric.
                                                items:
                                                  description: A MetricDimension narrows
                                                    a CloudWatch metric.
                                                  properties:
                                                    name:
                                                      description: Name of the dimension.
                                                      maxLength: 255
                                                      minLength: 1
                                                      type: string
                                                    value:
                                                      description: Value of the dimension.
                                                      maxLength: 1024
                                                      minLength: 1
                                                      type: string
                                                  required:
                                                  - name
                                                  - value
                                                  type: object
                                                maxItems: 30
                                                type: array
                                              metricName:
                                                description: MetricName is the metric's
                                                  name.
                                                maxLength: 255
                                                minLength: 1
                                                type: string
                                              namespace:
                                                description: Namespace is the metric's
                                                  CloudWatch namespace.
                                                maxLength: 255
                                                minLength: 1
                                                type: string
                                            required:
                                            - metricName
                                            - namespace
                                            type: object
                                          period:
                                            description: 'Period is the metric''s
                                              resolution in seconds: 10, 30 or 60,
                                              AWS''s default.'
                                            format: int32
                                            maximum: 2147483647
                                            minimum: 1
                                            type: integer
                                          stat:
                                            description: Stat is the statistic, such
                                              as Average.
                                            maxLength: 100
                                            minLength: 1
                                            type: string
                                          unit:
                                            description: Unit of the metric.
                                            maxLength: 255
                                            minLength: 1
                                            type: string
                                        required:
                                        - metric
                                        - stat
                                        type: object
                                      period:
                                        description: 'Period is the metric''s resolution
                                          in seconds: 10, 30 or 60, AWS''s default.'
                                        format: int32
                                        maximum: 2147483647
                                        minimum: 1
                                        type: integer
                                      returnData:
                                        description: ReturnData marks the one query
                                          whose result is used. AWS's default is true.
                                        type: boolean
                                    required:
                                    - id
                                    type: object
                                  maxItems: 50
                                  type: array
                                namespace:
                                  description: Namespace is the metric's CloudWatch
                                    namespace.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                period:
                                  description: 'Period is the metric''s resolution
                                    in seconds: 10, 30 or 60, AWS''s default.'
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                statistic:
                                  description: Statistic to track.
                                  enum:
                                  - Average
                                  - Minimum
                                  - Maximum
                                  - SampleCount
                                  - Sum
                                  type: string
                                unit:
                                  description: Unit of the metric.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                              type: object
                            disableScaleIn:
                              description: DisableScaleIn lets the policy only grow
                                the group.
                              type: boolean
                            predefinedMetricSpecification:
                              description: |-
                                PredefinedMetricSpecification is one of ASGAverageCPUUtilization,
                                ASGAverageCPUUtilizationHighResolution, ASGAverageNetworkIn, ASGAverageNetworkOut
                                and ALBRequestCountPerTarget.
                              properties:
                                predefinedMetricType:
                                  description: PredefinedMetricType is the metric's
                                    name.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                resourceLabel:
                                  description: ResourceLabel names the target group,
                                    for load balancer metrics.
                                  maxLength: 1023
                                  minLength: 1
                                  type: string
                              required:
                              - predefinedMetricType
                              type: object
                            targetValue:
                              description: TargetValue is the value to keep the metric
                                at.
                              type: number
                          required:
                          - targetValue
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of predefinedMetricSpecification
                              and customizedMetricSpecification
                            rule: '[has(self.predefinedMetricSpecification), has(self.customizedMetricSpecification)].filter(x,
                              x).size() == 1'
                      required:
                      - policyName
                      type: object
                      x-kubernetes-validations:
                      - fieldPath: .adjustmentType
                        message: adjustmentType is required for policyType SimpleScaling
                          and StepScaling, and not allowed otherwise
                        rule: has(self.adjustmentType) == (self.?policyType.orValue('SimpleScaling')
                          in ['SimpleScaling', 'StepScaling'])
                      - fieldPath: .scalingAdjustment
                        message: scalingAdjustment is required for policyType SimpleScaling,
                          and not allowed otherwise
                        rule: has(self.scalingAdjustment) == (self.?policyType.orValue('SimpleScaling')
                          in ['SimpleScaling'])
                      - fieldPath: .stepAdjustments
                        message: stepAdjustments is required for policyType StepScaling,
                          and not allowed otherwise
                        rule: (has(self.stepAdjustments) && size(self.stepAdjustments)
                          > 0) == (self.?policyType.orValue('SimpleScaling') in ['StepScaling'])
                      - fieldPath: .targetTrackingConfiguration
                        message: targetTrackingConfiguration is required for policyType
                          TargetTrackingScaling, and not allowed otherwise
                        rule: has(self.targetTrackingConfiguration) == (self.?policyType.orValue('SimpleScaling')
                          in ['TargetTrackingScaling'])
                      - fieldPath: .predictiveScalingConfiguration
                        message: predictiveScalingConfiguration is required for policyType
                          PredictiveScaling, and not allowed otherwise
                        rule: has(self.predictiveScalingConfiguration) == (self.?policyType.orValue('SimpleScaling')
                          in ['PredictiveScaling'])
                      - fieldPath: .minAdjustmentMagnitude
                        message: minAdjustmentMagnitude applies only to SimpleScaling
                          and StepScaling
                        rule: '!has(self.minAdjustmentMagnitude) || self.?policyType.orValue(''SimpleScaling'')
                          in [''SimpleScaling'', ''StepScaling'']'
                      - fieldPath: .cooldown
                        message: cooldown applies only to SimpleScaling
                        rule: '!has(self.cooldown) || self.?policyType.orValue(''SimpleScaling'')
                          in [''SimpleScaling'']'
                      - fieldPath: .metricAggregationType
                        message: metricAggregationType applies only to StepScaling
                        rule: '!has(self.metricAggregationType) || self.?policyType.orValue(''SimpleScaling'')
                          in [''StepScaling'']'
                      - fieldPath: .estimatedInstanceWarmup
                        message: estimatedInstanceWarmup applies only to StepScaling
                          and TargetTrackingScaling
                        rule: '!has(self.estimatedInstanceWarmup) || self.?policyType.orValue(''SimpleScaling'')
                          in [''StepScaling'', ''TargetTrackingScaling'']'
                    maxItems: 50
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - policyName
                    x-kubernetes-list-type: map
                  scheduledActions:
                    description: ScheduledActions resize the group at set times.
                    items:
                      description: |-
                        A ScheduledAction resizes the group once, or on a schedule. Sizes that it
                        leaves out stay as they are.
                      properties:
                        desiredCapacity:
                          description: DesiredCapacity is the size to set.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        endTime:
                          description: EndTime is when the recurrence ends.
                          format: date-time
                          pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$
                          type: string
                        maxSize:
                          description: MaxSize is the maximum to set.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        minSize:
                          description: MinSize is the minimum to set.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        recurrence:
                          description: Recurrence is a cron expression of five fields.
                            Without it, the action runs once.
                          maxLength: 255
                          minLength: 1
                          pattern: ^\S+( \S+){4}$
                          type: string
                        scheduledActionName:
                          description: ScheduledActionName is the action's name, unique
                            in the group.
                          maxLength: 255
                          minLength: 1
                          type: string
                        startTime:
                          description: |-
                            StartTime is when the action runs, or its recurrence begins. An action without
                            recurrence counts as done once this has passed.
                          format: date-time
                          pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$
                          type: string
                        timeZone:
                          description: TimeZone of the recurrence, such as Europe/Berlin.
                            AWS's default is UTC.
                          maxLength: 255
                          minLength: 1
                          type: string
                      required:
                      - scheduledActionName
                      type: object
                      x-kubernetes-validations:
                      - message: set at least one of minSize, maxSize and desiredCapacity
                        rule: has(self.minSize) || has(self.maxSize) || has(self.desiredCapacity)
                      - message: set recurrence or startTime
                        rule: has(self.recurrence) || has(self.startTime)
                      - fieldPath: .minSize
                        message: minSize must not be greater than maxSize
                        rule: '!has(self.minSize) || !has(self.maxSize) || self.minSize
                          <= self.maxSize'
                    maxItems: 125
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - scheduledActionName
                    x-kubernetes-list-type: map
                  serviceLinkedRoleARN:
                    description: |-
                      ServiceLinkedRoleARN is the role that Auto Scaling acts as. AWS's default is
                      AWSServiceRoleForAutoScaling.
                    maxLength: 1600
                    minLength: 1
                    type: string
                  serviceLinkedRoleARNRef:
                    description: ServiceLinkedRoleARNRef names a ServiceLinkedRole
                      to take serviceLinkedRoleARN from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                          it, every installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      name:
                        description: Name of the referenced resource.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: Namespace of the referenced resource. Defaults
                          to this resource's own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this reference. Unless resolve is IfNotPresent, the
                          value follows the referenced resource.
                        nullable: true
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    required:
                    - name
                    type: object
                  serviceLinkedRoleARNSelector:
                    description: ServiceLinkedRoleARNSelector selects a ServiceLinkedRole
                      to take serviceLinkedRoleARN from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                          installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      matchControllerRef:
                        description: |-
                          MatchControllerRef selects only resources that have the same controller,
                          usually a composite resource, as this one.
                        type: boolean
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels are the Kubernetes labels (not AWS
                          tags) that a resource must have.
                        maxProperties: 64
                        type: object
                      namespace:
                        description: Namespace to search. Defaults to this resource's
                          own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this selector. Unless resolve is IfNotPresent, the
                          value follows the matching resources.
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  suspendedProcesses:
                    description: |-
                      SuspendedProcesses lists the processes to suspend. Those that others
                      suspended are left alone.
                    items:
                      enum:
                      - Launch
                      - Terminate
                      - AddToLoadBalancer
                      - AlarmNotification
                      - AZRebalance
                      - HealthCheck
                      - InstanceRefresh
                      - ReplaceUnhealthy
                      - ScheduledActions
                      type: string
                    maxItems: 9
                    nullable: true
                    type: array
                    x-kubernetes-list-type: set
                  tags:
                    description: |-
                      Tags of the group. Tags that others made are left alone. Running instances
                      are not retagged.
                    items:
                      description: A Tag is a key and a value on a group.
                      properties:
                        key:
                          description: Key of the tag.
                          maxLength: 128
                          minLength: 1
                          type: string
                          x-kubernetes-validations:
                          - message: 'tag keys that start with aws: are reserved by
                              AWS'
                            rule: '!self.lowerAscii().startsWith(''aws:'')'
                          - message: the owner tag is set by the provider
                            rule: self != 'autoscaling.aws.m.crossplane.io/owner'
                        propagateAtLaunch:
                          description: |-
                            PropagateAtLaunch copies the tag to instances launched from now on. Left
                            out, it is false for a new tag and kept for an existing one.
                          type: boolean
                        value:
                          description: Value of the tag.
                          maxLength: 256
                          type: string
                      required:
                      - key
                      type: object
                    maxItems: 50
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - key
                    x-kubernetes-list-type: map
                    x-kubernetes-validations:
                    - message: 'duplicate tag key: each key may appear only once'
                      rule: self.all(a, self.exists_one(b, a.key == b.key))
                  targetGroupARNRefs:
                    description: TargetGroupARNRefs names target groups to take targetGroupARNs
                      from.
                    items:
                      description: A Reference names a Kubernetes resource that holds
                        an AWS identifier.
                      properties:
                        apiGroup:
                          description: |-
                            APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                            it, every installed kind that this field can refer to is searched.
                          maxLength: 253
                          type: string
                        name:
                          description: Name of the referenced resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace of the referenced resource. Defaults
                            to this resource's own.
                          maxLength: 63
                          type: string
                        policy:
                          description: |-
                            Policy for resolving this reference. Unless resolve is IfNotPresent, the
                            value follows the referenced resource.
                          properties:
                            resolution:
                              description: |-
                                Resolution is Required by default: a failure is an error, and holds back what
                                needs the value. With Optional, the last value stays, or the field is left out.
                              enum:
                              - Required
                              - Optional
                              type: string
                            resolve:
                              description: |-
                                Resolve is Always by default, unlike in other providers: the value follows
                                its target. IfNotPresent pins the first result until the reference is edited.
                              enum:
                              - Always
                              - IfNotPresent
                              type: string
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 50
                    type: array
                  targetGroupARNSelector:
                    description: TargetGroupARNSelector selects target groups to take
                      targetGroupARNs from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                          installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      matchControllerRef:
                        description: |-
                          MatchControllerRef selects only resources that have the same controller,
                          usually a composite resource, as this one.
                        type: boolean
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels are the Kubernetes labels (not AWS
                          tags) that a resource must have.
                        maxProperties: 64
                        type: object
                      namespace:
                        description: Namespace to search. Defaults to this resource's
                          own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this selector. Unless resolve is IfNotPresent, the
                          value follows the matching resources.
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  targetGroupARNs:
                    description: |-
                      TargetGroupARNs lists the load balancer target groups that instances join.
                      Target groups that others attached are left alone.
                    items:
                      maxLength: 511
                      minLength: 1
                      type: string
                    maxItems: 50
                    type: array
                  terminationPolicies:
                    description: |-
                      TerminationPolicies choose, in order, which instance goes first on scale-in:
                      Default, AllocationStrategy, ClosestToNextInstanceHour, NewestInstance,
                      OldestInstance, OldestLaunchConfiguration, OldestLaunchTemplate, or a Lambda
                      function's ARN. AWS's default is Default.
                    items:
                      maxLength: 1600
                      minLength: 1
                      type: string
                    maxItems: 20
                    type: array
                  trafficSources:
                    description: |-
                      TrafficSources lists load balancers and target groups of any type. VPC
                      Lattice target groups can be attached only here.
                    items:
                      description: A TrafficSource is a load balancer or target group
                        that instances join.
                      properties:
                        identifier:
                          description: Identifier is a target group's ARN, or a Classic
                            Load Balancer's name.
                          maxLength: 511
                          minLength: 1
                          type: string
                        identifierRef:
                          description: IdentifierRef names a target group (an ELB
                            if type is elb) to take identifier from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                                it, every installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            name:
                              description: Name of the referenced resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: Namespace of the referenced resource. Defaults
                                to this resource's own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this reference. Unless resolve is IfNotPresent, the
                                value follows the referenced resource.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          required:
                          - name
                          type: object
                        identifierSelector:
                          description: IdentifierSelector selects a target group (an
                            ELB if type is elb) to take identifier from.
                          properties:
                            apiGroup:
                              description: |-
                                APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                                installed kind that this field can refer to is searched.
                              maxLength: 253
                              type: string
                            matchControllerRef:
                              description: |-
                                MatchControllerRef selects only resources that have the same controller,
                                usually a composite resource, as this one.
                              type: boolean
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: MatchLabels are the Kubernetes labels (not
                                AWS tags) that a resource must have.
                              maxProperties: 64
                              type: object
                            namespace:
                              description: Namespace to search. Defaults to this resource's
                                own.
                              maxLength: 63
                              type: string
                            policy:
                              description: |-
                                Policy for resolving this selector. Unless resolve is IfNotPresent, the
                                value follows the matching resources.
                              properties:
                                resolution:
                                  description: |-
                                    Resolution is Required by default: a failure is an error, and holds back what
                                    needs the value. With Optional, the last value stays, or the field is left out.
                                  enum:
                                  - Required
                                  - Optional
                                  type: string
                                resolve:
                                  description: |-
                                    Resolve is Always by default, unlike in other providers: the value follows
                                    its target. IfNotPresent pins the first result until the reference is edited.
                                  enum:
                                  - Always
                                  - IfNotPresent
                                  type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        type:
                          description: Type of the source. AWS works it out from the
                            identifier if it is left out.
                          enum:
                          - elb
                          - elbv2
                          - vpc-lattice
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: set exactly one of identifier, identifierRef and
                          identifierSelector
                        rule: '[has(self.identifier), has(self.identifierRef), has(self.identifierSelector)].filter(x,
                          x).size() == 1'
                    maxItems: 105
                    type: array
                  vpcZoneIdentifier:
                    description: |-
                      VPCZoneIdentifier lists the IDs of the subnets that instances are launched
                      in. AWS keeps them when the field is removed.
                    items:
                      maxLength: 64
                      pattern: ^[^,\s]+$
                      type: string
                    maxItems: 320
                    type: array
                  vpcZoneIdentifierRefs:
                    description: VPCZoneIdentifierRefs names Subnets to take vpcZoneIdentifier
                      from.
                    items:
                      description: A Reference names a Kubernetes resource that holds
                        an AWS identifier.
                      properties:
                        apiGroup:
                          description: |-
                            APIGroup of the referenced resource, such as ec2.aws.m.upbound.io. Without
                            it, every installed kind that this field can refer to is searched.
                          maxLength: 253
                          type: string
                        name:
                          description: Name of the referenced resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace of the referenced resource. Defaults
                            to this resource's own.
                          maxLength: 63
                          type: string
                        policy:
                          description: |-
                            Policy for resolving this reference. Unless resolve is IfNotPresent, the
                            value follows the referenced resource.
                          properties:
                            resolution:
                              description: |-
                                Resolution is Required by default: a failure is an error, and holds back what
                                needs the value. With Optional, the last value stays, or the field is left out.
                              enum:
                              - Required
                              - Optional
                              type: string
                            resolve:
                              description: |-
                                Resolve is Always by default, unlike in other providers: the value follows
                                its target. IfNotPresent pins the first result until the reference is edited.
                              enum:
                              - Always
                              - IfNotPresent
                              type: string
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 320
                    type: array
                  vpcZoneIdentifierSelector:
                    description: VPCZoneIdentifierSelector selects Subnets to take
                      vpcZoneIdentifier from.
                    properties:
                      apiGroup:
                        description: |-
                          APIGroup to search, such as ec2.aws.m.upbound.io. Without it, every
                          installed kind that this field can refer to is searched.
                        maxLength: 253
                        type: string
                      matchControllerRef:
                        description: |-
                          MatchControllerRef selects only resources that have the same controller,
                          usually a composite resource, as this one.
                        type: boolean
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels are the Kubernetes labels (not AWS
                          tags) that a resource must have.
                        maxProperties: 64
                        type: object
                      namespace:
                        description: Namespace to search. Defaults to this resource's
                          own.
                        maxLength: 63
                        type: string
                      policy:
                        description: |-
                          Policy for resolving this selector. Unless resolve is IfNotPresent, the
                          value follows the matching resources.
                        properties:
                          resolution:
                            description: |-
                              Resolution is Required by default: a failure is an error, and holds back what
                              needs the value. With Optional, the last value stays, or the field is left out.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Resolve is Always by default, unlike in other providers: the value follows
                              its target. IfNotPresent pins the first result until the reference is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  warmPool:
                    description: WarmPool keeps initialised instances beside the group,
                      for fast scale-out.
                    properties:
                      instanceReusePolicy:
                        description: InstanceReusePolicy says whether instances return
                          to the pool.
                        properties:
                          reuseOnScaleIn:
                            description: ReuseOnScaleIn returns instances to the pool
                              on scale-in. AWS's default is false.
                            type: boolean
                        type: object
                      maxGroupPreparedCapacity:
                        description: |-
                          MaxGroupPreparedCapacity is the most instances in the group and pool together.
                          AWS's default, -1, is the group's maxSize.
                        format: int32
                        maximum: 2147483647
                        minimum: -1
                        type: integer
                      minSize:
                        description: MinSize is the fewest instances in the pool.
                          AWS's default is 0.
                        format: int32
                        maximum: 2147483647
                        minimum: 0
                        type: integer
                      poolState:
                        description: PoolState is the state that pooled instances
                          wait in. AWS's default is Stopped.
                        enum:
                        - Stopped
                        - Running
                        - Hibernated
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
                x-kubernetes-validations:
                - fieldPath: .minSize
                  message: minSize must not be greater than maxSize
                  rule: '!has(self.minSize) || !has(self.maxSize) || self.minSize
                    <= self.maxSize'
                - message: 'a group has one launch source: set only one of launchTemplate,
                    mixedInstancesPolicy and launchConfigurationName'
                  rule: '[has(self.launchTemplate), has(self.mixedInstancesPolicy),
                    has(self.launchConfigurationName)].filter(x, x).size() <= 1'
                - message: set only one of vpcZoneIdentifier, vpcZoneIdentifierRefs
                    and vpcZoneIdentifierSelector
                  rule: '[(has(self.vpcZoneIdentifier) && size(self.vpcZoneIdentifier)
                    > 0), (has(self.vpcZoneIdentifierRefs) && size(self.vpcZoneIdentifierRefs)
                    > 0), has(self.vpcZoneIdentifierSelector)].filter(x, x).size()
                    <= 1'
                - message: 'set only one of vpcZoneIdentifier, availabilityZones and
                    availabilityZoneIDs: AWS takes the zones from the subnets'
                  rule: '[(has(self.vpcZoneIdentifier) && size(self.vpcZoneIdentifier)
                    > 0) || (has(self.vpcZoneIdentifierRefs) && size(self.vpcZoneIdentifierRefs)
                    > 0) || has(self.vpcZoneIdentifierSelector), (has(self.availabilityZones)
                    && size(self.availabilityZones) > 0), (has(self.availabilityZoneIDs)
                    && size(self.availabilityZoneIDs) > 0)].filter(x, x).size() <=
                    1'
                - message: set only one of placementGroup, placementGroupRef and placementGroupSelector
                  rule: '[has(self.placementGroup), has(self.placementGroupRef), has(self.placementGroupSelector)].filter(x,
                    x).size() <= 1'
                - message: set only one of serviceLinkedRoleARN, serviceLinkedRoleARNRef
                    and serviceLinkedRoleARNSelector
                  rule: '[has(self.serviceLinkedRoleARN), has(self.serviceLinkedRoleARNRef),
                    has(self.serviceLinkedRoleARNSelector)].filter(x, x).size() <=
                    1'
                - message: set only one of targetGroupARNs, targetGroupARNRefs and
                    targetGroupARNSelector
                  rule: '[(has(self.targetGroupARNs) && size(self.targetGroupARNs)
                    > 0), (has(self.targetGroupARNRefs) && size(self.targetGroupARNRefs)
                    > 0), has(self.targetGroupARNSelector)].filter(x, x).size() <=
                    1'
                - message: set only one of loadBalancerNames, loadBalancerNameRefs
                    and loadBalancerNameSelector
                  rule: '[(has(self.loadBalancerNames) && size(self.loadBalancerNames)
                    > 0), (has(self.loadBalancerNameRefs) && size(self.loadBalancerNameRefs)
                    > 0), has(self.loadBalancerNameSelector)].filter(x, x).size()
                    <= 1'
                - fieldPath: .tags
                  message: 'too many tags: AWS allows 50, and the provider''s owner
                    tag is one of them'
                  rule: '!has(self.tags) || size(self.tags) <= 49'
                - fieldPath: .clusterAutoscaler
                  message: 'too many tags: AWS allows 50, ownership and discovery
                    take 3, and each label, taint, resource and option takes one beside
                    those in tags'
                  rule: '!has(self.clusterAutoscaler) || (has(self.tags) ? size(self.tags)
                    : 0) + (has(self.clusterAutoscaler.labels) ? size(self.clusterAutoscaler.labels)
                    : 0) + (has(self.clusterAutoscaler.taints) ? size(self.clusterAutoscaler.taints)
                    : 0) + (has(self.clusterAutoscaler.resources) ? size(self.clusterAutoscaler.resources)
                    : 0) + (has(self.clusterAutoscaler.options) ? [has(self.clusterAutoscaler.options.scaleDownUtilizationThreshold),
                    has(self.clusterAutoscaler.options.scaleDownGPUUtilizationThreshold),
                    has(self.clusterAutoscaler.options.scaleDownUnneededTime), has(self.clusterAutoscaler.options.scaleDownUnreadyTime),
                    has(self.clusterAutoscaler.options.ignoreDaemonSetsUtilization)].filter(x,
                    x).size() : 0) <= 47'
              managementPolicies:
                default:
                - '*'
                description: |-
                  THIS IS A BETA FIELD. It is on by default but can be opted out
                  through a Crossplane feature flag.
                  ManagementPolicies specify the array of actions Crossplane is allowed to
                  take on the managed and external resources.
                  See the design doc for more information: https://github.com/crossplane/crossplane/blob/499895a25d1a1a0ba1604944ef98ac7a1a71f197/design/design-doc-observe-only-resources.md?plain=1#L223
                  and this one: https://github.com/crossplane/crossplane/blob/444267e84783136daa93568b364a5f01228cacbe/design/one-pager-ignore-changes.md
                items:
                  description: |-
                    A ManagementAction represents an action that the Crossplane controllers
                    can take on an external resource.
                  enum:
                  - Observe
                  - Create
                  - Update
                  - Delete
                  - LateInitialize
                  - '*'
                  type: string
                type: array
              providerConfigRef:
                default:
                  kind: ClusterProviderConfig
                  name: default
                description: |-
                  ProviderConfigReference specifies how the provider that will be used to
                  create, observe, update, and delete this managed resource should be
                  configured.
                properties:
                  kind:
                    description: Kind of the referenced object.
                    type: string
                  name:
                    description: Name of the referenced object.
                    type: string
                required:
                - kind
                - name
                type: object
              writeConnectionSecretToRef:
                description: |-
                  WriteConnectionSecretToReference specifies the namespace and name of a
                  Secret to which any connection details for this managed resource should
                  be written. Connection details frequently include the endpoint, username,
                  and password required to connect to the managed resource.
                properties:
                  name:
                    description: Name of the secret.
                    type: string
                required:
                - name
                type: object
            required:
            - forProvider
            type: object
            x-kubernetes-validations:
            - fieldPath: .forProvider.minSize
              message: minSize is required, in forProvider or initProvider
              rule: '!self.managementPolicies.exists(p, p == ''*'' || p == ''Create'')
                || has(self.forProvider.minSize) || self.?initProvider.?minSize.hasValue()'
            - fieldPath: .forProvider.maxSize
              message: maxSize is required, in forProvider or initProvider
              rule: '!self.managementPolicies.exists(p, p == ''*'' || p == ''Create'')
                || has(self.forProvider.maxSize) || self.?initProvider.?maxSize.hasValue()'
            - fieldPath: .forProvider
              message: 'a launch source is required: set one of launchTemplate, mixedInstancesPolicy
                and launchConfigurationName'
              rule: '!self.managementPolicies.exists(p, p == ''*'' || p == ''Create'')
                || has(self.forProvider.launchTemplate) || has(self.forProvider.mixedInstancesPolicy)
                || has(self.forProvider.launchConfigurationName) || (has(self.initProvider)
                && (has(self.initProvider.launchTemplate) || has(self.initProvider.mixedInstancesPolicy)
                || has(self.initProvider.launchConfigurationName)))'
            - fieldPath: .forProvider.launchTemplate
              message: 'say which template: set one of launchTemplateID, launchTemplateName,
                launchTemplateIDRef and launchTemplateIDSelector'
              rule: '!self.managementPolicies.exists(p, p == ''*'' || p == ''Create'')
                || !(has(self.forProvider.launchTemplate) || self.?initProvider.?launchTemplate.hasValue())
                || [self.forProvider.?launchTemplate.?launchTemplateID.hasValue(),
                self.forProvider.?launchTemplate.?launchTemplateName.hasValue(), self.forProvider.?launchTemplate.?launchTemplateIDRef.hasValue(),
                self.forProvider.?launchTemplate.?launchTemplateIDSelector.hasValue(),
                self.?initProvider.?launchTemplate.?launchTemplateID.hasValue(), self.?initProvider.?launchTemplate.?launchTemplateName.hasValue(),
                self.?initProvider.?launchTemplate.?launchTemplateIDRef.hasValue(),
                self.?initProvider.?launchTemplate.?launchTemplateIDSelector.hasValue()].exists(x,
                x)'
            - fieldPath: .forProvider.mixedInstancesPolicy
              message: a mixed instances policy needs launchTemplate.launchTemplateSpecification
              rule: '!self.managementPolicies.exists(p, p == ''*'' || p == ''Create'')
                || !has(self.forProvider.mixedInstancesPolicy) || self.forProvider.mixedInstancesPolicy.?launchTemplate.?launchTemplateSpecification.hasValue()
                || self.?initProvider.?mixedInstancesPolicy.?launchTemplate.?launchTemplateSpecification.hasValue()'
            - fieldPath: .forProvider.clusterAutoscaler
              message: 'clusterAutoscaler cannot be combined with scalingPolicies:
                both would set the group''s size'
              rule: '!(has(self.forProvider.clusterAutoscaler) || self.?initProvider.?clusterAutoscaler.hasValue())
                || !((has(self.forProvider.scalingPolicies) && size(self.forProvider.scalingPolicies)
                > 0) || (self.?initProvider.?scalingPolicies.hasValue() && size(self.initProvider.scalingPolicies)
                > 0))'
            - fieldPath: .initProvider.clusterAutoscaler
              message: 'clusterAutoscaler needs scalingMode: External, so that the
                provider never undoes the autoscaler''s work'
              rule: '!self.?initProvider.?clusterAutoscaler.hasValue() || self.forProvider.scalingMode
                == ''External'''
            - fieldPath: .forProvider.desiredCapacity
              message: 'a scaling policy would fight the enforced desiredCapacity:
                move desiredCapacity to initProvider'
              rule: '!has(self.forProvider.desiredCapacity) || self.forProvider.scalingMode
                == ''External'' || !((has(self.forProvider.scalingPolicies) && self.forProvider.scalingPolicies.exists(p,
                p.?enabled.orValue(true) && (!has(p.predictiveScalingConfiguration)
                || p.predictiveScalingConfiguration.?mode.orValue(''unset'') == ''ForecastAndScale'')))
                || (self.?initProvider.?scalingPolicies.hasValue() && self.initProvider.scalingPolicies.exists(p,
                p.?enabled.orValue(true) && (!has(p.predictiveScalingConfiguration)
                || p.predictiveScalingConfiguration.?mode.orValue(''unset'') == ''ForecastAndScale''))))'
            - fieldPath: .forProvider.maxSize
              message: 'a policy with IncreaseMaxCapacity would fight the enforced
                maxSize: move maxSize to initProvider'
              rule: '!has(self.forProvider.maxSize) || !((has(self.forProvider.scalingPolicies)
                && self.forProvider.scalingPolicies.exists(p, p.?predictiveScalingConfiguration.?maxCapacityBreachBehavior.orValue(''unset'')
                == ''IncreaseMaxCapacity'')) || (self.?initProvider.?scalingPolicies.hasValue()
                && self.initProvider.scalingPolicies.exists(p, p.?predictiveScalingConfiguration.?maxCapacityBreachBehavior.orValue(''unset'')
                == ''IncreaseMaxCapacity'')))'
            - fieldPath: .forProvider.desiredCapacity
              message: 'a scheduled action would fight the enforced desiredCapacity:
                move desiredCapacity to initProvider'
              rule: '!has(self.forProvider.desiredCapacity) || self.forProvider.scalingMode
                == ''External'' || [self.forProvider.desiredCapacity].all(d, (!has(self.forProvider.scheduledActions)
                || self.forProvider.scheduledActions.all(a, a.?desiredCapacity.orValue(d)
                == d && a.?minSize.orValue(d) <= d && a.?maxSize.orValue(d) >= d))
                && (!self.?initProvider.?scheduledActions.hasValue() || self.initProvider.scheduledActions.all(a,
                a.?desiredCapacity.orValue(d) == d && a.?minSize.orValue(d) <= d &&
                a.?maxSize.orValue(d) >= d)))'
            - fieldPath: .forProvider.minSize
              message: 'a scheduled action would fight the enforced minSize: move
                minSize to initProvider'
              rule: '!has(self.forProvider.minSize) || ((!has(self.forProvider.scheduledActions)
                || self.forProvider.scheduledActions.all(a, !has(a.minSize) || a.minSize
                == self.forProvider.minSize)) && (!self.?initProvider.?scheduledActions.hasValue()
                || self.initProvider.scheduledActions.all(a, !has(a.minSize) || a.minSize
                == self.forProvider.minSize)))'
            - fieldPath: .forProvider.maxSize
              message: 'a scheduled action would fight the enforced maxSize: move
                maxSize to initProvider'
              rule: '!has(self.forProvider.maxSize) || ((!has(self.forProvider.scheduledActions)
                || self.forProvider.scheduledActions.all(a, !has(a.maxSize) || a.maxSize
                == self.forProvider.maxSize)) && (!self.?initProvider.?scheduledActions.hasValue()
                || self.initProvider.scheduledActions.all(a, !has(a.maxSize) || a.maxSize
                == self.forProvider.maxSize)))'
            - fieldPath: .forProvider.nodes.source
              message: 'InCluster acts with the provider''s own identity, so it needs
                a ClusterProviderConfig: use Secret or EKS'
              rule: '!has(self.forProvider.nodes) || self.forProvider.nodes.source
                != ''InCluster'' || !has(self.providerConfigRef) || self.providerConfigRef.kind
                == ''ClusterProviderConfig'''
          status:
            default:
              observedGeneration: -1
            description: Status is the observed state of the group.
            properties:
              accountID:
                description: AccountID is the AWS account that the resource is in.
                  Nothing is written to another.
                type: string
              atProvider:
                description: AtProvider is the group as AWS last described it.
                properties:
                  arn:
                    description: ARN is the group's ARN.
                    type: string
                  autoScalingGroupName:
                    description: AutoScalingGroupName is the group's name in AWS.
                    type: string
                  availabilityZoneDistribution:
                    description: AvailabilityZoneDistribution spreads capacity. It
                      has the shape of the spec's field.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  availabilityZoneIDs:
                    description: AvailabilityZoneIDs lists the IDs of the group's
                      zones.
                    items:
                      type: string
                    type: array
                  availabilityZoneImpairmentPolicy:
                    description: AvailabilityZoneImpairmentPolicy covers zonal shifts.
                      It has the shape of the spec's field.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  availabilityZones:
                    description: AvailabilityZones lists the group's zones.
                    items:
                      type: string
                    type: array
                  capacityRebalance:
                    description: CapacityRebalance says whether Spot instances at
                      risk are replaced.
                    type: boolean
                  capacityReservationSpecification:
                    description: CapacityReservationSpecification covers reservations.
                      It has the shape of the spec's field.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  context:
                    description: Context is reserved by AWS.
                    type: string
                  createdTime:
                    description: CreatedTime is when the group was created.
                    format: date-time
                    type: string
                  defaultCooldown:
                    description: DefaultCooldown is the pause, in seconds, between
                      simple scaling activities.
                    format: int32
                    type: integer
                  defaultInstanceWarmup:
                    description: DefaultInstanceWarmup is how many seconds a new instance
                      warms up.
                    format: int32
                    type: integer
                  deletionProtection:
                    description: DeletionProtection says which deletions AWS refuses.
                    type: string
                  desiredCapacity:
                    description: DesiredCapacity is the live size of the group, whoever
                      set it.
                    format: int32
                    type: integer
                  desiredCapacityType:
                    description: DesiredCapacityType is the unit of the sizes.
                    type: string
                  enabledMetrics:
                    description: EnabledMetrics lists all enabled group metrics.
                    items:
                      type: string
                    type: array
                  healthCheckGracePeriod:
                    description: HealthCheckGracePeriod is how many seconds a new
                      instance may be unhealthy.
                    format: int32
                    type: integer
                  healthCheckType:
                    description: HealthCheckType lists the health checks in use.
                    type: string
                  healthyCapacity:
                    description: HealthyCapacity is the capacity of healthy, in-service
                      instances. Weights count.
                    format: int32
                    type: integer
                  instanceLifecyclePolicy:
                    description: InstanceLifecyclePolicy says when instances are kept.
                      It has the shape of the spec's field.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  instanceMaintenancePolicy:
                    description: InstanceMaintenancePolicy bounds replacements. It
                      has the shape of the spec's field.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  instanceRefresh:
                    description: InstanceRefresh is the last refresh that the provider
                      started.
                    properties:
                      cause:
                        description: Cause says why it was started.
                        type: string
                      endTime:
                        description: EndTime is when the refresh ended.
                        format: date-time
                        type: string
                      from:
                        description: From names the versions that the refresh replaces.
                        type: string
                      instanceRefreshID:
                        description: InstanceRefreshID is the refresh's ID.
                        type: string
                      instancesToUpdate:
                        description: InstancesToUpdate counts the instances still
                          to be replaced.
                        format: int32
                        type: integer
                      percentageComplete:
                        description: PercentageComplete is how far the refresh has
                          come.
                        format: int32
                        type: integer
                      result:
                        description: Result is Succeeded, Failed, Aborted or Superseded.
                          It is absent until the refresh has ended.
                        type: string
                      startTime:
                        description: StartTime is when the refresh began.
                        format: date-time
                        type: string
                      status:
                        description: Status is AWS's status, such as InProgress, Successful
                          or RollbackSuccessful.
                        type: string
                      statusReason:
                        description: StatusReason is AWS's explanation of the status.
                        type: string
                      to:
                        description: To names the versions that it rolls out.
                        type: string
                    required:
                    - instanceRefreshID
                    - instancesToUpdate
                    - percentageComplete
                    - status
                    type: object
                  instances:
                    description: Instances counts the group's instances by state.
                    properties:
                      inService:
                        description: InService counts instances in service, healthy
                          or not.
                        format: int32
                        type: integer
                      outdated:
                        description: |-
                          Outdated counts live instances that do not run the declared launch source.
                          Versions with equal data are the same. It is absent under $Latest or $Default,
                          unless a LaunchTemplate resource says which version that is.
                        format: int32
                        type: integer
                      pending:
                        description: Pending counts instances that are launching.
                        format: int32
                        type: integer
                      protected:
                        description: Protected counts instances that are protected
                          from scale-in.
                        format: int32
                        type: integer
                      retained:
                        description: Retained counts instances that the lifecycle
                          policy kept.
                        format: int32
                        type: integer
                      standby:
                        description: Standby counts instances in standby.
                        format: int32
                        type: integer
                      terminating:
                        description: Terminating counts instances that are terminating.
                        format: int32
                        type: integer
                      terminatingWait:
                        description: TerminatingWait counts terminating instances
                          that a lifecycle hook holds.
                        format: int32
                        type: integer
                      total:
                        description: Total counts all instances outside the warm pool.
                        format: int32
                        type: integer
                      unhealthy:
                        description: Unhealthy counts instances that fail their health
                          checks.
                        format: int32
                        type: integer
                    required:
                    - inService
                    - pending
                    - protected
                    - retained
                    - standby
                    - terminating
                    - terminatingWait
                    - total
                    - unhealthy
                    type: object
                  lastLaunchFailure:
                    description: |-
                      LastLaunchFailure is AWS's reason for the last failed launch, while the group
                      is short of instances.
                    type: string
                  launchConfigurationName:
                    description: LaunchConfigurationName is the launch configuration
                      in use.
                    type: string
                  launchTemplate:
                    description: LaunchTemplate is the template in use. It has the
                      shape of the spec's field.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  launchTemplateVersion:
                    description: |-
                      LaunchTemplateVersion is the version of the main template, in launchTemplate or
                      in the mixed instances policy.
                    type: string
                  loadBalancerNames:
                    description: LoadBalancerNames lists all attached Classic Load
                      Balancers.
                    items:
                      type: string
                    type: array
                  maxInstanceLifetime:
                    description: MaxInstanceLifetime is the age, in seconds, at which
                      instances are replaced.
                    format: int32
                    type: integer
                  maxSize:
                    description: MaxSize is the largest size of the group.
                    format: int32
                    type: integer
                  minSize:
                    description: MinSize is the smallest size of the group.
                    format: int32
                    type: integer
                  mixedInstancesPolicy:
                    description: MixedInstancesPolicy is the policy in use. It has
                      the shape of the spec's field.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  newInstancesProtectedFromScaleIn:
                    description: NewInstancesProtectedFromScaleIn says whether new
                      instances are protected.
                    type: boolean
                  placementGroup:
                    description: PlacementGroup is the placement group in use.
                    type: string
                  rollout:
                    description: Rollout is what the RolledOut condition rests on.
                    properties:
                      nextWindow:
                        description: |-
                          NextWindow is set while the rollout waits only for a window, its own or a lower
                          wave's. It is the earliest time at which the rollout can go on.
                        format: date-time
                        type: string
                      record:
                        description: |-
                          Record is a copy of the rollout's part of the applied record. It outlives
                          kubectl replace, which removes that annotation. Its format is private.
                        type: string
                      stoppedBelow:
                        description: StoppedBelow is true while the rollout waits
                          because a lower wave's failed or was aborted.
                        type: boolean
                      templates:
                        description: Templates lists the declared template versions
                          that the condition is about, as ID:version.
                        items:
                          type: string
                        type: array
                    type: object
                  scalingPolicies:
                    description: ScalingPolicies gives the ARNs of the declared scaling
                      policies.
                    items:
                      description: An ObservedScalingPolicy gives the ARN that a CloudWatch
                        alarm needs.
                      properties:
                        policyARN:
                          description: PolicyARN is the policy's ARN.
                          type: string
                        policyName:
                          description: PolicyName is the policy's name.
                          type: string
                      required:
                      - policyARN
                      - policyName
                      type: object
                    type: array
                  serviceLinkedRoleARN:
                    description: ServiceLinkedRoleARN is the role that Auto Scaling
                      acts as.
                    type: string
                  status:
                    description: Status is set only while AWS deletes the group.
                    type: string
                  suspendedProcesses:
                    description: SuspendedProcesses lists all suspended processes.
                    items:
                      type: string
                    type: array
                  tags:
                    description: Tags lists all of the group's tags, whoever made
                      them.
                    items:
                      description: An ObservedTag is a tag as AWS holds it.
                      properties:
                        key:
                          description: Key of the tag.
                          type: string
                        propagateAtLaunch:
                          description: PropagateAtLaunch says whether new instances
                            get the tag.
                          type: boolean
                        value:
                          description: Value of the tag.
                          type: string
                      required:
                      - key
                      - propagateAtLaunch
                      - value
                      type: object
                    type: array
                  targetGroupARNs:
                    description: TargetGroupARNs lists all attached target groups.
                    items:
                      type: string
                    type: array
                  terminationPolicies:
                    description: TerminationPolicies choose which instance goes first.
                    items:
                      type: string
                    type: array
                  trafficSources:
                    description: TrafficSources lists the identifiers of all attached
                      traffic sources.
                    items:
                      type: string
                    type: array
                  vpcZoneIdentifier:
                    description: VPCZoneIdentifier lists the group's subnets.
                    items:
                      type: string
                    type: array
                  warmPool:
                    description: WarmPool is the warm pool's configuration. It has
                      the shape of the spec's field.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  warmPoolSize:
                    description: WarmPoolSize is the number of instances in the warm
                      pool.
                    format: int32
                    type: integer
                  warmPoolStatus:
                    description: WarmPoolStatus is PendingDelete while AWS deletes
                      the warm pool.
                    type: string
                type: object
              conditions:
                description: Conditions of the resource.
                items:
                  description: A Condition that may apply to a resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        LastTransitionTime is the last time this condition transitioned from one
                        status to another.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        A Message containing details about this condition's last transition from
                        one status to another, if any.
                      type: string
                    observedGeneration:
                      description: |-
                        ObservedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: A Reason for this condition's last transition from
                        one status to another.
                      type: string
                    status:
                      description: Status of this condition; is it currently True,
                        False, or Unknown?
                      type: string
                    type:
                      description: |-
                        Type of this condition. At most one of each condition type may apply to
                        a resource at any point in time.
                      type: string
                  required:
                  - lastTransitionTime
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              creating:
                description: Creating is true while calls that belong to creation
                  are still to be made.
                type: boolean
              drift:
                description: |-
                  Drift lists what differs between the spec and AWS, also when the management
                  policies forbid repairing it. It holds 50 entries at most.
                items:
                  description: A Drift is one difference between the spec and AWS.
                  properties:
                    desired:
                      description: Desired is the value that AWS should hold.
                      type: string
                    observed:
                      description: Observed is the value that AWS holds.
                      type: string
                    path:
                      description: |-
                        Path of the field in the resource's YAML. An entry of a keyed list has its
                        key in brackets.
                      type: string
                  required:
                  - desired
                  - observed
                  - path
                  type: object
                type: array
              lastHandledReconcileAt:
                description: |-
                  LastHandledReconcileAt holds the value of the most recent
                  reconcile-requested-at annotation token that the controller has
                  processed. Users can compare this to the annotation to determine
                  whether a reconcile request has been handled.
                type: string
              nodes:
                description: Nodes is the state of the group's Kubernetes nodes, if
                  the spec has nodes.
                properties:
                  baseline:
                    description: Baseline says how the workloads stood before the
                      running replacement moved their pods.
                    properties:
                      replacement:
                        description: Replacement names the replacement that the baseline
                          is for.
                        type: string
                      workloads:
                        description: Workloads lists up to 300 of those with pods
                          on the group's nodes.
                        items:
                          description: A BaselineWorkload is one revision of the owner
                            of some pods.
                          properties:
                            failing:
                              description: Failing counts those that were not.
                              format: int32
                              type: integer
                            hash:
                              description: Hash is the revision in the pods' labels,
                                if they have one.
                              type: string
                            kind:
                              description: Kind is the owner's, such as ReplicaSet.
                              type: string
                            name:
                              description: Name is the owner's.
                              type: string
                            namespace:
                              description: Namespace is the owner's.
                              type: string
                            ready:
                              description: Ready counts its pods that were Ready,
                                on any node.
                              format: int32
                              type: integer
                          required:
                          - kind
                          - name
                          - namespace
                          type: object
                        type: array
                    required:
                    - replacement
                    type: object
                  cluster:
                    description: Cluster repeats the spec, so that the nodes can be
                      cleaned up once nodes is removed there.
                    properties:
                      eksClusterName:
                        description: EKSClusterName names the cluster for the source
                          EKS, in the group's region.
                        maxLength: 100
                        pattern: ^[0-9A-Za-z][A-Za-z0-9_-]*$
                        type: string
                      kubeconfigSecretRef:
                        description: |-
                          KubeconfigSecretRef names the kubeconfig for the source Secret. That must
                          use HTTPS, and hold its token or certificate inline.
                        properties:
                          key:
                            description: Key that holds the kubeconfig.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: Name of the Secret.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - key
                        - name
                        type: object
                      source:
                        description: |-
                          Source is InCluster for the provider's own cluster, which needs a
                          ClusterProviderConfig; EKS to sign in with the group's AWS credentials; or
                          Secret for a kubeconfig.
                        enum:
                        - InCluster
                        - EKS
                        - Secret
                        type: string
                    required:
                    - source
                    type: object
                  confirmedCluster:
                    description: |-
                      ConfirmedCluster is a digest of the address of the cluster that has shown a
                      node of this group. Only that cluster is believed when it shows none.
                    type: string
                  drainTimeout:
                    description: DrainTimeout repeats the spec, for the drains that
                      go on once nodes is removed there.
                    type: string
                  draining:
                    description: Draining counts the nodes that are being drained.
                    format: int32
                    type: integer
                  drains:
                    description: Drains lists the 20 oldest drains.
                    items:
                      description: A NodeDrain is one node that is being drained.
                      properties:
                        blockedBy:
                          description: BlockedBy says what is in the way, such as
                            a pod and its disruption budget.
                          type: string
                        cause:
                          description: Cause says why the node is to go.
                          type: string
                        deadline:
                          description: Deadline is when no pod may remain. A drain
                            has one only if another party has set that.
                          format: date-time
                          type: string
                        instanceID:
                          description: InstanceID is the instance's ID in EC2.
                          type: string
                        node:
                          description: Node is the node's name, if the cluster has
                            shown it.
                          type: string
                        pods:
                          description: Pods counts the pods that have yet to leave.
                          format: int32
                          type: integer
                        startTime:
                          description: StartTime is when the drain began.
                          format: date-time
                          type: string
                        waitingFor:
                          description: WaitingFor says what else the drain waits for,
                            such as pods that are shutting down.
                          type: string
                      required:
                      - instanceID
                      - startTime
                      type: object
                    type: array
                  hadSpotShare:
                    description: HadSpotShare is true while instances may run that
                      were launched when the group had a share of Spot.
                    type: boolean
                  joining:
                    description: Joining counts the new instances that are not usable
                      nodes yet.
                    format: int32
                    type: integer
                  joins:
                    description: Joins lists the 20 instances that have been joining
                      longest.
                    items:
                      description: A NodeJoin is one new instance that is not a usable
                        node yet.
                      properties:
                        deadline:
                          description: Deadline is when the wait ends.
                          format: date-time
                          type: string
                        instanceID:
                          description: InstanceID is the instance's ID in EC2.
                          type: string
                        launchedBy:
                          description: LaunchedBy is Rollout or Rollback if the instance
                            was launched during one of the provider's.
                          type: string
                        startTime:
                          description: StartTime is when the wait began.
                          format: date-time
                          type: string
                        waitingFor:
                          description: WaitingFor says what the node lacks.
                          type: string
                      required:
                      - deadline
                      - instanceID
                      - startTime
                      type: object
                    type: array
                  marked:
                    description: Marked counts the nodes that have a taint, label
                      or annotation of the provider's.
                    format: int32
                    type: integer
                  ready:
                    description: Ready counts the instances that are Ready nodes,
                      and are not being drained.
                    format: int32
                    type: integer
                  repairs:
                    description: Repairs counts the repairs since the group was last
                      healthy for an hour.
                    properties:
                      attempts:
                        description: Attempts counts the first repair, and each repair
                          of an instance that came after it.
                        format: int32
                        type: integer
                      firstTime:
                        description: FirstTime is when the first repair began.
                        format: date-time
                        type: string
                      instances:
                        description: Instances lists those whose repair has begun,
                          until they are gone.
                        items:
                          type: string
                        type: array
                      lastTime:
                        description: LastTime is when the last repair began.
                        format: date-time
                        type: string
                      source:
                        description: Source is a digest of the group's launch source.
                          Another source starts a new series.
                        type: string
                    required:
                    - attempts
                    - firstTime
                    - lastTime
                    - source
                    type: object
                  summary:
                    description: Summary is Ready against the instances that are not
                      leaving, as in 3/4.
                    type: string
                required:
                - cluster
                - draining
                - joining
                - ready
                type: object
              observedGeneration:
                description: |-
                  ObservedGeneration is the latest metadata.generation
                  which resulted in either a ready state, or stalled due to error
                  it can not recover from without human intervention.
                format: int64
                type: integer
              references:
                description: References lists the values that references and selectors
                  led to.
                items:
                  description: A ResolvedReference is one identifier that a reference
                    or selector led to.
                  properties:
                    apiGroup:
                      description: APIGroup of the resource that the value was read
                        from.
                      type: string
                    fingerprint:
                      description: |-
                        Fingerprint of the reference or selector that led here. A pinned value or a
                        selector's choice is dropped when it no longer matches.
                      type: string
                    kind:
                      description: Kind of the resource that the value was read from.
                      type: string
                    name:
                      description: Name of that resource.
                      type: string
                    namespace:
                      description: Namespace of that resource. Empty if it is cluster-scoped.
                      type: string
                    path:
                      description: Path of the field that takes the value.
                      type: string
                    value:
                      description: Value is the AWS identifier.
                      type: string
                    version:
                      description: Version is a launch template's latest version number.
                      type: string
                  required:
                  - apiGroup
                  - kind
                  - name
                  - path
                  - value
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      scale:
        specReplicasPath: .spec.forProvider.desiredCapacity
        statusReplicasPath: .status.atProvider.desiredCapacity
      status: {}
