package credentials_test

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/aws/smithy-go"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

const sessionOfA = "arn:aws:sts::111111111111:assumed-role/a/provider-aws-autoscaling"

func TestWakesAResourceAtEachStepOfItsConfigsLife(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	mg := user(f.namespace, v1beta1.ProviderConfigKind, "aws")
	woken := func() { f.EventuallyWithOffset(1, f.wakes.Take).Should(ConsistOf("aws")) }
	config := "ProviderConfig " + f.namespace + "/aws"
	noSecret := config + ": spec.credentials.secretRef: Secret " + f.namespace + "/keys not found"

	f.Expect(f.call(mg)).Error().To(MatchError(HavePrefix("spec.providerConfigRef: " + config + " not found: create it")))

	pc := &v1beta1.ProviderConfig{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "aws"},
		Spec:       fromSecret(&v1beta1.CredentialsSecretRef{Name: "keys", Key: "k"}),
	}
	f.Expect(f.Client.Create(ctx, pc)).To(Succeed())
	woken()
	f.Expect(f.call(mg)).Error().To(MatchError(noSecret))

	f.secret(f.namespace, "keys", "aws_access_key_id = AKIAONE")
	woken()
	f.Expect(f.call(mg)).Error().
		To(MatchError(HaveSuffix(`key "k" of Secret ` + f.namespace + "/keys: aws_secret_access_key is missing or empty: add it")))

	for _, id := range []string{"AKIAONE", "AKIATWO"} {
		f.secret(f.namespace, "keys", ini(id))
		woken()
		f.Expect(f.signedBy(mg)).To(Equal(id))
	}

	pc.Status.Users = 7
	f.Expect(f.Client.Status().Update(ctx, pc)).To(Succeed())
	f.Consistently(f.wakes.Take).Should(BeEmpty(), "a new user must not wake all the others")

	pc.Spec.Credentials.SecretRef.Key = "other"
	f.Expect(f.Client.Update(ctx, pc)).To(Succeed())
	woken()
	f.Expect(f.call(mg)).Error().To(MatchError(ContainSubstring(`key "other" is not in Secret`)))

	f.Expect(f.Client.Delete(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "keys"}})).To(Succeed())
	woken()
	f.Expect(f.call(mg)).Error().To(MatchError(noSecret))

	f.Expect(f.Client.Delete(ctx, pc)).To(Succeed())
	woken()
	f.Expect(f.call(mg)).Error().To(MatchError(ContainSubstring(config + " not found")))

	f.resolver.Forget(f.wakes.Target("aws"))
	pc.ResourceVersion = ""
	f.Expect(f.Client.Create(ctx, pc)).To(Succeed())
	f.secret(f.namespace, "keys", ini("AKIAONE"))
	f.Consistently(f.wakes.Take).Should(BeEmpty())
}

func TestKeysAreEqualExactlyForOneIdentity(t *testing.T) {
	f := newFixture(t)
	keys := f.secret(f.namespace, "keys", ini("AKIAONE"))
	base := f.clusterConfig(fromSecret(keys, assume(roleA, "")))

	resaved := f.secret(f.namespace, "resaved", "\ufeff[x]\r\nAWS_SECRET_ACCESS_KEY=hush\r\nAWS_ACCESS_KEY_ID=AKIAONE")
	f.Expect(f.key(f.tenantConfig(fromSecret(resaved, assume(roleA, ""))))).To(Equal(f.key(base)), "names and spelling do not matter")
	f.Expect(f.resolver.Resolve(t.Context(), f.wakes.Target("far"), base, "cn-north-1")).To(HaveField("Key", f.key(base)))

	elsewhere := fromSecret(keys, assume(roleA, ""))
	_, url := f.newSim()
	elsewhere.Endpoint = &v1beta1.ProviderEndpoint{URL: url}
	seen := map[string]string{f.key(base): "the base"}
	for name, spec := range map[string]v1beta1.ProviderConfigSpec{
		// An access key ID is no secret, so knowing it must not open another's session.
		"a guessed secret key": fromSecret(f.secret(f.namespace, "guess", "aws_access_key_id=AKIAONE\naws_secret_access_key=guess"),
			assume(roleA, "")),
		"a session token": fromSecret(f.secret(f.namespace, "session", ini("AKIAONE")+"aws_session_token=t"), assume(roleA, "")),
		"no role":         fromSecret(keys),
		"an external ID":  fromSecret(keys, assume(roleA, "xx")),
		"A then B":        fromSecret(keys, assume(roleA, ""), assume(roleB, "")),
		"B then A":        fromSecret(keys, assume(roleB, ""), assume(roleA, "")),
		"an endpoint":     elsewhere,
		"one token":       fromToken(f.secret(f.namespace, "token1", "one.token"), ""),
		"another token":   fromToken(f.secret(f.namespace, "token2", "another.token"), ""),
		"the pod":         fromPod(v1beta1.CredentialsSourceInjectedIdentity),
	} {
		key := f.key(f.clusterConfig(spec))
		f.Expect(seen[key]).To(BeEmpty(), "%s has the key of another", name)
		seen[key] = name
	}
}

