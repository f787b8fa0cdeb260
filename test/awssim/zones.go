package awssim

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
)

// A zone is an Availability Zone. Every region has six.
type zone struct{ name, id string }

const zoneLetters = "abcdef"

var compassPoints = strings.NewReplacer("north", "n", "south", "s", "east", "e", "west", "w", "central", "c", "-", "")

// findZone looks a zone up by name or ID. A name that it does not know comes
// back as its own ID.
func (r *Region) findZone(nameOrID string) (zone, bool) {
	for i, letter := range zoneLetters {
		z := zone{name: r.name + string(letter), id: fmt.Sprintf("%s-az%d", compassPoints.Replace(r.name), i+1)}
		if z.name == nameOrID || z.id == nameOrID {
			return z, true
		}
	}
	return zone{nameOrID, nameOrID}, false
}

func (r *Region) zoneOfSubnet(id string) zone {
	letter := id[len(id)-1:]
	if !strings.Contains(zoneLetters, letter) {
		letter = string(zoneLetters[crc32.ChecksumIEEE([]byte(id))%3])
	}
	z, _ := r.findZone(cmp.Or(r.subnetZones[id], r.name+letter))
	return z
}

// place sets a group's subnets and zones.
func (r *Region) place(g *group, in *autoscaling.UpdateAutoScalingGroupInput) *apiError {
	if err := cmp.Or(
		checkLength("vPCZoneIdentifier", in.VPCZoneIdentifier, 1, 5000),
		invalidIf(len(in.AvailabilityZones) > 0 && len(in.AvailabilityZoneIds) > 0,
			"You cannot specify both AvailabilityZones and AvailabilityZoneIds."),
	); err != nil {
		return err
	}
	var zones []zone
	for _, nameOrID := range slices.Concat(in.AvailabilityZones, in.AvailabilityZoneIds) {
		z, ok := r.findZone(nameOrID)
		if !ok {
			return invalid("The Availability Zone %s is not valid in %s.", nameOrID, r.name)
		}
		zones = append(zones, z)
	}
	if in.VPCZoneIdentifier == nil && zones == nil {
		return nil
	}
	if in.VPCZoneIdentifier != nil {
		g.subnets = sortedSet(mapped(strings.Split(*in.VPCZoneIdentifier, ","), strings.TrimSpace))
		if g.subnets[0] == "" {
			return invalid("The subnet ID '' does not exist")
		}
	}
	if len(g.subnets) > 0 {
		derived := mapped(g.subnets, r.zoneOfSubnet)
		if zones != nil && slices.ContainsFunc(derived, func(z zone) bool { return !slices.Contains(zones, z) }) {
			return invalid("The availability zones of the specified subnets and the Auto Scaling group do not match")
		}
		zones = derived
	}
	slices.SortFunc(zones, func(a, b zone) int { return cmp.Compare(a.name, b.name) })
	g.zones = slices.Compact(zones)
	return nil
}
