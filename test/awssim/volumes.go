package awssim

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

var (
	volumeTypesWithIops = []types.VolumeType{types.VolumeTypeGp3, types.VolumeTypeIo1, types.VolumeTypeIo2}
	// The root device is the image's, and these are its names on Linux and Windows.
	rootDeviceNames = []string{"/dev/xvda", "/dev/sda1"}
)

func checkVolumes(data *types.ResponseLaunchTemplateData) *apiError {
	for _, mapping := range data.BlockDeviceMappings {
		// A volume with no type has that of the image's snapshot, which is not known here.
		ebs := mapping.Ebs
		if ebs == nil || ebs.VolumeType == "" {
			continue
		}
		const unsupported = badTemplateMessage + "The parameter %s is not supported for %s volumes."
		if err := cmp.Or(
			invalidIf(ebs.Iops != nil && !slices.Contains(volumeTypesWithIops, ebs.VolumeType), unsupported, "iops", ebs.VolumeType),
			invalidIf(ebs.Throughput != nil && ebs.VolumeType != types.VolumeTypeGp3, unsupported, "throughput", ebs.VolumeType),
		); err != nil {
			return err
		}
	}
	return nil
}

// lacksEncryptedRoot takes every image to be unencrypted.
func lacksEncryptedRoot(data *types.ResponseLaunchTemplateData) bool {
	return !slices.ContainsFunc(data.BlockDeviceMappings, func(m types.LaunchTemplateBlockDeviceMapping) bool {
		return slices.Contains(rootDeviceNames, aws.ToString(m.DeviceName)) && m.Ebs != nil && aws.ToBool(m.Ebs.Encrypted)
	})
}
