---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: launchtemplates.autoscaling.aws.m.crossplane.io
spec:
  group: autoscaling.aws.m.crossplane.io
  names:
    categories:
    - crossplane
    - managed
    - aws
    kind: LaunchTemplate
    listKind: LaunchTemplateList
    plural: launchtemplates
    singular: launchtemplate
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: SYNCED
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .status.atProvider.id
      name: ID
      type: string
    - jsonPath: .status.atProvider.latestVersion
      name: LATEST
      type: integer
    - jsonPath: .status.atProvider.defaultVersion
      name: DEFAULT
      type: integer
    - jsonPath: .status.conditions[?(@.type=='RolledOut')].reason
      name: ROLLOUT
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
          A LaunchTemplate is an EC2 launch template. Each edit makes one new version,
          which the groups that refer to it follow.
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
            description: Spec is the desired state of the template.
            properties:
              forProvider:
                description: |-
                  ForProvider holds the settings that are sent on create and enforced
                  afterwards. A setting that is removed is left out of the next version. One
                  that was never here is left alone.
                properties:
                  defaultVersion:
                    description: |-
                      DefaultVersion is the version that $Default stands for: a number, or $Latest
                      to move it with each new version. Left out, it stays where it is, which is 1
                      for a new template.
                    maxLength: 18
                    type: string
                    x-kubernetes-validations:
                    - message: defaultVersion must be a version number or $Latest
                      rule: self == '$Latest' || self.matches('^[1-9][0-9]*$')
                  imageFrom:
                    description: |-
                      ImageFrom follows an image, in place of launchTemplateData.imageID. Each image
                      that is taken makes an ordinary version. If it is removed, the image stays.
                    properties:
                      exclude:
                        description: |-
                          Exclude lists images that are never taken. Adding the one in use goes back to
                          the newest other that qualifies.
                        items:
                          maxLength: 21
                          pattern: ^ami-[0-9a-z]+$
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                      minAge:
                        default: 72h
                        description: |-
                          MinAge is how old an image must be, by its creation date, before it is taken.
                          It lies between 0s and 8760h.
                        maxLength: 20
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration between 0s and 8760h, such as
                            72h
                          rule: (self == '0' || self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$'))
                            && duration(self) <= duration('8760h')
                      ssmParameter:
                        description: SSMParameter is the name or the ARN of a parameter
                          whose value is an AMI's ID.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: 'must be a parameter''s name or ARN, with no resolve:ssm:
                            before it'
                          rule: self.matches('^(arn:aws[a-z-]*:ssm:[a-z0-9-]+:[0-9]*:parameter)?[a-zA-Z0-9_./-]+(:[a-zA-Z0-9_.-]+)?$')
                    required:
                    - ssmParameter
                    type: object
                  launchTemplateData:
                    description: |-
                      LaunchTemplateData is what instances are launched with. Each change to it
                      makes one new version, which also carries the undeclared settings that the
                      template had when it was created or taken over.
                    nullable: true
                    properties:
                      blockDeviceMappings:
                        description: |-
                          BlockDeviceMappings add to or change the image's disks. Devices that others added are
                          kept.
                        items:
                          description: A BlockDeviceMapping is one disk.
                          properties:
                            deviceName:
                              description: DeviceName is a name such as /dev/xvda.
                              maxLength: 255
                              minLength: 1
                              type: string
                            ebs:
                              description: EBS makes the device an EBS volume.
                              nullable: true
                              properties:
                                deleteOnTermination:
                                  description: DeleteOnTermination deletes the volume
                                    with its instance.
                                  type: boolean
                                encrypted:
                                  description: Encrypted encrypts the volume.
                                  type: boolean
                                iops:
                                  description: IOPS is the number of I/O operations
                                    a second, for gp3, io1 and io2.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                kmsKeyID:
                                  description: |-
                                    KMSKeyID is the ID, alias or ARN of the key, which the group's service-linked role must
                                    be allowed to use.
                                  maxLength: 2048
                                  minLength: 1
                                  type: string
                                kmsKeyIDRef:
                                  description: KMSKeyIDRef names a KMS Key to take
                                    kmsKeyID from.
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
                                kmsKeyIDSelector:
                                  description: KMSKeyIDSelector selects a KMS Key
                                    to take kmsKeyID from.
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
                                        labels (not AWS tags) that a resource must
                                        have.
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
                                snapshotID:
                                  description: SnapshotID is the snapshot that the
                                    volume is made from.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                throughput:
                                  description: Throughput is in MiB/s, for gp3.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                volumeInitializationRate:
                                  description: VolumeInitializationRate is how fast
                                    the snapshot is copied in, in MiB/s.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                volumeSize:
                                  description: VolumeSize is the size in GiB.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                volumeType:
                                  description: VolumeType is a type such as gp3 or
                                    io2.
                                  maxLength: 64
                                  minLength: 1
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: set only one of kmsKeyID, kmsKeyIDRef and
                                  kmsKeyIDSelector
                                rule: '[has(self.kmsKeyID), has(self.kmsKeyIDRef),
                                  has(self.kmsKeyIDSelector)].filter(x, x).size()
                                  <= 1'
                              - fieldPath: .kmsKeyID
                                message: 'kmsKeyID cannot be combined with encrypted:
                                  false'
                                rule: '!(has(self.kmsKeyID) || has(self.kmsKeyIDRef)
                                  || has(self.kmsKeyIDSelector)) || self.?encrypted.orValue(true)'
                            noDevice:
                              description: NoDevice leaves out a device of the image,
                                when it is the empty string.
                              maxLength: 255
                              type: string
                            virtualName:
                              description: VirtualName makes the device an instance
                                store volume, such as ephemeral0.
                              maxLength: 255
                              minLength: 1
                              type: string
                          required:
                          - deviceName
                          type: object
                          x-kubernetes-validations:
                          - message: set only one of ebs, virtualName and noDevice
                            rule: '[has(self.ebs), has(self.virtualName), has(self.noDevice)].filter(x,
                              x).size() <= 1'
                        maxItems: 256
                        nullable: true
                        type: array
                        x-kubernetes-list-map-keys:
                        - deviceName
                        x-kubernetes-list-type: map
                      capacityReservationSpecification:
                        description: CapacityReservationSpecification says how Capacity
                          Reservations are used.
                        nullable: true
                        properties:
                          capacityReservationPreference:
                            description: |-
                              CapacityReservationPreference says whether instances must, may or must not use a
                              reservation.
                            enum:
                            - capacity-reservations-only
                            - open
                            - none
                            type: string
                          capacityReservationTarget:
                            description: CapacityReservationTarget names the reservation
                              to use.
                            nullable: true
                            properties:
                              capacityReservationID:
                                description: CapacityReservationID is one reservation.
                                maxLength: 255
                                minLength: 1
                                type: string
                              capacityReservationResourceGroupARN:
                                description: CapacityReservationResourceGroupARN is
                                  a resource group of reservations.
                                maxLength: 2048
                                minLength: 1
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of capacityReservationID and
                                capacityReservationResourceGroupARN
                              rule: has(self.capacityReservationID) != has(self.capacityReservationResourceGroupARN)
                        type: object
                        x-kubernetes-validations:
                        - message: capacityReservationTarget cannot be combined with
                            the preference open or none
                          rule: '!has(self.capacityReservationTarget) || !has(self.capacityReservationPreference)
                            || !(self.capacityReservationPreference in [''open'',
                            ''none''])'
                      cpuOptions:
                        description: CPUOptions set cores, threads and processor features.
                        nullable: true
                        properties:
                          amdSEVSNP:
                            description: AMDSEVSNP turns on AMD's memory encryption.
                            enum:
                            - enabled
                            - disabled
                            type: string
                          coreCount:
                            description: CoreCount is the number of cores.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            type: integer
                          nestedVirtualization:
                            description: NestedVirtualization lets the instance run
                              virtual machines.
                            enum:
                            - enabled
                            - disabled
                            type: string
                          threadsPerCore:
                            description: ThreadsPerCore is 1 to turn multithreading
                              off.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            type: integer
                        type: object
                      creditSpecification:
                        description: CreditSpecification sets the CPU credits of T
                          types.
                        properties:
                          cpuCredits:
                            description: CPUCredits is unlimited to burst beyond the
                              earned credits, at a price.
                            enum:
                            - standard
                            - unlimited
                            type: string
                        required:
                        - cpuCredits
                        type: object
                      disableAPIStop:
                        description: DisableAPIStop turns on stop protection.
                        type: boolean
                      disableAPITermination:
                        description: |-
                          DisableAPITermination turns on termination protection, which does not hold against Auto
                          Scaling.
                        type: boolean
                      ebsOptimized:
                        description: EBSOptimized gives dedicated bandwidth to EBS,
                          on the types where that is a choice.
                        type: boolean
                      enclaveOptions:
                        description: EnclaveOptions configure Nitro Enclaves.
                        nullable: true
                        properties:
                          enabled:
                            description: Enabled lets the instance run enclaves.
                            type: boolean
                        type: object
                      hibernationOptions:
                        description: HibernationOptions prepare instances for hibernation,
                          as a hibernated warm pool needs.
                        nullable: true
                        properties:
                          configured:
                            description: Configured lets the instance hibernate.
                            type: boolean
                        type: object
                      iamInstanceProfile:
                        description: IAMInstanceProfile gives instances their role.
                        nullable: true
                        properties:
                          arn:
                            description: ARN of the instance profile.
                            maxLength: 2048
                            minLength: 1
                            type: string
                          arnRef:
                            description: ARNRef names an InstanceProfile to take arn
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
                          arnSelector:
                            description: ARNSelector selects an InstanceProfile to
                              take arn from.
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
                                description: Namespace to search. Defaults to this
                                  resource's own.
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
                          name:
                            description: Name of the instance profile.
                            maxLength: 255
                            minLength: 1
                            type: string
                          nameRef:
                            description: NameRef names an InstanceProfile to take
                              name from.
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
                          nameSelector:
                            description: NameSelector selects an InstanceProfile to
                              take name from.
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
                                description: Namespace to search. Defaults to this
                                  resource's own.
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
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of arn, arnRef, arnSelector, name,
                            nameRef and nameSelector
                          rule: '[has(self.arn), has(self.arnRef), has(self.arnSelector),
                            has(self.name), has(self.nameRef), has(self.nameSelector)].filter(x,
                            x).size() == 1'
                      imageID:
                        description: |-
                          ImageID is an AMI's ID, or resolve:ssm: and the name or ARN of a parameter that holds
                          one. AWS reads the parameter at each launch, so its changes make no new version:
                          prefer imageFrom.
                        maxLength: 2100
                        minLength: 1
                        type: string
                      instanceInitiatedShutdownBehavior:
                        description: |-
                          InstanceInitiatedShutdownBehavior is what a shutdown from inside does. AWS's default is
                          stop.
                        enum:
                        - stop
                        - terminate
                        type: string
                      instanceMarketOptions:
                        description: |-
                          InstanceMarketOptions buy Spot instances or Capacity Blocks. A group with a mixed
                          instances policy cannot use a template that asks for Spot.
                        properties:
                          marketType:
                            description: MarketType is a market such as spot or capacity-block.
                            maxLength: 64
                            minLength: 1
                            type: string
                          spotOptions:
                            description: SpotOptions configure Spot requests.
                            nullable: true
                            properties:
                              instanceInterruptionBehavior:
                                description: |-
                                  InstanceInterruptionBehavior is what an interruption does. Groups support terminate
                                  only.
                                enum:
                                - terminate
                                - stop
                                - hibernate
                                type: string
                              maxPrice:
                                description: |-
                                  MaxPrice is the most to pay for an hour, in dollars. AWS's default is the On-Demand
                                  price.
                                maxLength: 32
                                pattern: ^[0-9]*\.?[0-9]+$
                                type: string
                              spotInstanceType:
                                description: SpotInstanceType is the kind of request.
                                  Groups support one-time only.
                                enum:
                                - one-time
                                - persistent
                                type: string
                            type: object
                        required:
                        - marketType
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .spotOptions
                          message: 'spotOptions needs marketType: spot'
                          rule: '!has(self.spotOptions) || self.marketType == ''spot'''
                      instanceRequirements:
                        description: InstanceRequirements choose instance types by
                          their attributes.
                        properties:
                          acceleratorCount:
                            description: AcceleratorCount is the range of accelerators.
                              A max of 0 excludes them.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          acceleratorManufacturers:
                            description: AcceleratorManufacturers limits the accelerator's
                              maker, such as nvidia.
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
                            description: AcceleratorTotalMemoryMiB is the range of
                              accelerator memory.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          acceleratorTypes:
                            description: AcceleratorTypes limits the kind of accelerator,
                              such as gpu, fpga or inference.
                            items:
                              maxLength: 64
                              minLength: 1
                              type: string
                            maxItems: 16
                            type: array
                          allowedInstanceTypes:
                            description: AllowedInstanceTypes lists the only types
                              to consider. * is a wildcard, as in m7*.
                            items:
                              maxLength: 30
                              minLength: 1
                              type: string
                            maxItems: 400
                            type: array
                          bareMetal:
                            description: BareMetal says whether bare metal types are
                              used. AWS's default is excluded.
                            enum:
                            - included
                            - excluded
                            - required
                            type: string
                          baselineEBSBandwidthMbps:
                            description: BaselineEBSBandwidthMbps is the range of
                              baseline bandwidth to EBS.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          baselinePerformanceFactors:
                            description: BaselinePerformanceFactors allows only types
                              that are as fast as a given family.
                            nullable: true
                            properties:
                              cpu:
                                description: CPU sets the baseline for CPU performance.
                                nullable: true
                                properties:
                                  references:
                                    description: References names the family to compare
                                      with. AWS takes one.
                                    items:
                                      description: A PerformanceFactorReference names
                                        an instance family.
                                      properties:
                                        instanceFamily:
                                          description: InstanceFamily is a family
                                            such as c6i.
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
                            description: BurstablePerformance says whether T types
                              are used. AWS's default is excluded.
                            enum:
                            - included
                            - excluded
                            - required
                            type: string
                          cpuManufacturers:
                            description: 'CPUManufacturers limits the CPU''s maker:
                              intel, amd, amazon-web-services or apple.'
                            items:
                              maxLength: 64
                              minLength: 1
                              type: string
                            maxItems: 16
                            type: array
                          excludedInstanceTypes:
                            description: ExcludedInstanceTypes lists types never to
                              use. * is a wildcard.
                            items:
                              maxLength: 30
                              minLength: 1
                              type: string
                            maxItems: 400
                            type: array
                          instanceGenerations:
                            description: InstanceGenerations limits the generation
                              of instance types.
                            items:
                              enum:
                              - current
                              - previous
                              type: string
                            maxItems: 2
                            type: array
                          localStorage:
                            description: LocalStorage says whether types with instance
                              storage are used. AWS's default is included.
                            enum:
                            - included
                            - excluded
                            - required
                            type: string
                          localStorageTypes:
                            description: LocalStorageTypes limits the kind of instance
                              storage.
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
                            description: MemoryGiBPerVCPU is the range of memory for
                              each vCPU.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                minimum: 0
                                type: number
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                minimum: 0
                                type: number
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          memoryMiB:
                            description: MemoryMiB is the range of memory. Its min
                              is required.
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min is required
                              rule: has(self.min)
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          networkBandwidthGbps:
                            description: NetworkBandwidthGbps is the range of network
                              bandwidth.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                minimum: 0
                                type: number
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                minimum: 0
                                type: number
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          networkInterfaceCount:
                            description: NetworkInterfaceCount is the range of network
                              interfaces.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          onDemandMaxPricePercentageOverLowestPrice:
                            description: |-
                              OnDemandMaxPricePercentageOverLowestPrice excludes On-Demand types that cost this much
                              more than the cheapest match. AWS's default is 20.
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          requireHibernateSupport:
                            description: RequireHibernateSupport allows only types
                              that can hibernate.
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
                            description: TotalLocalStorageGB is the range of instance
                              storage.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                minimum: 0
                                type: number
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                minimum: 0
                                type: number
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          vcpuCount:
                            description: VCPUCount is the range of vCPUs. Its min
                              is required.
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min is required
                              rule: has(self.min)
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                        required:
                        - memoryMiB
                        - vcpuCount
                        type: object
                        x-kubernetes-validations:
                        - message: set only one of allowedInstanceTypes and excludedInstanceTypes
                          rule: '[(has(self.allowedInstanceTypes) && size(self.allowedInstanceTypes)
                            > 0), (has(self.excludedInstanceTypes) && size(self.excludedInstanceTypes)
                            > 0)].filter(x, x).size() <= 1'
                        - message: set only one of spotMaxPricePercentageOverLowestPrice
                            and maxSpotPriceAsPercentageOfOptimalOnDemandPrice
                          rule: '[has(self.spotMaxPricePercentageOverLowestPrice),
                            has(self.maxSpotPriceAsPercentageOfOptimalOnDemandPrice)].filter(x,
                            x).size() <= 1'
                      instanceType:
                        description: InstanceType is a type such as m7i.large.
                        maxLength: 255
                        minLength: 1
                        type: string
                      keyName:
                        description: KeyName is the name of the key pair for SSH.
                        maxLength: 255
                        minLength: 1
                        type: string
                      licenseSpecifications:
                        description: |-
                          LicenseSpecifications attach License Manager configurations. Those that others added are
                          kept.
                        items:
                          description: A LicenseSpecification names a License Manager
                            configuration.
                          properties:
                            licenseConfigurationARN:
                              description: LicenseConfigurationARN is the configuration's
                                ARN.
                              maxLength: 2048
                              minLength: 1
                              type: string
                          required:
                          - licenseConfigurationARN
                          type: object
                        maxItems: 64
                        nullable: true
                        type: array
                        x-kubernetes-list-map-keys:
                        - licenseConfigurationARN
                        x-kubernetes-list-type: map
                      maintenanceOptions:
                        description: MaintenanceOptions say what happens when the
                          hardware fails.
                        nullable: true
                        properties:
                          autoRecovery:
                            description: AutoRecovery set to disabled stops AWS from
                              moving the instance to other hardware.
                            enum:
                            - default
                            - disabled
                            type: string
                        type: object
                      metadataOptions:
                        description: MetadataOptions configure the instance metadata
                          service.
                        nullable: true
                        properties:
                          httpEndpoint:
                            description: HTTPEndpoint turns the service on or off.
                            enum:
                            - enabled
                            - disabled
                            type: string
                          httpProtocolIPv6:
                            description: HTTPProtocolIPv6 serves the metadata over
                              IPv6 too.
                            enum:
                            - enabled
                            - disabled
                            type: string
                          httpPutResponseHopLimit:
                            description: |-
                              HTTPPutResponseHopLimit is how far a token may travel. Pods outside the host's network
                              need 2.
                            format: int32
                            maximum: 64
                            minimum: 1
                            type: integer
                          httpTokens:
                            description: HTTPTokens set to required allows IMDSv2
                              only.
                            enum:
                            - optional
                            - required
                            type: string
                          instanceMetadataTags:
                            description: |-
                              InstanceMetadataTags serves the instance's tags. AWS then refuses tag keys that hold a
                              slash, such as Kubernetes's.
                            enum:
                            - enabled
                            - disabled
                            type: string
                        type: object
                      monitoring:
                        description: Monitoring configures CloudWatch metrics.
                        nullable: true
                        properties:
                          enabled:
                            description: Enabled sends metrics each minute instead
                              of every five.
                            type: boolean
                        type: object
                      networkInterfaces:
                        description: NetworkInterfaces are the instance's interfaces.
                          Those that others added are kept.
                        items:
                          description: A NetworkInterface is an interface that is
                            made at launch.
                          properties:
                            associateCarrierIPAddress:
                              description: AssociateCarrierIPAddress gives a carrier
                                address in a Wavelength Zone.
                              type: boolean
                            associatePublicIPAddress:
                              description: AssociatePublicIPAddress gives a public
                                IPv4 address. Left out, the subnet decides.
                              type: boolean
                            connectionTrackingSpecification:
                              description: ConnectionTrackingSpecification sets how
                                long idle connections are tracked.
                              properties:
                                tcpEstablishedTimeout:
                                  description: TCPEstablishedTimeout is in seconds,
                                    for established TCP connections.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                udpStreamTimeout:
                                  description: UDPStreamTimeout is in seconds, for
                                    UDP flows with more than one exchange.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                udpTimeout:
                                  description: UDPTimeout is in seconds, for other
                                    UDP flows.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                              type: object
                            deleteOnTermination:
                              description: DeleteOnTermination deletes the interface
                                with its instance.
                              type: boolean
                            description:
                              description: Description of the interface.
                              maxLength: 255
                              minLength: 1
                              type: string
                            deviceIndex:
                              description: DeviceIndex is the interface's place on
                                its network card. The primary interface has 0.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            enaQueueCount:
                              description: ENAQueueCount is the number of ENA queues.
                              format: int32
                              maximum: 2147483647
                              minimum: 1
                              type: integer
                            enaSRDSpecification:
                              description: ENASRDSpecification configures ENA Express.
                              properties:
                                enaSRDEnabled:
                                  description: ENASRDEnabled turns ENA Express on.
                                  type: boolean
                                enaSRDUDPSpecification:
                                  description: ENASRDUDPSpecification configures it
                                    for UDP.
                                  properties:
                                    enaSRDUDPEnabled:
                                      description: ENASRDUDPEnabled sends UDP through
                                        ENA Express too.
                                      type: boolean
                                  type: object
                              type: object
                            groupRefs:
                              description: GroupRefs names SecurityGroups to take
                                groups from.
                              items:
                                description: A Reference names a Kubernetes resource
                                  that holds an AWS identifier.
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
                              maxItems: 64
                              type: array
                            groupSelector:
                              description: GroupSelector selects SecurityGroups to
                                take groups from.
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
                                  description: Namespace to search. Defaults to this
                                    resource's own.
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
                            groups:
                              description: Groups lists the IDs of the interface's
                                security groups.
                              items:
                                maxLength: 255
                                minLength: 1
                                type: string
                              maxItems: 64
                              type: array
                            interfaceType:
                              description: InterfaceType is interface (AWS's default),
                                efa or efa-only.
                              maxLength: 64
                              minLength: 1
                              type: string
                            ipv4PrefixCount:
                              description: IPv4PrefixCount is the number of delegated
                                IPv4 prefixes.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            ipv6AddressCount:
                              description: IPv6AddressCount is the number of IPv6
                                addresses.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            ipv6PrefixCount:
                              description: IPv6PrefixCount is the number of delegated
                                IPv6 prefixes.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            networkCardIndex:
                              description: NetworkCardIndex is the network card. AWS's
                                default is 0.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            networkInterfaceID:
                              description: NetworkInterfaceID attaches an existing
                                interface, which only one instance can have.
                              maxLength: 255
                              minLength: 1
                              type: string
                            primaryIPv6:
                              description: PrimaryIPv6 makes the first IPv6 address
                                permanent.
                              type: boolean
                            secondaryPrivateIPAddressCount:
                              description: SecondaryPrivateIPAddressCount is the number
                                of further private IPv4 addresses.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            subnetID:
                              description: SubnetID is the interface's subnet. A group
                                uses its own subnets instead.
                              maxLength: 255
                              minLength: 1
                              type: string
                            subnetIDRef:
                              description: SubnetIDRef names a Subnet to take subnetID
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
                                  description: Namespace of the referenced resource.
                                    Defaults to this resource's own.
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
                            subnetIDSelector:
                              description: SubnetIDSelector selects a Subnet to take
                                subnetID from.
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
                                  description: Namespace to search. Defaults to this
                                    resource's own.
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
                          - deviceIndex
                          type: object
                          x-kubernetes-validations:
                          - message: set only one of groups, groupRefs and groupSelector
                            rule: '[(has(self.groups) && size(self.groups) > 0), (has(self.groupRefs)
                              && size(self.groupRefs) > 0), has(self.groupSelector)].filter(x,
                              x).size() <= 1'
                          - message: set only one of subnetID, subnetIDRef and subnetIDSelector
                            rule: '[has(self.subnetID), has(self.subnetIDRef), has(self.subnetIDSelector)].filter(x,
                              x).size() <= 1'
                        maxItems: 128
                        type: array
                        x-kubernetes-validations:
                        - message: two interfaces have the same deviceIndex on the
                            same network card
                          rule: self.all(a, self.exists_one(b, a.deviceIndex == b.deviceIndex
                            && a.?networkCardIndex.orValue(0) == b.?networkCardIndex.orValue(0)))
                      networkPerformanceOptions:
                        description: NetworkPerformanceOptions share bandwidth between
                          the network and EBS.
                        nullable: true
                        properties:
                          bandwidthWeighting:
                            description: |-
                              BandwidthWeighting raises the baseline bandwidth of the network (vpc-1) or of EBS
                              (ebs-1) at the other's cost, on the instance types that support it.
                            enum:
                            - default
                            - vpc-1
                            - ebs-1
                            type: string
                        type: object
                      placement:
                        description: Placement says where instances run.
                        nullable: true
                        properties:
                          affinity:
                            description: Affinity is host to restart an instance on
                              the same Dedicated Host, or default.
                            maxLength: 255
                            minLength: 1
                            type: string
                          availabilityZone:
                            description: AvailabilityZone is the zone. A group uses
                              its own zones instead.
                            maxLength: 255
                            minLength: 1
                            type: string
                          availabilityZoneID:
                            description: AvailabilityZoneID is the zone by ID.
                            maxLength: 255
                            minLength: 1
                            type: string
                          groupID:
                            description: GroupID is the ID of a placement group, as
                              a shared one needs.
                            maxLength: 255
                            minLength: 1
                            type: string
                          groupName:
                            description: GroupName is the name of a placement group.
                            maxLength: 255
                            minLength: 1
                            type: string
                          groupNameRef:
                            description: GroupNameRef names a PlacementGroup to take
                              groupName from.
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
                          groupNameSelector:
                            description: GroupNameSelector selects a PlacementGroup
                              to take groupName from.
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
                                description: Namespace to search. Defaults to this
                                  resource's own.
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
                          hostID:
                            description: HostID is a Dedicated Host.
                            maxLength: 255
                            minLength: 1
                            type: string
                          hostResourceGroupARN:
                            description: HostResourceGroupARN is a group of Dedicated
                              Hosts.
                            maxLength: 2048
                            minLength: 1
                            type: string
                          partitionNumber:
                            description: PartitionNumber is the partition of a partition
                              placement group.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            type: integer
                          tenancy:
                            description: Tenancy says whether the hardware is shared.
                            enum:
                            - default
                            - dedicated
                            - host
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: set only one of groupName, groupNameRef, groupNameSelector
                            and groupID
                          rule: '[has(self.groupName), has(self.groupNameRef), has(self.groupNameSelector),
                            has(self.groupID)].filter(x, x).size() <= 1'
                        - message: set only one of availabilityZone and availabilityZoneID
                          rule: '[has(self.availabilityZone), has(self.availabilityZoneID)].filter(x,
                            x).size() <= 1'
                        - message: set only one of hostID and hostResourceGroupARN
                          rule: '[has(self.hostID), has(self.hostResourceGroupARN)].filter(x,
                            x).size() <= 1'
                      privateDNSNameOptions:
                        description: PrivateDNSNameOptions set the instance's host
                          name.
                        nullable: true
                        properties:
                          enableResourceNameDNSAAAARecord:
                            description: EnableResourceNameDNSAAAARecord answers AAAA
                              queries for that name.
                            type: boolean
                          enableResourceNameDNSARecord:
                            description: EnableResourceNameDNSARecord answers A queries
                              for the name that is based on the ID.
                            type: boolean
                          hostnameType:
                            description: HostnameType bases the name on the IPv4 address
                              or on the instance's ID.
                            enum:
                            - ip-name
                            - resource-name
                            type: string
                        type: object
                      securityGroupIDRefs:
                        description: SecurityGroupIDRefs names SecurityGroups to take
                          securityGroupIDs from.
                        items:
                          description: A Reference names a Kubernetes resource that
                            holds an AWS identifier.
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
                        maxItems: 64
                        type: array
                      securityGroupIDSelector:
                        description: SecurityGroupIDSelector selects SecurityGroups
                          to take securityGroupIDs from.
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
                      securityGroupIDs:
                        description: SecurityGroupIDs lists the security groups of
                          a template that has no networkInterfaces.
                        items:
                          maxLength: 255
                          minLength: 1
                          type: string
                        maxItems: 64
                        type: array
                      tagSpecifications:
                        description: TagSpecifications tag what a launch creates.
                          Tags that others added are kept.
                        items:
                          description: A TagSpecification tags one sort of resource
                            that a launch creates.
                          properties:
                            resourceType:
                              description: ResourceType is instance, volume, network-interface
                                or spot-instances-request.
                              maxLength: 64
                              minLength: 1
                              type: string
                              x-kubernetes-validations:
                              - message: the template's own tags go in tags, beside
                                  launchTemplateData
                                rule: self != 'launch-template'
                            tags:
                              description: Tags to apply.
                              items:
                                description: A TemplateTag is a key and a value on
                                  a launch template, or on what it launches.
                                properties:
                                  key:
                                    description: Key of the tag.
                                    maxLength: 128
                                    minLength: 1
                                    type: string
                                    x-kubernetes-validations:
                                    - message: 'tag keys that start with aws: are
                                        reserved by AWS'
                                      rule: '!self.lowerAscii().startsWith(''aws:'')'
                                  value:
                                    description: Value of the tag.
                                    maxLength: 256
                                    type: string
                                required:
                                - key
                                type: object
                              maxItems: 50
                              minItems: 1
                              type: array
                              x-kubernetes-list-map-keys:
                              - key
                              x-kubernetes-list-type: map
                          required:
                          - resourceType
                          - tags
                          type: object
                        maxItems: 16
                        nullable: true
                        type: array
                        x-kubernetes-list-map-keys:
                        - resourceType
                        x-kubernetes-list-type: map
                      userData:
                        description: |-
                          UserData is plain text of at most 16 KiB, which the provider encodes. It never appears
                          in status, events or logs.
                        maxLength: 16384
                        minLength: 1
                        type: string
                      userDataSecretRef:
                        description: |-
                          UserDataSecretRef takes the user data, text or binary, from a Secret in this namespace.
                          A change to it makes a new version.
                        properties:
                          key:
                            description: Key that holds the user data.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: Name of the Secret.
                            maxLength: 253
                            minLength: 1
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set only one of instanceType and instanceRequirements
                      rule: '[has(self.instanceType), has(self.instanceRequirements)].filter(x,
                        x).size() <= 1'
                    - message: set only one of userData and userDataSecretRef
                      rule: '[has(self.userData), has(self.userDataSecretRef)].filter(x,
                        x).size() <= 1'
                    - message: set only one of securityGroupIDs, securityGroupIDRefs
                        and securityGroupIDSelector
                      rule: '[(has(self.securityGroupIDs) && size(self.securityGroupIDs)
                        > 0), (has(self.securityGroupIDRefs) && size(self.securityGroupIDRefs)
                        > 0), has(self.securityGroupIDSelector)].filter(x, x).size()
                        <= 1'
                    - fieldPath: .networkInterfaces
                      message: 'with networkInterfaces, AWS takes security groups
                        only from each interface: move securityGroupIDs to the interface''s
                        groups'
                      rule: '!has(self.networkInterfaces) || size(self.networkInterfaces)
                        == 0 || !((has(self.securityGroupIDs) && size(self.securityGroupIDs)
                        > 0) || (has(self.securityGroupIDRefs) && size(self.securityGroupIDRefs)
                        > 0) || has(self.securityGroupIDSelector))'
                  region:
                    description: Region is the AWS region of the template. It cannot
                      be changed.
                    maxLength: 40
                    pattern: ^[a-z]+(-[a-z]+)+-[0-9]+$
                    type: string
                    x-kubernetes-validations:
                    - message: 'region cannot be changed: a template cannot move,
                        so make a new resource'
                      rule: self == oldSelf
                  tags:
                    description: |-
                      Tags of the template itself, which make no new version. Tags that others
                      made are left alone. Instances are tagged by launchTemplateData.tagSpecifications.
                    items:
                      description: A TemplateTag is a key and a value on a launch
                        template, or on what it launches.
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
                    - message: 'too many tags: AWS allows 50, and the provider''s
                        owner tag is one of them'
                      rule: size(self) <= 49
                    - message: the owner tag is set by the provider
                      rule: self.all(t, t.key != 'autoscaling.aws.m.crossplane.io/owner')
                required:
                - region
                type: object
                x-kubernetes-validations:
                - fieldPath: .imageFrom
                  message: 'imageFrom stands in place of launchTemplateData.imageID:
                    set only one'
                  rule: '!has(self.imageFrom) || !self.?launchTemplateData.?imageID.hasValue()'
              initProvider:
                description: |-
                  InitProvider holds settings that go into the first version and are never
                  enforced. forProvider wins where both have one.
                nullable: true
                properties:
                  launchTemplateData:
                    description: |-
                      LaunchTemplateData is what instances are launched with. Each change to it
                      makes one new version, which also carries the undeclared settings that the
                      template had when it was created or taken over.
                    nullable: true
                    properties:
                      blockDeviceMappings:
                        description: |-
                          BlockDeviceMappings add to or change the image's disks. Devices that others added are
                          kept.
                        items:
                          description: A BlockDeviceMapping is one disk.
                          properties:
                            deviceName:
                              description: DeviceName is a name such as /dev/xvda.
                              maxLength: 255
                              minLength: 1
                              type: string
                            ebs:
                              description: EBS makes the device an EBS volume.
                              nullable: true
                              properties:
                                deleteOnTermination:
                                  description: DeleteOnTermination deletes the volume
                                    with its instance.
                                  type: boolean
                                encrypted:
                                  description: Encrypted encrypts the volume.
                                  type: boolean
                                iops:
                                  description: IOPS is the number of I/O operations
                                    a second, for gp3, io1 and io2.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                kmsKeyID:
                                  description: |-
                                    KMSKeyID is the ID, alias or ARN of the key, which the group's service-linked role must
                                    be allowed to use.
                                  maxLength: 2048
                                  minLength: 1
                                  type: string
                                kmsKeyIDRef:
                                  description: KMSKeyIDRef names a KMS Key to take
                                    kmsKeyID from.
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
                                kmsKeyIDSelector:
                                  description: KMSKeyIDSelector selects a KMS Key
                                    to take kmsKeyID from.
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
                                        labels (not AWS tags) that a resource must
                                        have.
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
                                snapshotID:
                                  description: SnapshotID is the snapshot that the
                                    volume is made from.
                                  maxLength: 255
                                  minLength: 1
                                  type: string
                                throughput:
                                  description: Throughput is in MiB/s, for gp3.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                volumeInitializationRate:
                                  description: VolumeInitializationRate is how fast
                                    the snapshot is copied in, in MiB/s.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                volumeSize:
                                  description: VolumeSize is the size in GiB.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                volumeType:
                                  description: VolumeType is a type such as gp3 or
                                    io2.
                                  maxLength: 64
                                  minLength: 1
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: set only one of kmsKeyID, kmsKeyIDRef and
                                  kmsKeyIDSelector
                                rule: '[has(self.kmsKeyID), has(self.kmsKeyIDRef),
                                  has(self.kmsKeyIDSelector)].filter(x, x).size()
                                  <= 1'
                              - fieldPath: .kmsKeyID
                                message: 'kmsKeyID cannot be combined with encrypted:
                                  false'
                                rule: '!(has(self.kmsKeyID) || has(self.kmsKeyIDRef)
                                  || has(self.kmsKeyIDSelector)) || self.?encrypted.orValue(true)'
                            noDevice:
                              description: NoDevice leaves out a device of the image,
                                when it is the empty string.
                              maxLength: 255
                              type: string
                            virtualName:
                              description: VirtualName makes the device an instance
                                store volume, such as ephemeral0.
                              maxLength: 255
                              minLength: 1
                              type: string
                          required:
                          - deviceName
                          type: object
                          x-kubernetes-validations:
                          - message: set only one of ebs, virtualName and noDevice
                            rule: '[has(self.ebs), has(self.virtualName), has(self.noDevice)].filter(x,
                              x).size() <= 1'
                        maxItems: 256
                        nullable: true
                        type: array
                        x-kubernetes-list-map-keys:
                        - deviceName
                        x-kubernetes-list-type: map
                      capacityReservationSpecification:
                        description: CapacityReservationSpecification says how Capacity
                          Reservations are used.
                        nullable: true
                        properties:
                          capacityReservationPreference:
                            description: |-
                              CapacityReservationPreference says whether instances must, may or must not use a
                              reservation.
                            enum:
                            - capacity-reservations-only
                            - open
                            - none
                            type: string
                          capacityReservationTarget:
                            description: CapacityReservationTarget names the reservation
                              to use.
                            nullable: true
                            properties:
                              capacityReservationID:
                                description: CapacityReservationID is one reservation.
                                maxLength: 255
                                minLength: 1
                                type: string
                              capacityReservationResourceGroupARN:
                                description: CapacityReservationResourceGroupARN is
                                  a resource group of reservations.
                                maxLength: 2048
                                minLength: 1
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of capacityReservationID and
                                capacityReservationResourceGroupARN
                              rule: has(self.capacityReservationID) != has(self.capacityReservationResourceGroupARN)
                        type: object
                        x-kubernetes-validations:
                        - message: capacityReservationTarget cannot be combined with
                            the preference open or none
                          rule: '!has(self.capacityReservationTarget) || !has(self.capacityReservationPreference)
                            || !(self.capacityReservationPreference in [''open'',
                            ''none''])'
                      cpuOptions:
                        description: CPUOptions set cores, threads and processor features.
                        nullable: true
                        properties:
                          amdSEVSNP:
                            description: AMDSEVSNP turns on AMD's memory encryption.
                            enum:
                            - enabled
                            - disabled
                            type: string
                          coreCount:
                            description: CoreCount is the number of cores.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            type: integer
                          nestedVirtualization:
                            description: NestedVirtualization lets the instance run
                              virtual machines.
                            enum:
                            - enabled
                            - disabled
                            type: string
                          threadsPerCore:
                            description: ThreadsPerCore is 1 to turn multithreading
                              off.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            type: integer
                        type: object
                      creditSpecification:
                        description: CreditSpecification sets the CPU credits of T
                          types.
                        properties:
                          cpuCredits:
                            description: CPUCredits is unlimited to burst beyond the
                              earned credits, at a price.
                            enum:
                            - standard
                            - unlimited
                            type: string
                        required:
                        - cpuCredits
                        type: object
                      disableAPIStop:
                        description: DisableAPIStop turns on stop protection.
                        type: boolean
                      disableAPITermination:
                        description: |-
                          DisableAPITermination turns on termination protection, which does not hold against Auto
                          Scaling.
                        type: boolean
                      ebsOptimized:
                        description: EBSOptimized gives dedicated bandwidth to EBS,
                          on the types where that is a choice.
                        type: boolean
                      enclaveOptions:
                        description: EnclaveOptions configure Nitro Enclaves.
                        nullable: true
                        properties:
                          enabled:
                            description: Enabled lets the instance run enclaves.
                            type: boolean
                        type: object
                      hibernationOptions:
                        description: HibernationOptions prepare instances for hibernation,
                          as a hibernated warm pool needs.
                        nullable: true
                        properties:
                          configured:
                            description: Configured lets the instance hibernate.
                            type: boolean
                        type: object
                      iamInstanceProfile:
                        description: IAMInstanceProfile gives instances their role.
                        nullable: true
                        properties:
                          arn:
                            description: ARN of the instance profile.
                            maxLength: 2048
                            minLength: 1
                            type: string
                          arnRef:
                            description: ARNRef names an InstanceProfile to take arn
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
                          arnSelector:
                            description: ARNSelector selects an InstanceProfile to
                              take arn from.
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
                                description: Namespace to search. Defaults to this
                                  resource's own.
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
                          name:
                            description: Name of the instance profile.
                            maxLength: 255
                            minLength: 1
                            type: string
                          nameRef:
                            description: NameRef names an InstanceProfile to take
                              name from.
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
                          nameSelector:
                            description: NameSelector selects an InstanceProfile to
                              take name from.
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
                                description: Namespace to search. Defaults to this
                                  resource's own.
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
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of arn, arnRef, arnSelector, name,
                            nameRef and nameSelector
                          rule: '[has(self.arn), has(self.arnRef), has(self.arnSelector),
                            has(self.name), has(self.nameRef), has(self.nameSelector)].filter(x,
                            x).size() == 1'
                      imageID:
                        description: |-
                          ImageID is an AMI's ID, or resolve:ssm: and the name or ARN of a parameter that holds
                          one. AWS reads the parameter at each launch, so its changes make no new version:
                          prefer imageFrom.
                        maxLength: 2100
                        minLength: 1
                        type: string
                      instanceInitiatedShutdownBehavior:
                        description: |-
                          InstanceInitiatedShutdownBehavior is what a shutdown from inside does. AWS's default is
                          stop.
                        enum:
                        - stop
                        - terminate
                        type: string
                      instanceMarketOptions:
                        description: |-
                          InstanceMarketOptions buy Spot instances or Capacity Blocks. A group with a mixed
                          instances policy cannot use a template that asks for Spot.
                        properties:
                          marketType:
                            description: MarketType is a market such as spot or capacity-block.
                            maxLength: 64
                            minLength: 1
                            type: string
                          spotOptions:
                            description: SpotOptions configure Spot requests.
                            nullable: true
                            properties:
                              instanceInterruptionBehavior:
                                description: |-
                                  InstanceInterruptionBehavior is what an interruption does. Groups support terminate
                                  only.
                                enum:
                                - terminate
                                - stop
                                - hibernate
                                type: string
                              maxPrice:
                                description: |-
                                  MaxPrice is the most to pay for an hour, in dollars. AWS's default is the On-Demand
                                  price.
                                maxLength: 32
                                pattern: ^[0-9]*\.?[0-9]+$
                                type: string
                              spotInstanceType:
                                description: SpotInstanceType is the kind of request.
                                  Groups support one-time only.
                                enum:
                                - one-time
                                - persistent
                                type: string
                            type: object
                        required:
                        - marketType
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .spotOptions
                          message: 'spotOptions needs marketType: spot'
                          rule: '!has(self.spotOptions) || self.marketType == ''spot'''
                      instanceRequirements:
                        description: InstanceRequirements choose instance types by
                          their attributes.
                        properties:
                          acceleratorCount:
                            description: AcceleratorCount is the range of accelerators.
                              A max of 0 excludes them.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          acceleratorManufacturers:
                            description: AcceleratorManufacturers limits the accelerator's
                              maker, such as nvidia.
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
                            description: AcceleratorTotalMemoryMiB is the range of
                              accelerator memory.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          acceleratorTypes:
                            description: AcceleratorTypes limits the kind of accelerator,
                              such as gpu, fpga or inference.
                            items:
                              maxLength: 64
                              minLength: 1
                              type: string
                            maxItems: 16
                            type: array
                          allowedInstanceTypes:
                            description: AllowedInstanceTypes lists the only types
                              to consider. * is a wildcard, as in m7*.
                            items:
                              maxLength: 30
                              minLength: 1
                              type: string
                            maxItems: 400
                            type: array
                          bareMetal:
                            description: BareMetal says whether bare metal types are
                              used. AWS's default is excluded.
                            enum:
                            - included
                            - excluded
                            - required
                            type: string
                          baselineEBSBandwidthMbps:
                            description: BaselineEBSBandwidthMbps is the range of
                              baseline bandwidth to EBS.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          baselinePerformanceFactors:
                            description: BaselinePerformanceFactors allows only types
                              that are as fast as a given family.
                            nullable: true
                            properties:
                              cpu:
                                description: CPU sets the baseline for CPU performance.
                                nullable: true
                                properties:
                                  references:
                                    description: References names the family to compare
                                      with. AWS takes one.
                                    items:
                                      description: A PerformanceFactorReference names
                                        an instance family.
                                      properties:
                                        instanceFamily:
                                          description: InstanceFamily is a family
                                            such as c6i.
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
                            description: BurstablePerformance says whether T types
                              are used. AWS's default is excluded.
                            enum:
                            - included
                            - excluded
                            - required
                            type: string
                          cpuManufacturers:
                            description: 'CPUManufacturers limits the CPU''s maker:
                              intel, amd, amazon-web-services or apple.'
                            items:
                              maxLength: 64
                              minLength: 1
                              type: string
                            maxItems: 16
                            type: array
                          excludedInstanceTypes:
                            description: ExcludedInstanceTypes lists types never to
                              use. * is a wildcard.
                            items:
                              maxLength: 30
                              minLength: 1
                              type: string
                            maxItems: 400
                            type: array
                          instanceGenerations:
                            description: InstanceGenerations limits the generation
                              of instance types.
                            items:
                              enum:
                              - current
                              - previous
                              type: string
                            maxItems: 2
                            type: array
                          localStorage:
                            description: LocalStorage says whether types with instance
                              storage are used. AWS's default is included.
                            enum:
                            - included
                            - excluded
                            - required
                            type: string
                          localStorageTypes:
                            description: LocalStorageTypes limits the kind of instance
                              storage.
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
                            description: MemoryGiBPerVCPU is the range of memory for
                              each vCPU.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                minimum: 0
                                type: number
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                minimum: 0
                                type: number
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          memoryMiB:
                            description: MemoryMiB is the range of memory. Its min
                              is required.
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min is required
                              rule: has(self.min)
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          networkBandwidthGbps:
                            description: NetworkBandwidthGbps is the range of network
                              bandwidth.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                minimum: 0
                                type: number
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                minimum: 0
                                type: number
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          networkInterfaceCount:
                            description: NetworkInterfaceCount is the range of network
                              interfaces.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          onDemandMaxPricePercentageOverLowestPrice:
                            description: |-
                              OnDemandMaxPricePercentageOverLowestPrice excludes On-Demand types that cost this much
                              more than the cheapest match. AWS's default is 20.
                            format: int32
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          requireHibernateSupport:
                            description: RequireHibernateSupport allows only types
                              that can hibernate.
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
                            description: TotalLocalStorageGB is the range of instance
                              storage.
                            nullable: true
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                minimum: 0
                                type: number
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                minimum: 0
                                type: number
                            type: object
                            x-kubernetes-validations:
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                          vcpuCount:
                            description: VCPUCount is the range of vCPUs. Its min
                              is required.
                            properties:
                              max:
                                description: Max is the most allowed. Left out, there
                                  is no upper bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                              min:
                                description: Min is the least allowed. Left out, there
                                  is no lower bound.
                                format: int32
                                maximum: 2147483647
                                minimum: 0
                                type: integer
                            type: object
                            x-kubernetes-validations:
                            - message: min is required
                              rule: has(self.min)
                            - message: min must not be greater than max
                              rule: '!has(self.min) || !has(self.max) || self.min
                                <= self.max'
                        required:
                        - memoryMiB
                        - vcpuCount
                        type: object
                        x-kubernetes-validations:
                        - message: set only one of allowedInstanceTypes and excludedInstanceTypes
                          rule: '[(has(self.allowedInstanceTypes) && size(self.allowedInstanceTypes)
                            > 0), (has(self.excludedInstanceTypes) && size(self.excludedInstanceTypes)
                            > 0)].filter(x, x).size() <= 1'
                        - message: set only one of spotMaxPricePercentageOverLowestPrice
                            and maxSpotPriceAsPercentageOfOptimalOnDemandPrice
                          rule: '[has(self.spotMaxPricePercentageOverLowestPrice),
                            has(self.maxSpotPriceAsPercentageOfOptimalOnDemandPrice)].filter(x,
                            x).size() <= 1'
                      instanceType:
                        description: InstanceType is a type such as m7i.large.
                        maxLength: 255
                        minLength: 1
                        type: string
                      keyName:
                        description: KeyName is the name of the key pair for SSH.
                        maxLength: 255
                        minLength: 1
                        type: string
                      licenseSpecifications:
                        description: |-
                          LicenseSpecifications attach License Manager configurations. Those that others added are
                          kept.
                        items:
                          description: A LicenseSpecification names a License Manager
                            configuration.
                          properties:
                            licenseConfigurationARN:
                              description: LicenseConfigurationARN is the configuration's
                                ARN.
                              maxLength: 2048
                              minLength: 1
                              type: string
                          required:
                          - licenseConfigurationARN
                          type: object
                        maxItems: 64
                        nullable: true
                        type: array
                        x-kubernetes-list-map-keys:
                        - licenseConfigurationARN
                        x-kubernetes-list-type: map
                      maintenanceOptions:
                        description: MaintenanceOptions say what happens when the
                          hardware fails.
                        nullable: true
                        properties:
                          autoRecovery:
                            description: AutoRecovery set to disabled stops AWS from
                              moving the instance to other hardware.
                            enum:
                            - default
                            - disabled
                            type: string
                        type: object
                      metadataOptions:
                        description: MetadataOptions configure the instance metadata
                          service.
                        nullable: true
                        properties:
                          httpEndpoint:
                            description: HTTPEndpoint turns the service on or off.
                            enum:
                            - enabled
                            - disabled
                            type: string
                          httpProtocolIPv6:
                            description: HTTPProtocolIPv6 serves the metadata over
                              IPv6 too.
                            enum:
                            - enabled
                            - disabled
                            type: string
                          httpPutResponseHopLimit:
                            description: |-
                              HTTPPutResponseHopLimit is how far a token may travel. Pods outside the host's network
                              need 2.
                            format: int32
                            maximum: 64
                            minimum: 1
                            type: integer
                          httpTokens:
                            description: HTTPTokens set to required allows IMDSv2
                              only.
                            enum:
                            - optional
                            - required
                            type: string
                          instanceMetadataTags:
                            description: |-
                              InstanceMetadataTags serves the instance's tags. AWS then refuses tag keys that hold a
                              slash, such as Kubernetes's.
                            enum:
                            - enabled
                            - disabled
                            type: string
                        type: object
                      monitoring:
                        description: Monitoring configures CloudWatch metrics.
                        nullable: true
                        properties:
                          enabled:
                            description: Enabled sends metrics each minute instead
                              of every five.
                            type: boolean
                        type: object
                      networkInterfaces:
                        description: NetworkInterfaces are the instance's interfaces.
                          Those that others added are kept.
                        items:
                          description: A NetworkInterface is an interface that is
                            made at launch.
                          properties:
                            associateCarrierIPAddress:
                              description: AssociateCarrierIPAddress gives a carrier
                                address in a Wavelength Zone.
                              type: boolean
                            associatePublicIPAddress:
                              description: AssociatePublicIPAddress gives a public
                                IPv4 address. Left out, the subnet decides.
                              type: boolean
                            connectionTrackingSpecification:
                              description: ConnectionTrackingSpecification sets how
                                long idle connections are tracked.
                              properties:
                                tcpEstablishedTimeout:
                                  description: TCPEstablishedTimeout is in seconds,
                                    for established TCP connections.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                udpStreamTimeout:
                                  description: UDPStreamTimeout is in seconds, for
                                    UDP flows with more than one exchange.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                                udpTimeout:
                                  description: UDPTimeout is in seconds, for other
                                    UDP flows.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: 1
                                  type: integer
                              type: object
                            deleteOnTermination:
                              description: DeleteOnTermination deletes the interface
                                with its instance.
                              type: boolean
                            description:
                              description: Description of the interface.
                              maxLength: 255
                              minLength: 1
                              type: string
                            deviceIndex:
                              description: DeviceIndex is the interface's place on
                                its network card. The primary interface has 0.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            enaQueueCount:
                              description: ENAQueueCount is the number of ENA queues.
                              format: int32
                              maximum: 2147483647
                              minimum: 1
                              type: integer
                            enaSRDSpecification:
                              description: ENASRDSpecification configures ENA Express.
                              properties:
                                enaSRDEnabled:
                                  description: ENASRDEnabled turns ENA Express on.
                                  type: boolean
                                enaSRDUDPSpecification:
                                  description: ENASRDUDPSpecification configures it
                                    for UDP.
                                  properties:
                                    enaSRDUDPEnabled:
                                      description: ENASRDUDPEnabled sends UDP through
                                        ENA Express too.
                                      type: boolean
                                  type: object
                              type: object
                            groupRefs:
                              description: GroupRefs names SecurityGroups to take
                                groups from.
                              items:
                                description: A Reference names a Kubernetes resource
                                  that holds an AWS identifier.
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
                              maxItems: 64
                              type: array
                            groupSelector:
                              description: GroupSelector selects SecurityGroups to
                                take groups from.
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
                                  description: Namespace to search. Defaults to this
                                    resource's own.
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
                            groups:
                              description: Groups lists the IDs of the interface's
                                security groups.
                              items:
                                maxLength: 255
                                minLength: 1
                                type: string
                              maxItems: 64
                              type: array
                            interfaceType:
                              description: InterfaceType is interface (AWS's default),
                                efa or efa-only.
                              maxLength: 64
                              minLength: 1
                              type: string
                            ipv4PrefixCount:
                              description: IPv4PrefixCount is the number of delegated
                                IPv4 prefixes.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            ipv6AddressCount:
                              description: IPv6AddressCount is the number of IPv6
                                addresses.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            ipv6PrefixCount:
                              description: IPv6PrefixCount is the number of delegated
                                IPv6 prefixes.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            networkCardIndex:
                              description: NetworkCardIndex is the network card. AWS's
                                default is 0.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            networkInterfaceID:
                              description: NetworkInterfaceID attaches an existing
                                interface, which only one instance can have.
                              maxLength: 255
                              minLength: 1
                              type: string
                            primaryIPv6:
                              description: PrimaryIPv6 makes the first IPv6 address
                                permanent.
                              type: boolean
                            secondaryPrivateIPAddressCount:
                              description: SecondaryPrivateIPAddressCount is the number
                                of further private IPv4 addresses.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            subnetID:
                              description: SubnetID is the interface's subnet. A group
                                uses its own subnets instead.
                              maxLength: 255
                              minLength: 1
                              type: string
                            subnetIDRef:
                              description: SubnetIDRef names a Subnet to take subnetID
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
                                  description: Namespace of the referenced resource.
                                    Defaults to this resource's own.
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
                            subnetIDSelector:
                              description: SubnetIDSelector selects a Subnet to take
                                subnetID from.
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
                                  description: Namespace to search. Defaults to this
                                    resource's own.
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
                          - deviceIndex
                          type: object
                          x-kubernetes-validations:
                          - message: set only one of groups, groupRefs and groupSelector
                            rule: '[(has(self.groups) && size(self.groups) > 0), (has(self.groupRefs)
                              && size(self.groupRefs) > 0), has(self.groupSelector)].filter(x,
                              x).size() <= 1'
                          - message: set only one of subnetID, subnetIDRef and subnetIDSelector
                            rule: '[has(self.subnetID), has(self.subnetIDRef), has(self.subnetIDSelector)].filter(x,
                              x).size() <= 1'
                        maxItems: 128
                        type: array
                        x-kubernetes-validations:
                        - message: two interfaces have the same deviceIndex on the
                            same network card
                          rule: self.all(a, self.exists_one(b, a.deviceIndex == b.deviceIndex
                            && a.?networkCardIndex.orValue(0) == b.?networkCardIndex.orValue(0)))
                      networkPerformanceOptions:
                        description: NetworkPerformanceOptions share bandwidth between
                          the network and EBS.
                        nullable: true
                        properties:
                          bandwidthWeighting:
                            description: |-
                              BandwidthWeighting raises the baseline bandwidth of the network (vpc-1) or of EBS
                              (ebs-1) at the other's cost, on the instance types that support it.
                            enum:
                            - default
                            - vpc-1
                            - ebs-1
                            type: string
                        type: object
                      placement:
                        description: Placement says where instances run.
                        nullable: true
                        properties:
                          affinity:
                            description: Affinity is host to restart an instance on
                              the same Dedicated Host, or default.
                            maxLength: 255
                            minLength: 1
                            type: string
                          availabilityZone:
                            description: AvailabilityZone is the zone. A group uses
                              its own zones instead.
                            maxLength: 255
                            minLength: 1
                            type: string
                          availabilityZoneID:
                            description: AvailabilityZoneID is the zone by ID.
                            maxLength: 255
                            minLength: 1
                            type: string
                          groupID:
                            description: GroupID is the ID of a placement group, as
                              a shared one needs.
                            maxLength: 255
                            minLength: 1
                            type: string
                          groupName:
                            description: GroupName is the name of a placement group.
                            maxLength: 255
                            minLength: 1
                            type: string
                          groupNameRef:
                            description: GroupNameRef names a PlacementGroup to take
                              groupName from.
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
                          groupNameSelector:
                            description: GroupNameSelector selects a PlacementGroup
                              to take groupName from.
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
                                description: Namespace to search. Defaults to this
                                  resource's own.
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
                          hostID:
                            description: HostID is a Dedicated Host.
                            maxLength: 255
                            minLength: 1
                            type: string
                          hostResourceGroupARN:
                            description: HostResourceGroupARN is a group of Dedicated
                              Hosts.
                            maxLength: 2048
                            minLength: 1
                            type: string
                          partitionNumber:
                            description: PartitionNumber is the partition of a partition
                              placement group.
                            format: int32
                            maximum: 2147483647
                            minimum: 1
                            type: integer
                          tenancy:
                            description: Tenancy says whether the hardware is shared.
                            enum:
                            - default
                            - dedicated
                            - host
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: set only one of groupName, groupNameRef, groupNameSelector
                            and groupID
                          rule: '[has(self.groupName), has(self.groupNameRef), has(self.groupNameSelector),
                            has(self.groupID)].filter(x, x).size() <= 1'
                        - message: set only one of availabilityZone and availabilityZoneID
                          rule: '[has(self.availabilityZone), has(self.availabilityZoneID)].filter(x,
                            x).size() <= 1'
                        - message: set only one of hostID and hostResourceGroupARN
                          rule: '[has(self.hostID), has(self.hostResourceGroupARN)].filter(x,
                            x).size() <= 1'
                      privateDNSNameOptions:
                        description: PrivateDNSNameOptions set the instance's host
                          name.
                        nullable: true
                        properties:
                          enableResourceNameDNSAAAARecord:
                            description: EnableResourceNameDNSAAAARecord answers AAAA
                              queries for that name.
                            type: boolean
                          enableResourceNameDNSARecord:
                            description: EnableResourceNameDNSARecord answers A queries
                              for the name that is based on the ID.
                            type: boolean
                          hostnameType:
                            description: HostnameType bases the name on the IPv4 address
                              or on the instance's ID.
                            enum:
                            - ip-name
                            - resource-name
                            type: string
                        type: object
                      securityGroupIDRefs:
                        description: SecurityGroupIDRefs names SecurityGroups to take
                          securityGroupIDs from.
                        items:
                          description: A Reference names a Kubernetes resource that
                            holds an AWS identifier.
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
                        maxItems: 64
                        type: array
                      securityGroupIDSelector:
                        description: SecurityGroupIDSelector selects SecurityGroups
                          to take securityGroupIDs from.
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
                      securityGroupIDs:
                        description: SecurityGroupIDs lists the security groups of
                          a template that has no networkInterfaces.
                        items:
                          maxLength: 255
                          minLength: 1
                          type: string
                        maxItems: 64
                        type: array
                      tagSpecifications:
                        description: TagSpecifications tag what a launch creates.
                          Tags that others added are kept.
                        items:
                          description: A TagSpecification tags one sort of resource
                            that a launch creates.
                          properties:
                            resourceType:
                              description: ResourceType is instance, volume, network-interface
                                or spot-instances-request.
                              maxLength: 64
                              minLength: 1
                              type: string
                              x-kubernetes-validations:
                              - message: the template's own tags go in tags, beside
                                  launchTemplateData
                                rule: self != 'launch-template'
                            tags:
                              description: Tags to apply.
                              items:
                                description: A TemplateTag is a key and a value on
                                  a launch template, or on what it launches.
                                properties:
                                  key:
                                    description: Key of the tag.
                                    maxLength: 128
                                    minLength: 1
                                    type: string
                                    x-kubernetes-validations:
                                    - message: 'tag keys that start with aws: are
                                        reserved by AWS'
                                      rule: '!self.lowerAscii().startsWith(''aws:'')'
                                  value:
                                    description: Value of the tag.
                                    maxLength: 256
                                    type: string
                                required:
                                - key
                                type: object
                              maxItems: 50
                              minItems: 1
                              type: array
                              x-kubernetes-list-map-keys:
                              - key
                              x-kubernetes-list-type: map
                          required:
                          - resourceType
                          - tags
                          type: object
                        maxItems: 16
                        nullable: true
                        type: array
                        x-kubernetes-list-map-keys:
                        - resourceType
                        x-kubernetes-list-type: map
                      userData:
                        description: |-
                          UserData is plain text of at most 16 KiB, which the provider encodes. It never appears
                          in status, events or logs.
                        maxLength: 16384
                        minLength: 1
                        type: string
                      userDataSecretRef:
                        description: |-
                          UserDataSecretRef takes the user data, text or binary, from a Secret in this namespace.
                          A change to it makes a new version.
                        properties:
                          key:
                            description: Key that holds the user data.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: Name of the Secret.
                            maxLength: 253
                            minLength: 1
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set only one of instanceType and instanceRequirements
                      rule: '[has(self.instanceType), has(self.instanceRequirements)].filter(x,
                        x).size() <= 1'
                    - message: set only one of userData and userDataSecretRef
                      rule: '[has(self.userData), has(self.userDataSecretRef)].filter(x,
                        x).size() <= 1'
                    - message: set only one of securityGroupIDs, securityGroupIDRefs
                        and securityGroupIDSelector
                      rule: '[(has(self.securityGroupIDs) && size(self.securityGroupIDs)
                        > 0), (has(self.securityGroupIDRefs) && size(self.securityGroupIDRefs)
                        > 0), has(self.securityGroupIDSelector)].filter(x, x).size()
                        <= 1'
                    - fieldPath: .networkInterfaces
                      message: 'with networkInterfaces, AWS takes security groups
                        only from each interface: move securityGroupIDs to the interface''s
                        groups'
                      rule: '!has(self.networkInterfaces) || size(self.networkInterfaces)
                        == 0 || !((has(self.securityGroupIDs) && size(self.securityGroupIDs)
                        > 0) || (has(self.securityGroupIDRefs) && size(self.securityGroupIDRefs)
                        > 0) || has(self.securityGroupIDSelector))'
                  tags:
                    description: |-
                      Tags of the template itself, which make no new version. Tags that others
                      made are left alone. Instances are tagged by launchTemplateData.tagSpecifications.
                    items:
                      description: A TemplateTag is a key and a value on a launch
                        template, or on what it launches.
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
                    - message: 'too many tags: AWS allows 50, and the provider''s
                        owner tag is one of them'
                      rule: size(self) <= 49
                    - message: the owner tag is set by the provider
                      rule: self.all(t, t.key != 'autoscaling.aws.m.crossplane.io/owner')
                type: object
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
            - fieldPath: .forProvider.launchTemplateData
              message: launchTemplateData is required, in forProvider or initProvider
              rule: '!self.managementPolicies.exists(p, p == ''*'' || p == ''Create'')
                || has(self.forProvider.launchTemplateData) || has(self.forProvider.imageFrom)
                || self.?initProvider.?launchTemplateData.hasValue()'
          status:
            default:
              observedGeneration: -1
            description: Status is the observed state of the template.
            properties:
              accountID:
                description: AccountID is the AWS account that the resource is in.
                  Nothing is written to another.
                type: string
              atProvider:
                description: AtProvider is the template as AWS last described it.
                properties:
                  createTime:
                    description: CreateTime is when the template was created.
                    format: date-time
                    type: string
                  defaultVersion:
                    description: DefaultVersion is the number that $Default stands
                      for.
                    format: int64
                    type: integer
                  id:
                    description: ID of the template.
                    type: string
                  latestVersion:
                    description: |-
                      LatestVersion is the number that referring groups follow. It moves only to a
                      version that the provider made, or found when it took the template over. For a
                      template that it only observes, it is AWS's latest.
                    format: int64
                    type: integer
                  launchTemplateData:
                    description: |-
                      LaunchTemplateData is the latest version, without its user data. It has the
                      shape of the spec's field.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  launchTemplateName:
                    description: LaunchTemplateName is the template's name in AWS.
                    type: string
                  tags:
                    additionalProperties:
                      type: string
                    description: Tags lists all of the template's tags, whoever made
                      them.
                    type: object
                  userDataSecretVersion:
                    description: |-
                      UserDataSecretVersion is the resourceVersion of the user data's Secret that
                      this status is about.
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
              image:
                description: Image says which image is in use and which waits, if
                  the spec has imageFrom.
                properties:
                  architecture:
                    description: Architecture is that of the current image, as EC2
                      last showed it.
                    type: string
                  current:
                    description: Current is the image of the version that groups follow.
                    properties:
                      creationDate:
                        description: CreationDate is unset if EC2 does not show the
                          image.
                        format: date-time
                        type: string
                      id:
                        description: ID is the image's in EC2.
                        type: string
                      name:
                        description: Name is the image's in EC2.
                        type: string
                    required:
                    - id
                    type: object
                  failed:
                    description: Failed lists the last images whose rollout failed
                      or was aborted. They are not taken again.
                    items:
                      type: string
                    type: array
                  fromParameter:
                    description: FromParameter is true if the parameter has named
                      the current image.
                    type: boolean
                  history:
                    description: History lists the images that the parameter was seen
                      to name, oldest first, without those that it recalled.
                    items:
                      description: An Image is an AMI.
                      properties:
                        creationDate:
                          description: CreationDate is unset if EC2 does not show
                            the image.
                          format: date-time
                          type: string
                        id:
                          description: ID is the image's in EC2.
                          type: string
                        name:
                          description: Name is the image's in EC2.
                          type: string
                      required:
                      - id
                      type: object
                    type: array
                  parameter:
                    description: Parameter is the one that History is about.
                    type: string
                  rolledOut:
                    description: RolledOut is the last image that every following
                      group came to run.
                    properties:
                      creationDate:
                        description: CreationDate is unset if EC2 does not show the
                          image.
                        format: date-time
                        type: string
                      id:
                        description: ID is the image's in EC2.
                        type: string
                      name:
                        description: Name is the image's in EC2.
                        type: string
                    required:
                    - id
                    type: object
                  waiting:
                    description: Waiting is the image that is to be taken next.
                    properties:
                      creationDate:
                        description: CreationDate is unset if EC2 does not show the
                          image.
                        format: date-time
                        type: string
                      dueTime:
                        description: DueTime is when it is minAge old.
                        format: date-time
                        type: string
                      id:
                        description: ID is the image's in EC2.
                        type: string
                      name:
                        description: Name is the image's in EC2.
                        type: string
                      waitingFor:
                        description: WaitingFor names the groups that must first finish
                          with the current image, if any.
                        type: string
                    required:
                    - dueTime
                    - id
                    type: object
                type: object
              lastHandledReconcileAt:
                description: |-
                  LastHandledReconcileAt holds the value of the most recent
                  reconcile-requested-at annotation token that the controller has
                  processed. Users can compare this to the annotation to determine
                  whether a reconcile request has been handled.
                type: string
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
      status: {}
