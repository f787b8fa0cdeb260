package sdk

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
)

func TestRepliesOfEachProtocol(t *testing.T) {
	const query, rpc, page = "application/x-www-form-urlencoded", "application/x-amz-json-1.1", "<html><title>Proxy</title></html>"
	for name, tc := range map[string]struct {
		sent, header, body string
		status             int
		want               bool
	}{
		"XML":                   {query, "", "<GetResponse/>", 200, true},
		"XML of another call":   {query, "X-Amzn-Requestid", "<PutResponse/>", 200, false},
		"JSON":                  {rpc, "", `{"Parameters": []}`, 200, true},
		"an error in JSON":      {rpc, "", `{"__type": "Throttling"}`, 400, true},
		"a gateway's JSON":      {rpc, "", `{"message": "no route"}`, 502, false},
		"an empty success":      {rpc, "X-Amzn-Requestid", "", 200, true},
		"a proxy's empty reply": {rpc, "", "", 200, false},
		"CBOR":                  {"application/cbor", "Smithy-Protocol", "\xa0", 200, true},
		"a page for CBOR":       {"application/cbor", "", page, 200, false},
		"a page for REST":       {"", "", page, 403, false},
	} {
		reply := &http.Response{StatusCode: tc.status, Header: http.Header{tc.header: {"set"}}}
		NewWithT(t).Expect(fromAWS("Get", http.Header{"Content-Type": {tc.sent}}, reply, []byte(tc.body))).To(Equal(tc.want), name)
	}
}
