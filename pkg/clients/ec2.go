package clients

import "github.com/aws/aws-sdk-go-v2/service/ec2"

// templatePageSize is the most that a describe of templates or versions returns,
// and the most values that its filters may have.
const templatePageSize = 200

// EC2 lists every EC2 call that reads.
type EC2 interface {
	ec2.DescribeLaunchTemplatesAPIClient
	ec2.DescribeLaunchTemplateVersionsAPIClient
}

func (a *Account) watchTemplates() {
	r := &templateReader{api: a.EC2, regionPages: 1}
	a.Templates = Sweep[Template]{Resource: "templates", Batch: templatePageSize, Fetch: func(*Account) Fetch[Template] { return r.fetch }}.In(a)
	r.last = a.Templates.last
}

// templateMissing says whether a call about a template's versions found no such template.
func templateMissing(err error) bool {
	return Code(err) == "InvalidLaunchTemplateId.NotFound" || Code(err) == "InvalidLaunchTemplateId.VersionNotFound"
}

// last returns the value that was last read of name, however old.
func (c *Cache[T]) last(name string) *T {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[name]; e != nil {
		return e.value
	}
	return nil
}