func TestTwoHundredGroupsShareOneRole(t *testing.T) {
	f := newFixture(t)
	mg := f.clusterConfig(fromSecret(f.secret(f.namespace, "keys", ini("AKIAONE")), assume(roleA, "")))
	poll := func() {
		var calls errgroup.Group
		calls.SetLimit(20)
		for n := range 200 {
			calls.Go(func() error {
				id, err := f.resolver.Resolve(t.Context(), f.wakes.Target(strconv.Itoa(n)), mg, []string{region, "us-east-1"}[n%2])
				if err == nil {
					_, err = f.callAs(id)
				}
				return err
			})
		}
		f.ExpectWithOffset(1, calls.Wait()).To(Succeed())
	}
	f.Expect(f.sim.Calls()).To(BeEmpty(), "resolving calls nobody")
	// The config's informer may open its watch just after its first answer.
	f.Eventually(f.requests.All).Should(ContainElement(MatchRegexp(`clusterproviderconfigs\?.*watch=true.*`)))
	poll()
	f.requests.Reset()
	poll()
	f.Expect(f.calls("AssumeRole")).To(HaveExactElements(HaveField("AccessKeyID", "AKIAONE")))
	f.Expect(f.requests.All()).To(BeEmpty(), "resolving reads caches only")

	f.wakes.Take()
	f.secret(f.namespace, "keys", ini("AKIATWO"))
	var woken []string
	f.Eventually(func() []string { woken = append(woken, f.wakes.Take()...); return woken }).Should(HaveLen(200 + 1))
	poll()
	f.Expect(f.calls("AssumeRole")).To(HaveExactElements(HaveField("AccessKeyID", "AKIAONE"), HaveField("AccessKeyID", "AKIATWO")))
}

func TestEachPartitionHasItsOwnSession(t *testing.T) {
	f := newFixture(t)
	mg := f.clusterConfig(fromSecret(f.secret(f.namespace, "keys", ini("AKIAONE")), assume(roleA, "")))
	callIn := func(r string) (string, error) {
		id, err := f.resolver.Resolve(t.Context(), f.wakes.Target(r), mg, r)
		f.Expect(err).NotTo(HaveOccurred())
		return f.callAs(id)
	}
	f.Expect(callIn("us-east-1")).To(Equal(sessionOfA))
	// The role is in the commercial partition, so the others must ask for themselves and be refused.
	f.Expect(callIn("us-gov-west-1")).Error().To(MatchError(ContainSubstring("AccessDenied")))
	f.Expect(callIn("cn-north-1")).Error().To(MatchError(ContainSubstring("AccessDenied")))
	f.Expect(callIn("eu-west-1")).To(Equal(sessionOfA))
	f.Expect(f.calls("AssumeRole")).To(HaveExactElements(
		HaveField("Region", "us-east-1"), HaveField("Region", "us-gov-west-1"), HaveField("Region", "cn-north-1")))
}

func TestASessionGoesWithItsLastUser(t *testing.T) {
	f := newFixture(t)
	mg := f.clusterConfig(fromSecret(f.secret(f.namespace, "keys", ini("AKIAONE")), assume(roleA, "")))
	f.Expect(f.call(mg)).To(Equal(sessionOfA))
	f.resolver.Forget(f.wakes.Target(mg.Name))
	f.Expect(f.call(mg)).To(Equal(sessionOfA))
	f.Expect(f.calls("AssumeRole")).To(HaveLen(2))
}

func TestASessionThatAWSEndsEarlyIsReplacedOnce(t *testing.T) {
	f := newFixture(t)
	mg := f.clusterConfig(fromSecret(f.secret(f.namespace, "keys", ini("AKIAONE")), assume(roleA, "")))
	f.Expect(f.call(mg)).To(Equal(sessionOfA))
	f.sim.ExpireSessions()
	f.Expect(f.call(mg)).Error().To(MatchError(ContainSubstring("ExpiredToken")))
	f.Expect(f.call(mg)).To(Equal(sessionOfA))

	f.sim.Inject(awssim.Fault{Match: awssim.Operation("GetCallerIdentity"), Code: "InvalidClientTokenId", Status: 403})
	for range 10 {
		f.Expect(f.call(mg)).Error().To(HaveOccurred())
	}
	f.Expect(f.calls("AssumeRole")).To(HaveLen(2), "constant rejection must not turn each call into one to STS")
}

func TestARefusedRoleIsExplainedAndNotHammered(t *testing.T) {
	f := newFixture(t)
	f.sim.RegisterRole(roleB, awssim.Role{Trusted: []string{roleA}, ExternalID: "right"})
	keys := f.secret(f.namespace, "keys", ini("AKIAONE"))
	f.Expect(f.call(f.clusterConfig(fromSecret(keys, assume(roleA, ""), assume(roleB, "right"))))).
		To(HavePrefix("arn:aws:sts::222222222222:assumed-role/b/"))

	mg := f.clusterConfig(fromSecret(keys, assume(roleA, ""), assume(roleB, "wrong")))
	f.sim.ResetCalls()
	began := time.Now()
	for range 50 {
		_, err := f.call(mg)
		refusal, _ := errors.AsType[*credentials.Error](err)
		f.Expect(refusal).To(MatchError("the provider config's spec.assumeRoleChain[1]: cannot assume role " + roleB +
			": AccessDenied: check that the role exists, that its trust policy allows this caller and external ID, " +
			"and that the caller may assume it"))
		_, fromService := errors.AsType[smithy.APIError](err)
		f.Expect(fromService).To(BeFalse(), "STS's refusal must not pass for the called service's")
	}
	attempts := 1 + int(time.Since(began)/(2*time.Second))
	f.Expect(len(f.sim.Calls())).To(BeNumerically("<=", 2*attempts))
}

func TestRefusesABadReferenceOrRegion(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.resolve(user(f.namespace, "Providerconfig", "aws"))).Error().
		To(MatchError(`spec.providerConfigRef: kind must be ClusterProviderConfig or ProviderConfig, not "Providerconfig"`))
	mg := f.clusterConfig(fromSecret(f.secret(f.namespace, "keys", ini("AKIAONE"))))
	for _, bad := range []string{"", "EU West 1", "eu.west/1"} {
		f.Expect(f.resolver.Resolve(t.Context(), f.wakes.Target("a"), mg, bad)).Error().
			To(MatchError(HavePrefix("spec.forProvider.region: ")))
	}
}
