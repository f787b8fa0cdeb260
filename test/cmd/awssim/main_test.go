package main

import (
	"context"
	"io"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sts"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func TestServesOnThePrintedURL(t *testing.T) {
	g, out, done := NewWithT(t), gbytes.NewBuffer(), make(chan error, 1)
	ctx, stop := context.WithCancel(t.Context())
	go func() { done <- command{Address: netip.MustParseAddrPort("127.0.0.1:0")}.serve(ctx, out) }()
	g.Eventually(out, time.Minute).Should(gbytes.Say(`^http://127\.0\.0\.1:\d+\n$`))

	client := sts.NewFromConfig(awssim.ClientConfig(strings.TrimSpace(string(out.Contents())), "eu-west-1", "key"))
	g.Expect(client.GetCallerIdentity(ctx, nil)).To(HaveField("Account", HaveValue(Equal(awssim.DefaultAccount))))
	stop()
	g.Eventually(done, time.Minute).Should(Receive(Succeed()))
}

func TestRefusesAnAddressThatIsNotLoopback(t *testing.T) {
	NewWithT(t).Expect(command{}.serve(t.Context(), io.Discard)).To(MatchError(ContainSubstring("must be a loopback address")))
}
