package awssim

import (
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
)

// The SDK refuses to send a request without its required members. Other clients do not.
func TestIncompleteRequestsGetAnAnswer(t *testing.T) {
	g := NewWithT(t)
	for version, svc := range services {
		for operation := range svc.operations {
			sim := New(Options{})
			send := func(query string) int {
				request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/?"+query, nil), httptest.NewRecorder()
				request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=key/20300101/eu-west-1/any/aws4_request")
				sim.ServeHTTP(reply, request)
				return reply.Code
			}
			g.Expect(send("Version=2016-11-15&Action=CreateLaunchTemplate&LaunchTemplateName=abc&LaunchTemplateData.ImageId=ami-1")).
				To(Equal(http.StatusOK))
			g.Expect(send("Version=2011-01-01&Action=CreateAutoScalingGroup&AutoScalingGroupName=abc&MinSize=1&MaxSize=1" +
				"&LaunchTemplate.LaunchTemplateName=abc&VPCZoneIdentifier=subnet-a")).To(Equal(http.StatusOK))

			for _, params := range []string{
				"", "&AutoScalingGroupName=abc&LaunchTemplateName=abc", "&AutoScalingGroupName=new&LaunchTemplateName=new",
			} {
				g.Expect(send("Version="+version+"&Action="+operation+params)).
					To(BeElementOf(http.StatusOK, http.StatusBadRequest), operation)
			}
		}
	}
}
