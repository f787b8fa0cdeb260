package stack_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

func TestKubernetesKeepsDataAndIdentitiesOverARestart(t *testing.T) {
	stack.Require(t, stack.KubernetesPrograms...)
	g, ctx := NewWithT(t), t.Context()
	k, err := stack.StartKubernetes(stack.KubernetesOptions{})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(k.Stop()).To(Succeed()) })

	g.Expect(k.Client.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "kept"}})).To(Succeed())
	user, err := k.User("alice")
	g.Expect(err).NotTo(HaveOccurred())
	account, err := k.ServiceAccount(ctx, "default", "robot")
	g.Expect(err).NotTo(HaveOccurred())

	// An open watch must not hold up the restart.
	w, err := k.Client.Watch(context.WithoutCancel(ctx), &corev1.ConfigMapList{})
	g.Expect(err).NotTo(HaveOccurred())
	defer w.Stop()
	g.Expect(k.RestartAPIServer()).To(Succeed())

	g.Expect(k.Kubectl(ctx, "get", "configmap", "kept", "-o", "name")).To(Equal("configmap/kept\n"))
	for name, access := range map[string]stack.Access{"alice": user, "system:serviceaccount:default:robot": account} {
		g.Expect(k.Kubectl(ctx, "--kubeconfig", access.Kubeconfig, "auth", "whoami")).To(ContainSubstring(name))
		c, err := client.New(access.Config, client.Options{})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(c.List(ctx, &corev1.SecretList{})).To(MatchError(kerrors.IsForbidden, "IsForbidden"))
	}
}

func TestMotoAnswers(t *testing.T) {
	stack.Require(t, stack.MotoProgram)
	g := NewWithT(t)
	m, err := stack.StartMoto(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(m.Stop()).To(Succeed())
}

func TestStopReportsHowAProcessEnded(t *testing.T) {
	cases := map[string]struct {
		reason, trap string
		want         OmegaMatcher
	}{
		"Clean":     {"A clean shutdown is what Stop asks for.", "trap 'exit 0' TERM", Succeed()},
		"NoHandler": {"Dying of the signal is no fault.", ":", Succeed()},
		"Failure":   {"A failed shutdown must not pass unseen.", "trap 'exit 3' TERM", MatchError(ContainSubstring("exit status 3"))},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			p, err := stack.Start(stack.Command{
				Path: "sh",
				Args: []string{"-c", tc.trap + "; echo up; while :; do sleep 0.1; done"},
				Log:  filepath.Join(t.TempDir(), "log"),
			})
			g.Expect(err).NotTo(HaveOccurred())
			t.Cleanup(p.Kill)
			g.Eventually(p.Output, time.Minute).Should(Equal("up\n"))
			g.Expect(p.Stop()).To(tc.want, tc.reason)
		})
	}
}

func TestOfflineEnvDropsTheUsersAWSSettings(t *testing.T) {
	t.Setenv("AWS_PROFILE", "production")
	t.Setenv("AWS_CA_BUNDLE", "/production.pem")
	t.Setenv("no_proxy", "production")
	env := stack.OfflineEnv()
	g := NewWithT(t)
	g.Expect(env).NotTo(ContainElement(MatchRegexp(`^(AWS_PROFILE|AWS_CA_BUNDLE|no_proxy)=`)))
	g.Expect(env).To(ContainElements("AWS_EC2_METADATA_DISABLED=true", "PATH="+os.Getenv("PATH")))
}

type outcome struct{ got string }

func (*outcome) Helper()        {}
func (o *outcome) Skip(...any)  { o.got = "skip" }
func (o *outcome) Fatal(...any) { o.got = "fail" }

func TestAMissingProgramFailsOnlyInCI(t *testing.T) {
	for ci, want := range map[string]string{"": "skip", "true": "fail"} {
		t.Setenv("CI", ci)
		var o outcome
		stack.Require(&o, "no-such-program")
		NewWithT(t).Expect(o.got).To(Equal(want))
	}
}
