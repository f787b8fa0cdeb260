package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func TestBadInputIsRefusedAtApply(t *testing.T) {
	list := func(n int, format string) string {
		var all []string
		for i := range n {
			all = append(all, fmt.Sprintf(format, i))
		}
		return strings.Join(all, ",")
	}
	autoscaler := func(fields string) string {
		return "forProvider: {scalingMode: External, clusterAutoscaler: {clusterName: c, " + fields + "}}"
	}
	schedule := func(fields string) string {
		return `forProvider: {scheduledActions: [{scheduledActionName: s, recurrence: "0 8 * * *", ` + fields + "}]}"
	}
	const requirements = "{instanceRequirements: {vcpuCount: {min: 1}, memoryMiB: {min: 1}}}"
	cases := map[string]struct {
		specs      []string
		path, says string
	}{
		"min above max": {
			[]string{"forProvider: {minSize: 11}"}, "spec.forProvider.minSize", "must not be greater than maxSize",
		},
		"enforced size over max": {
			[]string{"forProvider: {desiredCapacity: 11}"}, "spec.forProvider.desiredCapacity", "between minSize and maxSize",
		},
		"enforced size under min": {
			[]string{"forProvider: {minSize: 2, desiredCapacity: 1}"}, "spec.forProvider.desiredCapacity", "between minSize and maxSize",
		},
		"size past int32":    {[]string{"forProvider: {maxSize: 4294967296}"}, "spec.forProvider.maxSize", "2147483647"},
		"no max":             {[]string{"forProvider: {maxSize: null}"}, "spec.forProvider.maxSize", "is required"},
		"no launch source":   {[]string{"forProvider: {launchTemplate: null}"}, "spec.forProvider", "a launch source is required"},
		"two launch sources": {[]string{"forProvider: {launchConfigurationName: c}"}, "spec.forProvider", "one launch source"},
		"template ID and name": {[]string{"forProvider: {launchTemplate: {launchTemplateID: lt-1}}"}, "spec.forProvider.launchTemplate",
			"only one of launchTemplateID"},
		"version without template": {
			[]string{"forProvider: {launchTemplate: {launchTemplateName: null}}"}, "spec.forProvider.launchTemplate", "say which template",
		},
		"policy without template": {[]string{"forProvider: {launchTemplate: null, mixedInstancesPolicy: {}}"},
			"spec.forProvider.mixedInstancesPolicy", "needs launchTemplate"},
		"value beside a selector": {
			[]string{"forProvider: {vpcZoneIdentifierSelector: {}}"}, "spec.forProvider", "only one of vpcZoneIdentifier",
		},
		"zones beside subnets": {
			[]string{"forProvider: {availabilityZones: [eu-west-1a]}"}, "spec.forProvider", "zones from the subnets",
		},
		"joined subnets": {
			[]string{`forProvider: {vpcZoneIdentifier: ["a,b"]}`}, "spec.forProvider.vpcZoneIdentifier[0]", "should match",
		},
		"reserved tag": {
			[]string{`initProvider: {tags: [{key: "AWS:x"}]}`}, "spec.initProvider.tags[0].key", "reserved by AWS",
		},
		"long tag key": {
			[]string{"forProvider: {tags: [{key: " + strings.Repeat("k", 129) + "}]}"}, "spec.forProvider.tags[0].key", "128",
		},
		"no room for the owner": {
			[]string{"forProvider: {tags: [" + list(50, "{key: k%d}") + "]}"}, "spec.forProvider.tags", "too many tags",
		},
		"too many target groups": {
			[]string{"forProvider: {targetGroupARNs: [" + list(51, "a%d") + "]}"}, "spec.forProvider.targetGroupARNs", "at most 50",
		},
		"short lifetime": {
			[]string{"forProvider: {maxInstanceLifetime: 60}"}, "spec.forProvider.maxInstanceLifetime", "at least 86400",
		},
		"pools for another strategy": {
			[]string{mixed("", "spotAllocationStrategy: capacity-optimized, spotInstancePools: 2")},
			"instancesDistribution.spotInstancePools", "only to the spotAllocationStrategy lowest-price",
		},
		"some weights": {[]string{mixed(`{instanceType: a, weightedCapacity: "1"}, {instanceType: b}`, "")}, "launchTemplate.overrides",
			"all overrides or on none"},

		"autoscaler in Managed mode": {[]string{"forProvider: {clusterAutoscaler: {clusterName: c}}"}, "spec.forProvider.clusterAutoscaler",
			"needs scalingMode: External"},
		"autoscaler beside a policy": {
			[]string{autoscaler(""), cpuPolicy(50)}, "spec.forProvider.clusterAutoscaler", "cannot be combined with scalingPolicies",
		},
		"too many labels": {
			[]string{autoscaler("labels: {" + list(48, "l%d: v") + "}")}, "spec.forProvider.clusterAutoscaler", "too many tags",
		},
		"long label": {[]string{autoscaler("labels: {" + strings.Repeat("l", 83) + ": v}")},
			"spec.forProvider.clusterAutoscaler.labels", "82 characters"},
		"long label value": {
			[]string{autoscaler("labels: {l: " + strings.Repeat("v", 257) + "}")}, "spec.forProvider.clusterAutoscaler.labels.l", "256",
		},
		"bad quantity": {
			[]string{autoscaler("resources: {memory: lots}")}, "spec.forProvider.clusterAutoscaler.resources.memory", "should match",
		},

		"policy against an enforced size": {[]string{cpuPolicy(50), "forProvider: {desiredCapacity: 1}"},
			"spec.forProvider.desiredCapacity", "move desiredCapacity to initProvider"},
		"schedule against an enforced size": {[]string{schedule("desiredCapacity: 0"), "forProvider: {desiredCapacity: 1}"},
			"spec.forProvider.desiredCapacity", "move desiredCapacity to initProvider"},
		"schedule against an enforced min": {[]string{schedule("minSize: 2")}, "spec.forProvider.minSize", "move minSize to initProvider"},
		"schedule against an enforced max": {[]string{schedule("maxSize: 2")}, "spec.forProvider.maxSize", "move maxSize to initProvider"},
		"time that Go cannot decode": {
			[]string{schedule(`desiredCapacity: 1, startTime: "2030-01-01t00:00:00z"`)}, "scheduledActions[0].startTime", "should match",
		},
		"field of another policy type": {[]string{strings.Replace(cpuPolicy(50), "cpu,", "cpu, cooldown: 5,", 1)},
			"scalingPolicies[0].cooldown", "only to SimpleScaling"},

		"refresh with $Latest": {[]string{"forProvider: {instanceRefresh: {}, launchTemplate: {version: $Latest}}"},
			"spec.forProvider.launchTemplate.version", "nothing would start a refresh"},
		"refresh with no version": {[]string{"forProvider: {instanceRefresh: {}, launchTemplate: {version: null}}"},
			"spec.forProvider.launchTemplate.version", "nothing would start a refresh"},
		"refresh with mixed $Default": {[]string{
			strings.Replace(mixed("", ""), `"1"`, "$Default", 1), "forProvider: {instanceRefresh: {}}",
		}, "launchTemplateSpecification.version", "nothing would start a refresh"},
		"refresh with an override's $Latest": {
			[]string{mixed("{launchTemplateSpecification: {launchTemplateName: abc, version: $Latest}}", ""),
				"forProvider: {instanceRefresh: {}}"}, "launchTemplate.overrides", "nothing would start a refresh",
		},
		"rollback with requirements": {[]string{
			mixed(requirements, ""), "forProvider: {instanceRefresh: {preferences: {autoRollback: true}}}",
		}, "instanceRefresh.preferences", "neither autoRollback"},
	}
	w := world(t, harness.Options{Stopped: true})
	for name, c := range cases {
		w.Expect(w.TryGroup("g", c.specs...)).To(MatchError(And(ContainSubstring(c.path), ContainSubstring(c.says))), name)
	}

	// A size that is not enforced may lie outside the bounds.
	w.ApplyGroup("g", "forProvider: {scalingMode: External, desiredCapacity: 99}, initProvider: {desiredCapacity: 99}")
	w.Expect(w.TryGroup("g", "forProvider: {region: us-east-1}")).To(MatchError(ContainSubstring("region cannot be changed")))

	duplicate, err := harness.GroupManifest("twice", "forProvider: {tags: [{key: a}, {key: a}]}")
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(w.Kube.KubectlWithInput(w.Ctx, duplicate, "-n", w.Namespace, "apply", "-f", "-")).Error().
		To(MatchError(ContainSubstring("each key may appear only once")))
}

