package integration

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

type logLine struct {
	Msg, Kind, Resource, Operation, RequestID, Result string
	Paths                                             []string
}

func loggedWrites(w *harness.World) []logLine {
	var writes []logLine
	for _, text := range w.Log.Lines() {
		var line logLine
		w.Expect(json.Unmarshal([]byte(text), &line)).To(Succeed())
		if line.Msg == "AWS write" {
			writes = append(writes, line)
		}
	}
	return writes
}

func TestEachWriteIsOneLogLine(t *testing.T) {
	const secret = "hunter2"
	w := world(t)
	w.SettleGroup("g")
	w.Sim.Inject(awssim.Fault{Match: awssim.Operation(update), Code: "AccessDenied", Times: 1})
	w.SettleGroup("g", "forProvider: {maxSize: 20}")
	l := launchTemplate{w, "nodes"}
	l.settle(1, "forProvider: {launchTemplateData: {userData: "+secret+"1}}")
	l.settle(2, "forProvider: {launchTemplateData: {userData: "+secret+"2}}")
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())

	lines := loggedWrites(w)
	w.Expect(lines).To(And(HaveLen(len(w.Writes())), HaveEach(HaveField("RequestID", HaveLen(36)))))
	for i := range lines {
		lines[i].Msg, lines[i].RequestID = "", ""
	}
	group := func(operation, path, result string) logLine {
		return logLine{Kind: "AutoScalingGroup", Resource: w.Namespace + "/g", Operation: operation, Paths: []string{path}, Result: result}
	}
	template := func(operation, path string) logLine {
		return logLine{
			Kind: "LaunchTemplate", Resource: w.Namespace + "/nodes", Operation: operation, Paths: []string{path}, Result: "success",
		}
	}
	w.Expect(lines).To(Equal([]logLine{
		group(create, "spec.forProvider", "success"),
		group(update, "spec.forProvider.maxSize", "rejected"),
		group(update, "spec.forProvider.maxSize", "success"),
		template("CreateLaunchTemplate", "spec.forProvider"),
		template("CreateLaunchTemplateVersion", "spec.forProvider.launchTemplateData.userData"),
		group(remove, "spec.forProvider", "success"),
	}))

	all := strings.Join(w.Log.Lines(), "\n")
	for _, unwanted := range []string{secret, base64.StdEncoding.EncodeToString([]byte(secret[:6])), "finalizer name"} {
		w.Expect(all).NotTo(ContainSubstring(unwanted))
	}
}
