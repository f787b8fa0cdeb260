package observability

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// loggedWrites returns "operation cause result paths" for each write in the log.
func (w world) loggedWrites() []string {
	var all []string
	for _, text := range w.Log.Lines() {
		var line struct {
			Msg, Resource, Operation, RequestID, Cause, Result string
			Generation                                         int64
			Paths                                              []string
		}
		if w.Expect(json.Unmarshal([]byte(text), &line)).To(Succeed()); line.Msg == "AWS write" {
			w.Expect(line).To(And(HaveField("Resource", HavePrefix(w.Namespace)), HaveField("RequestID", Not(BeEmpty())),
				HaveField("Generation", Not(BeZero()))), text)
			all = append(all, fmt.Sprintf("%s %s %s %s", line.Operation, line.Cause, line.Result,
				strings.ReplaceAll(strings.Join(line.Paths, ","), "spec.forProvider.", "")))
		}
	}
	return all
}

// The group is deleted before anything is asked, so its status cannot answer.
func TestEventsLogsAndMetricsTellOfAnIncident(t *testing.T) {
	w := newWorld(t)
	began := time.Now().Truncate(time.Second)
	w.settleFollowers("g")
	m := w.monitor(t)

	// An operator raises the maximum by hand, and the provider undoes it.
	w.Change("g", autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(20))})
	w.Eventually(w.Sizes("g")).Should(Equal([3]int32{0, 2, 10}))
	w.Eventually(w.Events).WithArguments("g").Should(ContainElement(ContainSubstring("maxSize")))
	w.Settle("g")

	// An edit loses a subnet, and AWS denies it once.
	w.Sim.Inject(awssim.Fault{Match: awssim.Operation(update), Code: "AccessDenied", Times: 1})
	w.SettleGroup("g", follows, "forProvider: {vpcZoneIdentifier: [subnet-0a]}")

	// A new image does not boot.
	w.Cloud.FailLaunchesOfVersion("nodes", 2, "The image does not boot.")
	w.applyTemplate(2)
	w.awaitRollout("g")
	w.endRollout("g", false, "Failed")
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())

	lines := w.loggedWrites()
	w.Expect(lines).To(HaveLen(len(w.Writes())), "each write is one line")
	w.Expect(lines).To(HaveExactElements(
		"CreateLaunchTemplate create success spec.forProvider",
		"CreateAutoScalingGroup create success spec.forProvider",
		"UpdateAutoScalingGroup drift success maxSize",
		"UpdateAutoScalingGroup spec rejected vpcZoneIdentifier",
		"UpdateAutoScalingGroup spec success vpcZoneIdentifier",
		"CreateLaunchTemplateVersion spec success launchTemplateData.imageID",
		"StartInstanceRefresh spec success launchTemplate.version",
		HavePrefix("UpdateAutoScalingGroup delete success"),
		"DeleteAutoScalingGroup delete success spec.forProvider",
	))

	story := []string{
		`CreatedExternalResource`,
		`UpdatedExternalResource: .*maxSize from 20 to 10`,
		`DisruptiveChange: .*vpcZoneIdentifier.*subnet-0b`,
		`CannotUpdateExternalResource: .*vpcZoneIdentifier.*AccessDenied`,
		`UpdatedExternalResource: .*vpcZoneIdentifier from`,
		`RolloutStarted: .*1.*2`,
		`RolloutFailed: .*does not boot`,
		`DeletedExternalResource`,
	}
	w.Eventually(func(g Gomega) {
		var list corev1.EventList
		g.Expect(w.Kube.Client.List(w.Ctx, &list, client.InNamespace(w.Namespace), client.MatchingFields{"involvedObject.name": "g"})).
			To(Succeed())
		// An event's name ends in the time of its first occurrence, in nanoseconds.
		slices.SortFunc(list.Items, func(a, b corev1.Event) int { return strings.Compare(a.Name, b.Name) })
		var told strings.Builder
		for _, e := range list.Items {
			g.Expect(e.FirstTimestamp.Time).To(BeTemporally(">=", began))
			fmt.Fprintf(&told, "%s: %s\n", e.Reason, e.Message)
		}
		g.Expect(told.String()).To(MatchRegexp(strings.Join(story, `(?s:.*)`)))
	}).Should(Succeed())
	w.Expect(w.Events("nodes")).To(ContainElement(ContainSubstring("imageID from ami-00000001 to ami-00000002")))

	m.reaches(`rollouts_total{result="failed"}`, 1)
	m.reaches(`aws_calls_total{operation="UpdateAutoScalingGroup",result="rejected"}`, 1)
	m.reaches(`drift_repairs_total{field="maxSize"}`, 1)
	m.reaches(`drift_repairs_total`, 1)
}