func TestAwkwardTextReachesAWSUnchanged(t *testing.T) {
	w := world(t)
	const text = "é 東京 🙂, a&b=c <x> \"q\" +%20\nnext\r\n\tend "
	name := `a&b=<c>,"d"+%20`
	spec := func(value string) string {
		return fmt.Sprintf("forProvider: {tags: [{key: %q, value: %q}]}", "k é,&<", value)
	}
	w.Stop()
	w.ApplyGroup("g", spec(text))
	w.Annotate(w.Group("g"), externalName, name)
	w.Start()
	w.Settle("g")
	w.Expect(w.Tags(name)).To(HaveKeyWithValue("k é,&<", text))

	// AWS counts characters, not bytes.
	long := strings.Repeat("東", 256)
	w.SettleGroup("g", spec(long))
	w.Expect(w.Tags(name)).To(HaveKeyWithValue("k é,&<", long))
	w.Rests()
}

func TestManifestsAsPeopleSaveThem(t *testing.T) {
	w := world(t)
	const clean = `apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata:
  name: NAME
spec:
  providerConfigRef: {kind: ProviderConfig, name: default}
  forProvider:
    region: eu-west-1
    minSize: 0
    maxSize: 3
    launchTemplate:
      launchTemplateName: base
    vpcZoneIdentifier:
      - subnet-0a
    tags:
      - key: note
        value: |
          two
          lines
`
	utf16 := []byte{0xff, 0xfe}
	for _, b := range []byte(strings.ReplaceAll(strings.Replace(clean, "NAME", "utf16", 1), "\n", "\r\n")) {
		utf16 = append(utf16, b, 0)
	}
	for name, manifest := range map[string]string{
		"clean":    clean,
		"crlf":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"bom":      "\ufeff" + clean,
		"utf16":    string(utf16),
		"comments": "# Workers\n---\n" + strings.Replace(clean, "maxSize: 3", "maxSize:   3   # for now", 1) + "\n---\n",
	} {
		file := filepath.Join(t.TempDir(), "group.yaml")
		w.Expect(os.WriteFile(file, []byte(strings.Replace(manifest, "NAME", name, 1)), 0o600)).To(Succeed())
		w.Expect(w.Kube.Kubectl(w.Ctx, "-n", w.Namespace, "apply", "-f", file)).Error().NotTo(HaveOccurred(), name)
		w.Settle(name)
		w.Expect(w.Tags(name)).To(HaveKeyWithValue("note", "two\nlines\n"), name)
		w.Expect(w.Sizes(name)()).To(Equal([3]int32{0, 0, 3}), name)
	}
}
