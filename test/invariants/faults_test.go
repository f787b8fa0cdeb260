package invariants

import (
	"net/http"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

type (
	faultKind string
	channel   string
)

const (
	throttle    faultKind = "throttle"
	serverError faultKind = "500"
	lostReply   faultKind = "reply lost"
	conflict    faultKind = "conflict"
	crashBefore faultKind = "crash before"
	crashAfter  faultKind = "crash after"

	// A proxy answers in AWS's place.
	emptyOK    faultKind = "empty 200"
	pageOK     faultKind = "HTML 200"
	pageDenied faultKind = "HTML 403"
	badGateway faultKind = "HTML 502 after the call"

	endlessPages faultKind = "repeated page token"

	// AWS lies in a well-formed reply: nothing exists, or one list is empty.
	falseAbsence faultKind = "false absence"
	falseEmpty   faultKind = "falsely empty"

	awsRead   channel = "AWS read"
	awsWrite  channel = "AWS write"
	kubeWrite channel = "Kubernetes write"
)

const proxyPage = "<html><body><h1>Proxy</h1></body></html>"

// effects are what each kind of fault does to a call to AWS.
var effects = map[faultKind]awssim.Fault{
	throttle:     {Code: "Throttling"},
	serverError:  {Status: http.StatusInternalServerError},
	crashBefore:  {Status: http.StatusInternalServerError},
	lostReply:    {Code: "RequestTimeout", Status: http.StatusGatewayTimeout, AfterApply: true},
	crashAfter:   {Code: "RequestTimeout", Status: http.StatusGatewayTimeout, AfterApply: true},
	emptyOK:      {Reply: &awssim.RawReply{}},
	pageOK:       {Reply: &awssim.RawReply{ContentType: "text/html", Body: proxyPage}},
	pageDenied:   {Reply: &awssim.RawReply{Status: http.StatusForbidden, ContentType: "text/html", Body: proxyPage}},
	badGateway:   {Reply: &awssim.RawReply{Status: http.StatusBadGateway, ContentType: "text/html", Body: proxyPage}, AfterApply: true},
	endlessPages: {RepeatToken: true},
	falseAbsence: {Absent: true},
	falseEmpty:   {Empty: true},
}

func (k faultKind) lies() bool { return k == falseAbsence || k == falseEmpty }

// A fault lets After calls pass, and then strikes Times.
type fault struct {
	Kind         faultKind
	On           channel
	After, Times int
}

func (d dice) fault() *fault {
	f := &fault{After: d.below(3), Times: 1}
	if d.oneIn(3) {
		f.Kind, f.On, f.Times = oneOf(d, emptyOK, pageOK, pageDenied, badGateway, endlessPages), oneOf(d, awsRead, awsWrite),
			oneOf(d, 1, 3, 6)
		replace(f.Kind == endlessPages, &f.On, awsRead)
		return f
	}
	f.Kind = oneOf(d, throttle, serverError, lostReply, lostReply, conflict, crashBefore, crashAfter, crashAfter)
	switch f.Kind {
	case conflict:
		f.On = kubeWrite
	case throttle:
		f.On = oneOf(d, awsWrite, awsRead)
	default:
		f.On = oneOf(d, awsWrite, awsWrite, kubeWrite, awsRead)
	}
	// The SDK makes three attempts, so it takes three for the provider to see an error.
	if (f.Kind == serverError || f.Kind == lostReply) && d.oneIn(2) {
		f.Times = 3
	}
	return f
}

// lie draws a round's one lie. A long absence shows itself when the create is refused.
// Nothing shows a deleting provider that it is being lied to, so it meets only one.
func (d dice) lie(deletes bool) *fault {
	f := &fault{Kind: oneOf(d, falseAbsence, falseAbsence, falseEmpty), On: awsRead, After: d.below(6), Times: 1}
	if f.Kind == falseAbsence && !deletes {
		f.Times = oneOf(d, 1, 2, 8)
	}
	return f
}

// strike returns the fault for the next call on a channel, if there is one.
func (c *cloud) strike(on channel) (kind faultKind) {
	for i := range c.faults {
		switch f := &c.faults[i]; {
		case f.On != on || f.Times == 0:
		case f.After > 0:
			f.After--
		case kind == "":
			f.Times--
			kind = f.Kind
		}
	}
	c.crashed = c.crashed || kind == crashBefore || kind == crashAfter
	c.lied = c.lied || kind.lies()
	c.readFailed = c.readFailed || on == awsRead && kind != ""
	return kind
}
