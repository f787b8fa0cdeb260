package invariants

import (
	"fmt"
	"strings"
)

const (
	arnPrefix   = "arn:aws:"
	account     = ":123456789012:"
	lattice     = arnPrefix + "vpc-lattice:eu-west-1" + account + "targetgroup/tg-a"
	hookRole    = arnPrefix + "iam:" + account + "role/hooks"
	linkedRole  = arnPrefix + "iam:" + account + "role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"
	topicPrefix = arnPrefix + "sns:eu-west-1" + account
	topics      = topicPrefix + "a " + topicPrefix + "b"
)

func targetGroups(n int) string {
	arns := make([]string, n)
	for i := range arns {
		arns[i] = fmt.Sprintf("%selasticloadbalancing:eu-west-1%stargetgroup/%c/1", arnPrefix, account, 'a'+i)
	}
	return strings.Join(arns, " ")
}

// values lists what each field is drawn from, by its JSON name or by Type.name.
// `""` is the empty string, and "-" is for a field that is not drawn by itself.
// The pools are small, so that forProvider, initProvider and other parties meet
// on the same keys. Any minimum, size and maximum fit together.
var values = map[string]string{
	"nodes": "-", // It needs a cluster, so TestDrains covers it.
	// A group does not converge while these hold it. test/loop and test/plugin draw them.
	"windows": "-", "freezes": "-",

	"region": "eu-west-1", "scalingMode": "Managed External", "maxSizeReduction": "Immediate Gradual",
	"minSize": "0 1 2", "desiredCapacity": "2 3 4", "maxSize": "4 5 8", "desiredCapacityType": "units vcpu",

	// A template's ID is not known yet, so its name stands in for it.
	"launchTemplateID": "base other", "launchTemplateName": "base other", "version": "1 2 3 $Latest $Default",
	"launchConfigurationName": "old older",
	"instanceType":            "m5.large m6i.large c5.xlarge", "weightedCapacity": "1 2", "imageID": "ami-0000000a ami-0000000b",
	"onDemandAllocationStrategy": "lowest-price prioritized", "onDemandBaseCapacity": "0 1",
	"onDemandPercentageAboveBaseCapacity": "0 50 100",
	"spotAllocationStrategy":              "lowest-price capacity-optimized price-capacity-optimized", "spotInstancePools": "2 3",
	"spotMaxPrice":        `0.5 ""`,
	"targetCapacityTypes": "on-demand-capacity-reservation on-demand",

	"min": "0 1", "max": "4096 8192", "cpuManufacturers": "amd intel", "instanceGenerations": "current previous",
	"allowedInstanceTypes": "c* m*", "excludedInstanceTypes": "g* t*", "bareMetal": "included excluded",
	"burstablePerformance": "included excluded",
	"localStorage":         "included required", "localStorageTypes": "hdd ssd", "instanceFamily": "c6i m6i",
	"acceleratorManufacturers": "amd nvidia", "acceleratorNames": "a100 t4", "acceleratorTypes": "fpga gpu",
	"onDemandMaxPricePercentageOverLowestPrice": "20 30", "spotMaxPricePercentageOverLowestPrice": "50 100",
	"maxSpotPriceAsPercentageOfOptimalOnDemandPrice": "80 90",

	"vpcZoneIdentifier": "subnet-0a subnet-0b subnet-0c", "availabilityZones": "eu-west-1a eu-west-1b eu-west-1c",
	"availabilityZoneIDs":             "euw1-az1 euw1-az2 euw1-az3",
	"capacityDistributionStrategy":    "balanced-only balanced-best-effort",
	"impairedZoneHealthCheckBehavior": "ReplaceUnhealthy IgnoreUnhealthy",
	"placementGroup":                  `spread rack ""`, "capacityReservationPreference": "capacity-reservations-first none default",
	"capacityReservationIDs": "cr-a cr-b", "capacityReservationResourceGroupARNs": "arn:reservations-a arn:reservations-b",

	"context": `one two ""`, "defaultCooldown": "0 60 300", "defaultInstanceWarmup": "-1 0 30",
	"deletionProtection": "none prevent-force-deletion prevent-all-deletion", "healthCheckType": "EC2 ELB EC2,ELB ELB,EBS",
	"healthCheckGracePeriod": "0 60 300",
	"terminateHookAbandon":   "retain terminate", "minHealthyPercentage": "50 90", "maxHealthyPercentage": "110 150",
	"maxInstanceLifetime":  "0 31536000",
	"serviceLinkedRoleARN": linkedRole + " " + linkedRole + "_a", "terminationPolicies": "OldestInstance AllocationStrategy Default",

	"key": "team cost é,&<", "value": `a b "" ü,&<`,
	"clusterName": "prod test", "labels": "batch web", "resources": "1 20Gi", "effect": "NoSchedule NoExecute",
	"scaleDownUtilizationThreshold": "0 0.5", "scaleDownGPUUtilizationThreshold": "0.25 1", "scaleDownUnneededTime": "10m 1h",
	"scaleDownUnreadyTime": "20m 2h",

	// There are more target groups than one call takes.
	"targetGroupARNs": targetGroups(18), "loadBalancerNames": "classic-a classic-b",
	"identifier": targetGroups(2) + " classic-a " + lattice, "type": "elbv2",
	"suspendedProcesses": "AZRebalance AlarmNotification HealthCheck InstanceRefresh Launch Terminate",
	"enabledMetrics":     "GroupMaxSize GroupMinSize GroupTotalInstances",
	"topicARN":           topics, "notificationTypes": "autoscaling:EC2_INSTANCE_LAUNCH autoscaling:EC2_INSTANCE_TERMINATE",

	"lifecycleHookName": "join drain", "lifecycleTransition": "autoscaling:EC2_INSTANCE_LAUNCHING autoscaling:EC2_INSTANCE_TERMINATING",
	"heartbeatTimeout": "3600 7200", "defaultResult": "CONTINUE ABANDON", "notificationMetadata": "a b", "notificationTargetARN": topics,
	"roleARN":                  hookRole,
	"maxGroupPreparedCapacity": "-1 3 5", "poolState": "Stopped Running",

	// Schedules lie too far ahead to run.
	"scheduledActionName": "day night", "recurrence": "set", "timeZone": "UTC Europe/Paris", "startTime": "2090 2091",
	"endTime": "2098 2099",

	"policyName": "up down", "policyType": "SimpleScaling StepScaling TargetTrackingScaling PredictiveScaling",
	"adjustmentType": "ChangeInCapacity PercentChangeInCapacity", "scalingAdjustment": "0 1 2", "minAdjustmentMagnitude": "1 2",
	"cooldown":                 "0 60",
	"metricIntervalLowerBound": "-", "metricIntervalUpperBound": "-", "metricAggregationType": "Average Maximum",
	"estimatedInstanceWarmup": "0 60",
	"targetValue":             "40 62.5", "predefinedMetricType": "ASGAverageCPUUtilization", "resourceLabel": "app/a app/b",
	"metricName": "depth load", "namespace": "Queue", "name": "pool", "MetricDimension.value": "a b", "statistic": "Average Sum",
	"unit": "Count None", "period": "10 60",
	"id": "a b", "expression": "a+1 b*2", "label": "x y", "stat": "Average p90",
	"mode": "ForecastOnly ForecastAndScale", "schedulingBufferTime": "0 300", "maxCapacityBreachBehavior": "HonorMaxCapacity",
	"maxCapacityBuffer": "0 10",

	"wave": "0 1", "strategy": "Rolling", "alarms": "errors latency", "bakeTime": "0 60", "checkpointPercentages": "50 100",
	"checkpointDelay": "0 60", "instanceWarmup": "0 30",
	"scaleInProtectedInstances": "Refresh Wait", "standbyInstances": "Terminate Ignore Wait",

	"keyName": "ssh ops", "httpEndpoint": "enabled disabled", "httpTokens": "optional required", "httpPutResponseHopLimit": "1 2",
	"httpProtocolIPv6": "enabled disabled", "instanceMetadataTags": "enabled disabled", "securityGroupIDs": "sg-a sg-b sg-c",

	"userData": "#!/bin/sh #é,&<", "userDataSecretRef": "-", "arn": "arn:profile/a arn:profile/b",
	"licenseConfigurationARN": "arn:licence-a arn:licence-b",
	"resourceType":            "instance volume", "instanceInitiatedShutdownBehavior": "stop terminate",
	"hostnameType": "ip-name resource-name",
	"autoRecovery": "default disabled",
	"deviceName":   "/dev/xvda /dev/xvdb", "virtualName": "ephemeral0 ephemeral1", "noDevice": `""`, "volumeSize": "20 80",
	"volumeType": "gp3 io2",
	"iops":       "3000 4000", "throughput": "125 200", "kmsKeyID": "alias/a alias/b", "snapshotID": "snap-a snap-b",
	"volumeInitializationRate": "100 200",
	"deviceIndex":              "0", "networkCardIndex": "0", "interfaceType": "interface efa", "description": "a b", "groups": "sg-a sg-b",
	"subnetID":           "subnet-0a subnet-0b",
	"networkInterfaceID": "eni-a eni-b", "secondaryPrivateIPAddressCount": "0 1", "ipv4PrefixCount": "0 1", "ipv6AddressCount": "0 1",
	"ipv6PrefixCount": "0 1",
	"enaQueueCount":   "2 4", "tcpEstablishedTimeout": "60 120", "udpStreamTimeout": "60 120", "udpTimeout": "30 60",
	"groupName": "spread rack", "groupID": "pg-a pg-b", "partitionNumber": "1 2", "availabilityZone": "eu-west-1a eu-west-1b",
	"availabilityZoneID": "euw1-az1 euw1-az2",
	"tenancy":            "default host", "hostID": "h-a h-b", "hostResourceGroupARN": "arn:hosts-a arn:hosts-b",
	"affinity":  "default host",
	"coreCount": "1 2", "threadsPerCore": "1 2", "amdSEVSNP": "enabled disabled", "nestedVirtualization": "enabled disabled",
	"cpuCredits": "standard unlimited",
	"marketType": "spot", "maxPrice": "0.5 1", "spotInstanceType": "one-time persistent", "instanceInterruptionBehavior": "terminate stop",
	"TemplateCapacityReservation.capacityReservationPreference": "capacity-reservations-only open none",
	"bandwidthWeighting": "default vpc-1 ebs-1", "capacityReservationID": "cr-a cr-b",
	"capacityReservationResourceGroupARN": "arn:reservations-a arn:reservations-b",
}
