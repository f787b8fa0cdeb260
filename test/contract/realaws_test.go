//go:build realaws

package contract

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
)

func connect(t *testing.T) endpoint {
	t.Helper()
	if os.Getenv("CONTRACT_ON_REAL_AWS") != "yes" {
		t.Fatal("the realaws tag creates resources in your AWS account: set CONTRACT_ON_REAL_AWS=yes to allow that")
	}
	e := endpoint{
		subnets:     strings.Split(os.Getenv("CONTRACT_SUBNETS"), ","),
		image:       os.Getenv("CONTRACT_IMAGE"),
		targetGroup: os.Getenv("CONTRACT_TARGET_GROUP"),
		topic:       os.Getenv("CONTRACT_TOPIC"),
		hookRole:    os.Getenv("CONTRACT_HOOK_ROLE"),
		launches:    os.Getenv("CONTRACT_LAUNCH") == "yes",
		sleep:       time.Sleep,
		patience:    15 * time.Minute,
		poll:        3 * time.Second,
	}
	if len(e.subnets) != 2 || e.image == "" || os.Getenv("AWS_REGION") == "" {
		t.Fatal("set AWS_REGION, CONTRACT_IMAGE (an unencrypted x86-64 Amazon Linux AMI) and CONTRACT_SUBNETS (two subnets of one VPC in " +
			"different zones, joined by a comma)")
	}
	var err error
	if e.config, err = config.LoadDefaultConfig(t.Context(), config.WithRetryMaxAttempts(8)); err != nil {
		t.Fatalf("cannot load the AWS configuration: %v", err)
	}
	return e
}
