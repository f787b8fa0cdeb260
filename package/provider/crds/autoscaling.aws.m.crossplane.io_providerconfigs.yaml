---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: providerconfigs.autoscaling.aws.m.crossplane.io
spec:
  group: autoscaling.aws.m.crossplane.io
  names:
    categories:
    - crossplane
    - provider
    - aws
    kind: ProviderConfig
    listKind: ProviderConfigList
    plural: providerconfigs
    singular: providerconfig
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.credentials.source
      name: SOURCE
      type: string
    - jsonPath: .status.users
      name: USERS
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          A ProviderConfig says how the resources of one namespace reach an AWS account.
          It belongs to a tenant: it reads Secrets of its own namespace only, cannot use
          the provider pod's identity, files or environment, and cannot set an endpoint.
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
            description: Spec says which credentials to use.
            properties:
              assumeRoleChain:
                description: |-
                  AssumeRoleChain lists IAM roles to assume in order, each with the
                  credentials of the one before. The last role makes the calls.
                items:
                  description: AssumeRole is one step of a role chain.
                  properties:
                    externalID:
                      description: ExternalID is the value that the role's trust policy
                        asks for, if any.
                      maxLength: 1224
                      minLength: 1
                      pattern: ^[\w+=,.@:/-]*$
                      type: string
                    roleARN:
                      description: RoleARN is the role to assume, such as arn:aws:iam::111122223333:role/nodes.
                      maxLength: 2048
                      type: string
                      x-kubernetes-validations:
                      - message: must be the ARN of an IAM role, such as arn:aws:iam::111122223333:role/nodes
                        rule: self.matches('^arn:aws[a-z-]*:iam::[0-9]{12}:role/[!-~]+$')
                    roleSessionName:
                      description: RoleSessionName names the session in CloudTrail.
                        Defaults to provider-aws-autoscaling.
                      maxLength: 64
                      minLength: 2
                      pattern: ^[\w+=,.@-]*$
                      type: string
                  required:
                  - roleARN
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              credentials:
                description: Credentials that the provider starts from.
                properties:
                  secretRef:
                    description: |-
                      SecretRef names the key of a Secret that holds access keys in the format of
                      AWS's credentials file. It is for source Secret.
                    properties:
                      key:
                        description: Key in the Secret's data.
                        maxLength: 253
                        pattern: ^[-._a-zA-Z0-9]+$
                        type: string
                      name:
                        description: Name of the Secret.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                      namespace:
                        description: |-
                          Namespace of the Secret. A ClusterProviderConfig must give it. A
                          ProviderConfig can leave it out, and can name no namespace but its own.
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - key
                    - name
                    type: object
                  source:
                    description: |-
                      Source of the credentials. Secret reads access keys from secretRef.
                      WebIdentity trades an OIDC token for a role. The rest use the provider pod's
                      own identity, and only a ClusterProviderConfig can name them: IRSA (IAM roles
                      for service accounts), PodIdentity (EKS Pod Identity) and InjectedIdentity
                      (the AWS SDK's default chain).
                    enum:
                    - Secret
                    - IRSA
                    - PodIdentity
                    - WebIdentity
                    - InjectedIdentity
                    type: string
                  webIdentity:
                    description: WebIdentity names the role and the token for source
                      WebIdentity.
                    properties:
                      roleARN:
                        description: RoleARN is the role to assume, such as arn:aws:iam::111122223333:role/nodes.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be the ARN of an IAM role, such as arn:aws:iam::111122223333:role/nodes
                          rule: self.matches('^arn:aws[a-z-]*:iam::[0-9]{12}:role/[!-~]+$')
                      roleSessionName:
                        description: RoleSessionName names the session in CloudTrail.
                          Defaults to provider-aws-autoscaling.
                        maxLength: 64
                        minLength: 2
                        pattern: ^[\w+=,.@-]*$
                        type: string
                      tokenFile:
                        description: |-
                          TokenFile is the path of the token in the provider's pod. It is read again at
                          each renewal. Only a ClusterProviderConfig can set it.
                        maxLength: 4096
                        minLength: 1
                        type: string
                      tokenSecretRef:
                        description: TokenSecretRef names the key of a Secret that
                          holds the token.
                        properties:
                          key:
                            description: Key in the Secret's data.
                            maxLength: 253
                            pattern: ^[-._a-zA-Z0-9]+$
                            type: string
                          name:
                            description: Name of the Secret.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                            type: string
                          namespace:
                            description: |-
                              Namespace of the Secret. A ClusterProviderConfig must give it. A
                              ProviderConfig can leave it out, and can name no namespace but its own.
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - roleARN
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of tokenSecretRef and tokenFile
                      rule: has(self.tokenSecretRef) != has(self.tokenFile)
                required:
                - source
                type: object
                x-kubernetes-validations:
                - message: source Secret needs secretRef
                  rule: self.source != 'Secret' || has(self.secretRef)
                - message: secretRef is used only with source Secret
                  rule: self.source == 'Secret' || !has(self.secretRef)
                - message: source WebIdentity needs webIdentity
                  rule: self.source != 'WebIdentity' || has(self.webIdentity)
                - message: webIdentity is used only with source WebIdentity
                  rule: self.source == 'WebIdentity' || !has(self.webIdentity)
              endpoint:
                description: Endpoint replaces AWS's public endpoints. Only a ClusterProviderConfig
                  can set it.
                properties:
                  url:
                    description: URL that receives every request to AWS, in every
                      region.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: must be an http or https URL with no user or query,
                        such as https://aws.example.com
                      rule: self.matches('^https?://[^/@?# ]+(/[^?# ]*)?$')
                required:
                - url
                type: object
              eventQueues:
                description: |-
                  EventQueues lists SQS queues that EventBridge feeds. With one, this config's groups
                  in its region learn of Spot warnings and of changes within seconds. The provider
                  deletes every message, so nothing else may read the queue.
                items:
                  description: An EventQueue is an SQS queue, such as cluster/events/queue.yaml
                    makes.
                  properties:
                    region:
                      description: Region of the queue, and of the groups that it
                        is about.
                      maxLength: 40
                      pattern: ^[a-z]+(-[a-z]+)+-[0-9]+$
                      type: string
                    url:
                      description: 'URL of the queue. It only names the queue: requests
                        go to the config''s endpoint.'
                      maxLength: 512
                      type: string
                      x-kubernetes-validations:
                      - message: must be a queue's URL, such as https://sqs.eu-west-1.amazonaws.com/111122223333/nodes
                        rule: self.matches('^https?://[^/@?# ]+/[^?# ]+$')
                  required:
                  - region
                  - url
                  type: object
                maxItems: 40
                nullable: true
                type: array
                x-kubernetes-list-map-keys:
                - url
                x-kubernetes-list-type: map
            required:
            - credentials
            type: object
            x-kubernetes-validations:
            - fieldPath: .credentials.source
              message: 'a ProviderConfig cannot use the provider pod''s identity:
                use Secret or WebIdentity, or a ClusterProviderConfig'
              rule: self.credentials.source in ['Secret', 'WebIdentity']
            - fieldPath: .credentials.webIdentity.tokenFile
              message: 'a ProviderConfig cannot read the provider pod''s files: use
                tokenSecretRef, or a ClusterProviderConfig'
              rule: '!has(self.credentials.webIdentity) || !has(self.credentials.webIdentity.tokenFile)'
            - fieldPath: .endpoint
              message: 'a ProviderConfig cannot set an endpoint: remove it, or use
                a ClusterProviderConfig'
              rule: '!has(self.endpoint)'
          status:
            description: Status says how many resources use this config.
            properties:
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
              users:
                description: Users of this provider configuration.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
