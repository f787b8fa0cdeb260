package kubestatus

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"
)

// object takes an apiVersion and a kind, and the other fields as YAML.
func object(t *testing.T, kind, fields string) Object {
	t.Helper()
	apiVersion, kind, _ := strings.Cut(kind, " ")
	data, err := yaml.YAMLToJSON([]byte("{apiVersion: '" + apiVersion + "', kind: " + kind + ", " + fields + "}"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	s := &structpb.Struct{}
	NewWithT(t).Expect(s.UnmarshalJSON(data)).To(Succeed())
	return Object{s}
}

func TestUnready(t *testing.T) {
	const (
		ready   = ""
		two     = `spec: {replicas: 2}, `
		edited  = `metadata: {generation: 5}, `
		unseen  = "its controller has not seen generation 5"
		revised = `currentRevision: a, updateRevision: b, replicas: 2, readyReplicas: 2`
		same    = `currentRevision: a, updateRevision: a, `
	)
	conditions := func(list string) string { return `status: {conditions: [` + list + `]}` }

	for kind, cases := range map[string][]struct{ reason, fields, want string }{
		"apps/v1 Deployment": {
			{"Every pod is new and available.", edited + two +
				`status: {observedGeneration: 5, replicas: 2, updatedReplicas: 2, availableReplicas: 2}`, ready},
			{"The default is one replica.", `status: {updatedReplicas: 1}`, "0 of 1 pods are available"},
			{"Counts of zero are left out of the status.", edited + `spec: {replicas: 0}, status: {observedGeneration: 5}`, ready},
			{"No status is not a status of zero pods.", `spec: {replicas: 0}, status: {}`, "no status yet"},
			{"The status describes the spec before the edit.", edited + two +
				`status: {observedGeneration: 4, updatedReplicas: 2, availableReplicas: 2}`, unseen},
			{"It is in mid-update.", two + `status: {replicas: 2, updatedReplicas: 1, availableReplicas: 2}`, "1 of 2 pods are updated"},
			{"An old pod makes up the available count.", two + `status: {replicas: 3, updatedReplicas: 2, availableReplicas: 2}`,
				"has 3 pods and wants 2"},
			{"A stuck rollout says why.", conditions(`{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}`),
				"Progressing=False, ProgressDeadlineExceeded"},
			{"Its own condition outweighs the counts.",
				`status: {updatedReplicas: 1, availableReplicas: 1, conditions: [{type: Available, status: "False"}]}`, "Available=False"},
			{"Fields of the wrong type do not crash it.", `metadata: 1, spec: [], status: {updatedReplicas: x, conditions: [3]}`,
				"0 of 1 pods are updated"},
		},
		"apps/v1 StatefulSet": {
			{"Every pod has the one revision.", two + `status: {` + same + `currentReplicas: 2, readyReplicas: 2}`, ready},
			{"A pod is not ready.", two + `status: {` + same + `updatedReplicas: 2, readyReplicas: 1}`, "1 of 2 pods are ready"},
			{"minReadySeconds has not passed.", two + `status: {` + same + `updatedReplicas: 2, readyReplicas: 2, availableReplicas: 0}`,
				"0 of 2 pods are available"},
			{"A rollback has one pod to go.", two + `status: {` + same + `currentReplicas: 1, readyReplicas: 2}`,
				"1 of 2 pods are updated"},
			{"It is scaling down.", two + `status: {` + same + `replicas: 3, updatedReplicas: 3, readyReplicas: 3}`,
				"has 3 pods and wants 2"},
			{"It is in mid-update.", two + `status: {updatedReplicas: 1, ` + revised + `}`, "1 of 2 pods are updated"},
			{"The controller has not closed the update.", two + `status: {updatedReplicas: 2, ` + revised + `}`,
				"its update is not finished"},
			{"A partition keeps old pods on purpose.", `spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}}, status: ` +
				`{updatedReplicas: 1, ` + revised + `}`, ready},
			{"Pods above the partition must be new.", `spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}}, status: {` +
				revised + `}`, "0 of 1 pods are updated"},
			{"Under OnDelete, new pods are enough.",
				`spec: {replicas: 2, updateStrategy: {type: OnDelete}}, status: {updatedReplicas: 2, ` + revised + `}`, ready},
			{"The edit is unseen.", edited + `status: {observedGeneration: 4, currentReplicas: 1, readyReplicas: 1}`, unseen},
		},
		"apps/v1 DaemonSet": {
			{"Every node has a new pod.",
				`status: {desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberReady: 2, numberAvailable: 2}`, ready},
			{"No node matches.", edited + `status: {observedGeneration: 5, desiredNumberScheduled: 0}`, ready},
			{"The API server writes zeros before the controller has run.", edited +
				`status: {desiredNumberScheduled: 0, numberReady: 0}`, unseen},
			{"It is in mid-update.", `status: {desiredNumberScheduled: 2, updatedNumberScheduled: 1, numberReady: 2, numberAvailable: 2}`,
				"1 of 2 pods are updated"},
			{"A pod is not available.", `status: {desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberReady: 2, ` +
				`numberAvailable: 1}`, "1 of 2 pods are available"},
		},
		"apps/v1 ReplicaSet": {
			{"Every pod is available.", two + `status: {availableReplicas: 2}`, ready},
			{"A pod is missing.", two + `status: {availableReplicas: 1}`, "1 of 2 pods are available"},
			{"It cannot create pods.", conditions(`{type: ReplicaFailure, status: "True", message: quota}`), "ReplicaFailure=True: quota"},
			{"The edit is unseen.", edited + `status: {observedGeneration: 4, availableReplicas: 1}`, unseen},
		},
		"batch/v1 Job": {
			{"It is complete.", conditions(`{type: Complete, status: "True"}`), ready},
			{"Running is not done.", `status: {active: 1, ready: 1}`, "not complete"},
			{"It failed.", conditions(`{type: Failed, status: "True", reason: BackoffLimitExceeded}`), "Failed=True, BackoffLimitExceeded"},
			{"It is suspended.", conditions(`{type: Suspended, status: "True"}`), "Suspended=True"},
		},
		"batch/v1 CronJob": {
			{"Nothing is asked of a suspended one.", `spec: {suspend: true}`, ready},
			{"A run is under way.", `status: {active: [{name: a}]}`, ready},
			{"The last run succeeded.",
				`status: {lastScheduleTime: "2026-03-01T02:00:00Z", lastSuccessfulTime: "2026-03-01T02:00:00Z"}`, ready},
			{"Only an earlier run succeeded.", `status: {lastScheduleTime: "2026-03-02T02:00:00Z", lastSuccessfulTime: ` +
				`"2026-03-01T02:01:00Z"}`, "its last run did not succeed"},
			{"No run succeeded.", `status: {lastScheduleTime: "2026-03-02T02:00:00Z"}`, "its last run did not succeed"},
			{"It waits for its first run.", `status: {}`, "has not run yet"},
		},
		"v1 Pod": {
			{"It is ready.", conditions(`{type: Ready, status: "True"}`), ready},
			{"A finished pod has Ready=False.", `status: {phase: Succeeded, conditions: [{type: Ready, status: "False"}]}`, ready},
			{"It failed.", `status: {phase: Failed}`, "phase is Failed"},
			{"Running is not ready.", `status: {phase: Running}`, "no Ready condition"},
			{"A container says why.", `status: {containerStatuses: [{name: web, state: {waiting: {reason: ErrImagePull}}}]}`,
				"container web is waiting: ErrImagePull"},
			{"An older kubelet reports no generation.", edited + conditions(`{type: Ready, status: "True"}`), ready},
			{"The edit is unseen.", edited + `status: {observedGeneration: 4, conditions: [{type: Ready, status: "True"}]}`, unseen},
		},
		"v1 Service": {
			{"A cluster IP needs no controller.", ``, ready},
			{"A load balancer has an address.", `spec: {type: LoadBalancer}, status: {loadBalancer: {ingress: [{hostname: lb}]}}`, ready},
			{"A load balancer has none yet.", `spec: {type: LoadBalancer, clusterIP: 10.0.0.1}`, "no load balancer address"},
		},
		"networking.k8s.io/v1 Ingress": {
			{"It has an address.", `status: {loadBalancer: {ingress: [{ip: 10.0.0.1}]}}`, ready},
			{"It has none yet.", `status: {loadBalancer: {}}`, "no load balancer address"},
		},
		"v1 PersistentVolumeClaim": {
			{"It has a volume.", `status: {phase: Bound}`, ready},
			{"It has lost its volume.", `status: {phase: Lost}`, "phase is Lost"},
		},
		"autoscaling/v2 HorizontalPodAutoscaler": {
			{"It has metrics.", conditions(`{type: ScalingActive, status: "True"}`), ready},
			{"A limit shows that it works.", conditions(`{type: ScalingLimited, status: "True"}`), ready},
			{"A backoff is no failure.",
				conditions(`{type: AbleToScale, status: "False", reason: BackoffDownscale}, {type: ScalingActive, status: "True"}`), ready},
			{"Its target is gone.", conditions(`{type: AbleToScale, status: "False", reason: FailedGetScale}, {type: ScalingActive, ` +
				`status: "True"}`), "AbleToScale=False, FailedGetScale"},
			{"An old limit does not excuse missing metrics.",
				conditions(`{type: ScalingLimited, status: "True"}, {type: ScalingActive, status: "False"}`), "ScalingActive=False"},
			{"It is new.", ``, "no ScalingActive condition"},
		},
		"autoscaling/v1 HorizontalPodAutoscaler": {
			{"Its conditions are in an annotation.", `metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: ` +
				`'[{"type":"ScalingActive","status":"True"}]'}}`, ready},
		},
		"v1 Namespace": {
			{"It is active.", `status: {phase: Active}`, ready},
			{"It takes no new objects.", `status: {phase: Terminating}`, "phase is Terminating"},
		},
		"apiextensions.k8s.io/v1 CustomResourceDefinition": {
			{"It is served.", conditions(`{type: Established, status: "True"}`), ready},
			{"It is not served yet.", ``, "no Established condition"},
		},
		"v1 Secret": {
			{"Existing is enough.", ``, ready},
			{"It is on its way out.", `metadata: {deletionTimestamp: "2026-03-01T02:00:00Z"}`, "being deleted"},
		},
		"v1 ConfigMap":      {{"Existing is enough.", ``, ready}},
		"v1 ServiceAccount": {{"Existing is enough.", ``, ready}},
		"rbac.authorization.k8s.io/v1 ClusterRoleBinding": {{"Existing is enough.", ``, ready}},
	} {
		t.Run(kind, func(t *testing.T) {
			g := NewWithT(t)
			for _, tc := range cases {
				why, known := object(t, kind, tc.fields).Unready()
				g.Expect(known).To(BeTrue())
				g.Expect(why).To(Equal(tc.want), tc.reason)
			}
		})
	}
}

func TestKindOfAnotherGroupIsUnknown(t *testing.T) {
	for _, kind := range []string{
		"serving.knative.dev/v1 Service", "iam.aws.m.upbound.io/v1beta1 Role", "v1 Deployment", "apps/v1 Secret", " Secret",
	} {
		_, known := object(t, kind, "").Unready()
		NewWithT(t).Expect(known).To(BeFalse(), kind)
	}
}
