# Change imageID to roll the nodes. If the new image fails, AWS rolls back, the
# group stays on the old version, and the RolledOut condition says why.
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata:
  name: rolling
  namespace: default
spec:
  forProvider:
    region: eu-west-1
    launchTemplateData:
      # An AMI ID: AWS cannot roll back a template that uses resolve:ssm.
      imageID: ami-0123456789abcdef0
      instanceType: m7i.large
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata:
  name: rolling
  namespace: default
spec:
  initProvider:
    desiredCapacity: 3
  forProvider:
    region: eu-west-1
    scalingMode: External
    minSize: 1
    maxSize: 10
    launchTemplate:
      launchTemplateIDRef: {name: rolling}
    vpcZoneIdentifier: [subnet-0123456789abcdefa, subnet-0123456789abcdefb]
    instanceRefresh:
      preferences:
        autoRollback: true
        skipMatching: true
        minHealthyPercentage: 100
        maxHealthyPercentage: 150
    # AWS does not drain Kubernetes nodes. This hook holds each instance while a
    # termination handler, which you must run, drains it and completes the hook.
    # To have the provider drain instead, set nodes: see docs/nodes.md.
    lifecycleHooks:
      - lifecycleHookName: drain
        lifecycleTransition: autoscaling:EC2_INSTANCE_TERMINATING
        heartbeatTimeout: 900
        defaultResult: CONTINUE
    tags:
      - {key: aws-node-termination-handler/managed, value: "true", propagateAtLaunch: true}
