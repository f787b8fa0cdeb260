# A web fleet behind a target group. The policy sets its size, so the starting
# size is in initProvider.
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata:
  name: web
  namespace: default
spec:
  forProvider:
    region: eu-west-1
    launchTemplateData:
      imageID: ami-0123456789abcdef0
      instanceType: c7i.large
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata:
  name: web
  namespace: default
spec:
  initProvider:
    desiredCapacity: 3
  forProvider:
    region: eu-west-1
    minSize: 2
    maxSize: 20
    launchTemplate:
      launchTemplateIDRef: {name: web}
    vpcZoneIdentifier: [subnet-0123456789abcdefa, subnet-0123456789abcdefb]
    targetGroupARNs:
      - arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/0123456789abcdef
    healthCheckType: ELB
    healthCheckGracePeriod: 120
    defaultInstanceWarmup: 60
    enabledMetrics: [GroupDesiredCapacity, GroupInServiceInstances]
    scalingPolicies:
      - policyName: cpu
        policyType: TargetTrackingScaling
        targetTrackingConfiguration:
          targetValue: 55
          predefinedMetricSpecification: {predefinedMetricType: ASGAverageCPUUtilization}
