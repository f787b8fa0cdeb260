package credentials_test

import (
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

func TestATenantCannotReadAnotherNamespacesSecret(t *testing.T) {
	f := newFixture(t)
	other := f.newNamespace()
	theirs := f.secret(other, "keys", ini("AKIATHEIRS"))
	for _, spec := range []v1beta1.ProviderConfigSpec{fromSecret(theirs), fromToken(theirs, "")} {
		f.Expect(f.call(f.tenantConfig(spec))).Error().
			To(MatchError(ContainSubstring("a ProviderConfig can read Secrets of its own namespace only")))
	}
	f.Expect(f.requests.All()).NotTo(ContainElement(ContainSubstring("secrets")))

	mg := f.tenantConfig(fromSecret(f.secret(f.namespace, "keys", ini("AKIAOURS"))))
	f.Expect(f.signedBy(mg)).To(Equal("AKIAOURS"))
	f.Expect(f.call(user(other, v1beta1.ProviderConfigKind, mg.Name))).Error().
		To(MatchError(ContainSubstring("not found")), "a ProviderConfig serves its own namespace only")
}

func TestATenantGetsNothingFromThePod(t *testing.T) {
	f := newFixture(t)
	decoy, url := f.newSim()
	f.agent("ASIAPOD")
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID":           "AKIAPOD",
		"AWS_SESSION_TOKEN":           "pod",
		"AWS_SHARED_CREDENTIALS_FILE": f.file(ini("AKIAPOD")),
		"AWS_CONFIG_FILE":             f.file("[default]\nendpoint_url = " + url),
		"AWS_ROLE_ARN":                roleB,
		"AWS_ROLE_SESSION_NAME":       "pod",
		"AWS_WEB_IDENTITY_TOKEN_FILE": f.file("pod.token"),
		"AWS_ENDPOINT_URL":            url,
		"AWS_ENDPOINT_URL_STS":        url,
	} {
		t.Setenv(name, value)
	}

	f.Expect(f.call(f.tenantConfig(fromSecret(f.secret(f.namespace, "keys", ini("AKIATENANT")), assume(roleA, ""))))).To(Equal(sessionOfA))
	f.Expect(f.calls("AssumeRole")).To(HaveExactElements(HaveField("AccessKeyID", "AKIATENANT")))

	f.sim.ResetCalls()
	ran := filepath.Join(t.TempDir(), "ran")
	for name, content := range map[string]string{
		"empty":   "[default]",
		"source":  "[default]\nrole_arn = " + roleA + "\ncredential_source = Environment",
		"process": "[default]\ncredential_process = touch " + ran,
	} {
		f.Expect(f.call(f.tenantConfig(fromSecret(f.secret(f.namespace, name, content), assume(roleA, ""))))).Error().
			To(MatchError(ContainSubstring("spec.credentials.secretRef: ")), "%s must not fall back on the pod", name)
	}
	f.Expect(ran).NotTo(BeAnExistingFile())
	f.Expect(f.sim.Calls()).To(BeEmpty())
	f.Expect(decoy.Calls()).To(BeEmpty())
}

func TestTenantLimitsHoldWithAndWithoutTheCRDsRules(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	_, url := f.newSim()
	withEndpoint := fromSecret(f.secret(f.namespace, "keys", ini("AKIATENANT")))
	withEndpoint.Endpoint = &v1beta1.ProviderEndpoint{URL: url}
	cases := []struct {
		spec       v1beta1.ProviderConfigSpec
		path, want string
	}{
		{fromPod(v1beta1.CredentialsSourceIRSA), "spec.credentials.source", "cannot use the provider pod's identity"},
		{fromPod(v1beta1.CredentialsSourcePodIdentity), "spec.credentials.source", "cannot use the provider pod's identity"},
		{fromPod(v1beta1.CredentialsSourceInjectedIdentity), "spec.credentials.source", "cannot use the provider pod's identity"},
		{fromToken(nil, f.file("pod.token")), "spec.credentials.webIdentity.tokenFile", "cannot read the provider pod's files"},
		{withEndpoint, "spec.endpoint", "cannot set an endpoint"},
	}
	apply := func(spec v1beta1.ProviderConfigSpec) error {
		return f.Client.Create(ctx, &v1beta1.ProviderConfig{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "a"}, Spec: spec},
			client.DryRunAll)
	}
	for _, tc := range cases {
		f.Expect(apply(tc.spec)).To(MatchError(And(ContainSubstring(tc.path+": "), ContainSubstring(tc.want))))
	}

	setRules := func(rules extv1.ValidationRules) (before extv1.ValidationRules) {
		crd := &extv1.CustomResourceDefinition{}
		f.Expect(f.Client.Get(ctx, client.ObjectKey{Name: "providerconfigs." + v1beta1.Group}, crd)).To(Succeed())
		fields := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties
		spec := fields["spec"]
		before, spec.XValidations = slices.Clone(spec.XValidations), rules
		fields["spec"] = spec
		f.Expect(f.Client.Update(ctx, crd)).To(Succeed())
		return before
	}
	rules := setRules(nil)
	defer func() {
		setRules(rules)
		f.Eventually(apply).WithArguments(withEndpoint).ShouldNot(Succeed())
	}()
	f.Eventually(apply).WithArguments(withEndpoint).Should(Succeed())
	for _, tc := range cases {
		f.Expect(f.resolve(f.tenantConfig(tc.spec))).Error().To(MatchError(And(ContainSubstring(tc.path+": "), ContainSubstring(tc.want))))
	}
}

func TestApplyRefusesAnIncompleteConfig(t *testing.T) {
	f := newFixture(t)
	const (
		keys = `credentials: {source: Secret, secretRef: {namespace: a, name: b, key: c}}`
		web  = `credentials: {source: WebIdentity, webIdentity: {roleARN: "` + roleA + `"`
	)
	for spec, want := range map[string]string{
		`credentials: {source: Secret}`:                                           "source Secret needs secretRef",
		`credentials: {source: WebIdentity}`:                                      "source WebIdentity needs webIdentity",
		`credentials: {source: Environment}`:                                      "spec.credentials.source: Unsupported value",
		`credentials: {source: Secret, secretRef: {name: b, key: c}}`:             "must give the Secret's namespace",
		`credentials: {source: IRSA, secretRef: {namespace: a, name: b, key: c}}`: "secretRef is used only with source Secret",
		web + `}}`: "set exactly one of tokenSecretRef and tokenFile",
		web + `, tokenSecretRef: {name: b, key: c}}}`: "must give the " +
			"Secret's namespace",
		keys + `, assumeRoleChain: [{roleARN: nodes}]`: "must be the ARN " +
			"of an IAM role",
		keys + `, endpoint: {url: "aws.example.com"}`: "must be an http " +
			"or https URL",
		keys + `, assumeRoleChain: [{roleARN: "` + roleA + `", externalID: x}], endpoint: {url: "http://127.0.0.1:0"}`: "",
	} {
		manifest := "apiVersion: " + v1beta1.SchemeGroupVersion.String() +
			"\nkind: ClusterProviderConfig\nmetadata: {name: a}\nspec: {" + spec + "}"
		_, err := f.KubectlWithInput(t.Context(), manifest, "create", "--dry-run=server", "-f", "-")
		if want == "" {
			f.Expect(err).NotTo(HaveOccurred(), spec)
		} else {
			f.Expect(err).To(MatchError(ContainSubstring(want)), spec)
		}
	}
}
