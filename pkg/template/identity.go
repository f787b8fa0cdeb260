package template

import (
	"reflect"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/digest"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// Settings returns a digest of each setting of a version, by its name under
// launchTemplateData. Versions that launch the same instances have equal settings.
func Settings(version *types.ResponseLaunchTemplateData) map[string]string {
	return settingsOf(carried(version))
}

func settingsOf(d *data) map[string]string {
	settings := map[string]string{}
	for name, value := range digest.TemplateSettings(d) {
		settings[apiName(name)] = value
	}
	return settings
}

// apiName spells a field of the SDK as the API does, if the API has it.
func apiName(sdkName string) string {
	field, ok := reflect.TypeFor[v1beta1.LaunchTemplateData]().
		FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, sdkName) })
	if !ok {
		return sdkName
	}
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// DescribedAsOurs says whether a version's description has the form that the provider gives
// its own. A copy of such a version can have it too.
func DescribedAsOurs(text string) bool {
	form, _, _ := strings.Cut(description(0, &data{}), "(")
	return strings.HasPrefix(text, form)
}

// madeFrom says whether the provider made a version from this very spec. With imageFrom, any image will do.
func madeFrom(v types.LaunchTemplateVersion, spec v1beta1.LaunchTemplateSpec) bool {
	declared := spec.ForProvider.LaunchTemplateData
	if spec.ForProvider.ImageFrom != nil {
		declared = withImage(declared, plan.OrZero(v.LaunchTemplateData).ImageId)
	}
	return plan.OrZero(v.VersionDescription) == description(plan.OrZero(v.VersionNumber), request(declared))
}
