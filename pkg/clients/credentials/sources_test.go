package credentials_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func TestIRSARereadsItsRotatedToken(t *testing.T) {
	f := newFixture(t)
	mg := f.clusterConfig(fromPod(v1beta1.CredentialsSourceIRSA))
	f.Expect(f.call(mg)).Error().To(MatchError(ContainSubstring("annotate its service account with eks.amazonaws.com/role-arn")))

	file := f.file("first.token\n")
	t.Setenv("AWS_ROLE_ARN", roleA)
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", file)
	f.sim.RegisterRole(roleA, awssim.Role{WebIdentityToken: "first.token"})
	f.Expect(f.call(mg)).To(Equal(sessionOfA))

	f.Expect(os.WriteFile(file, []byte("second.token"), 0o600)).To(Succeed())
	f.sim.RegisterRole(roleA, awssim.Role{WebIdentityToken: "second.token"})
	f.sim.ExpireSessions()
	f.Eventually(f.call).WithArguments(mg).Should(Equal(sessionOfA))
	f.Expect(f.calls("AssumeRoleWithWebIdentity")).To(HaveLen(2))
}

func TestWebIdentity(t *testing.T) {
	f := newFixture(t)
	f.sim.RegisterRole(roleA, awssim.Role{WebIdentityToken: "good.token"})
	f.Expect(f.call(f.clusterConfig(fromToken(nil, f.file("good.token"))))).To(Equal(sessionOfA))

	missing := t.TempDir() + "/missing"
	f.Expect(f.call(f.clusterConfig(fromToken(nil, missing)))).Error().
		To(MatchError(
			HaveSuffix("spec.credentials.webIdentity: cannot assume role " + roleA + ": open " + missing + ": no such file or directory")))

	mg := f.tenantConfig(fromToken(f.secret(f.namespace, "token", "bad.token"), ""))
	f.Expect(f.call(mg)).Error().
		To(MatchError(And(ContainSubstring("InvalidIdentityToken: check that"), Not(ContainSubstring("bad.token")))))
	f.secret(f.namespace, "token", "good.token\r\n")
	f.Eventually(f.call).WithArguments(mg).Should(Equal(sessionOfA))
}

// agent plays the EKS Pod Identity agent, and points the pod's environment at itself.
func (f *fixture) agent(id string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "agent.token" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		fmt.Fprintf(w, `{"AccessKeyId": %q, "SecretAccessKey": "hush", "Token": "t", "Expiration": %q}`, id,
			time.Now().Add(time.Hour).Format(time.RFC3339))
	}))
	f.t.Cleanup(server.Close)
	f.t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", server.URL)
	f.t.Setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", f.file("agent.token"))
}

func TestPodIdentity(t *testing.T) {
	f := newFixture(t)
	spec := fromPod(v1beta1.CredentialsSourcePodIdentity)
	mg := f.clusterConfig(spec)
	f.Expect(f.call(mg)).Error().To(MatchError(ContainSubstring("create a pod identity association")))

	f.agent("ASIAAGENT")
	f.Expect(f.signedBy(mg)).To(Equal("ASIAAGENT"))

	f.sim.RegisterRole(roleA, awssim.Role{Trusted: []string{"ASIAAGENT"}})
	spec.AssumeRoleChain = []v1beta1.AssumeRole{assume(roleA, "")}
	f.Expect(f.call(f.clusterConfig(spec))).To(Equal(sessionOfA))
}

func TestInjectedIdentityFollowsTheSDKsChain(t *testing.T) {
	cases := map[string]struct {
		reason string
		setUp  func(*fixture)
		want   OmegaMatcher
	}{
		"Variables": {"They come first.", func(f *fixture) {
			f.t.Setenv("AWS_ACCESS_KEY_ID", "AKIAENV")
			f.t.Setenv("AWS_SECRET_ACCESS_KEY", "hush")
		}, Equal("AKIAENV")},
		"File": {"A Secret can be mounted.", func(f *fixture) {
			f.t.Setenv("AWS_SHARED_CREDENTIALS_FILE", f.file(ini("AKIAFILE")))
		}, Equal("AKIAFILE")},
		"Agent": {"It covers Pod Identity.", func(f *fixture) { f.agent("ASIAAGENT") }, Equal("ASIAAGENT")},
		"WebIdentity": {"The chain's own call to STS must go to the config's endpoint.", func(f *fixture) {
			f.t.Setenv("AWS_ROLE_ARN", roleA)
			f.t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", f.file("a.token"))
		}, HavePrefix("ASIA")},
		"Nothing": {"The message must point at the config.", func(*fixture) {}, nil},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			t.Setenv("AWS_ACCESS_KEY_ID", "")
			t.Setenv("AWS_SECRET_ACCESS_KEY", "")
			tc.setUp(f)
			got, err := f.signedBy(f.clusterConfig(fromPod(v1beta1.CredentialsSourceInjectedIdentity)))
			if tc.want == nil {
				f.Expect(err).To(MatchError(
					ContainSubstring("spec.credentials.source: the AWS SDK's default chain found no usable credentials")), tc.reason)
				return
			}
			f.Expect(got, err).To(tc.want, tc.reason)
		})
	}
}

func TestAConfigsEndpointWinsOverTheDefault(t *testing.T) {
	f := newFixture(t)
	private, url := f.newSim()
	spec := fromSecret(f.secret(f.namespace, "keys", ini("AKIAONE")), assume(roleA, ""))
	spec.Endpoint = &v1beta1.ProviderEndpoint{URL: url}
	f.Expect(f.call(f.clusterConfig(spec))).To(Equal(sessionOfA))
	f.Expect(private.Calls()).To(HaveLen(2))
	f.Expect(f.sim.Calls()).To(BeEmpty())
}

func TestABrokenConnectionGivesAStableMessage(t *testing.T) {
	f := newFixture(t)
	f.sim.Inject(awssim.Fault{Drop: true})
	f.Expect(f.call(f.clusterConfig(fromSecret(f.secret(f.namespace, "keys", ini("AKIAONE")), assume(roleA, ""))))).Error().
		To(MatchError(MatchRegexp(`cannot assume role ` + roleA + `: [A-Za-z :]+$`)))
}
