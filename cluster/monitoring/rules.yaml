# Alerts for the Prometheus Operator. For plain Prometheus, use what is under
# spec as a rule file. The thresholds suit the default --poll of 30s.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: provider-aws-autoscaling
  namespace: crossplane-system
spec:
  groups:
    - name: provider-aws-autoscaling
      rules:
        - alert: AutoScalingSweepStale
          expr: max by (region, resource) (provider_aws_autoscaling_last_sweep_age_seconds{resource=~"groups|templates"}) > 300
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: The provider has not read {{ $labels.resource }} in {{ $labels.region }} for 10 minutes.
            description: Drift goes unseen there. The Synced condition of the resources says why.
        - alert: AutoScalingThrottled
          expr: sum by (region, service) (rate(provider_aws_autoscaling_aws_throttles_total[5m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: AWS keeps throttling {{ $labels.service }} in {{ $labels.region }}.
            description: cluster-autoscaler shares this limit. Find the busiest caller in CloudTrail, or lower --max-aws-rate.
        - alert: AutoScalingCallsFailing
          # A call that keeps failing is retried only every 5 minutes.
          expr: sum by (region, operation) (rate(provider_aws_autoscaling_aws_calls_total{result=~"rejected|error"}[10m])) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.operation }} keeps failing in {{ $labels.region }}."
            description: Look for resources with Synced=False.
        - alert: AutoScalingDriftKeepsReturning
          expr: sum by (kind, field) (increase(provider_aws_autoscaling_drift_repairs_total[1h])) > 10
          labels: {severity: warning}
          annotations:
            summary: The provider keeps repairing {{ $labels.kind }} field {{ $labels.field }}.
            description: Another party writes this field too. For desiredCapacity, set scalingMode to External.
        - alert: AutoScalingRolloutFailed
          expr: max by (reason) (provider_aws_autoscaling_rollout_groups{reason=~"Failed|RecordUnreadable|InvalidWindow"}) > 0
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} groups have a rollout that stopped as {{ $labels.reason }}."
            description: Later waves wait for them. The ROLLOUT column of kubectl get asg -A finds them, and their RolledOut condition says why.
        - alert: AutoScalingRolloutStuck
          # AWS itself fails a refresh that is blocked for an hour.
          expr: max(provider_aws_autoscaling_rollout_progress_age_seconds) > 7200
          labels: {severity: warning}
          annotations:
            summary: A rollout has made no progress for {{ $value | humanizeDuration }}.
            description: The ROLLOUT column of kubectl get asg -A finds it. Look at its RolledOut and Synced conditions, its hooks and its suspended processes.
        - alert: AutoScalingDrainBlocked
          # If another party ends the instance, this leaves time to act before the default drainTimeout of 15m.
          expr: max(provider_aws_autoscaling_drain_blocked_groups) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} groups have a node that cannot be drained."
            description: Their DrainBlocked condition names the node, the pod, what holds it, and any deadline.
        - alert: AutoScalingClusterUnreachable
          expr: max(provider_aws_autoscaling_cluster_unreachable_groups) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} groups cannot reach the cluster of their nodes."
            description: Their rollouts wait, and their nodes are not drained. The ClusterReachable condition says why.
        - alert: AutoScalingNodesUnready
          # This is longer than the default repair.after of 15m, and the repair itself.
          expr: max(provider_aws_autoscaling_nodes_unready) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} instances in service have no node, or one that is not Ready."
            description: The NODES column of kubectl get asg -A finds their groups, and the NodesReady condition names them.
        - alert: AutoScalingImageOld
          expr: max(provider_aws_autoscaling_oldest_image_age_seconds) > 30 * 86400
          labels: {severity: warning}
          annotations:
            summary: Some nodes run an image that is {{ $value | humanizeDuration }} old.
            description: kubectl asg status -A shows each group's image. Its template's status.image says what waits, and for what.
