package clients

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/schemas"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// visitingGroups is an option for DescribeAutoScalingGroups. The SDK then hands each
// group to visit as soon as it is decoded, and keeps none in its output. A whole page
// of large groups is a quarter of a million objects, which every garbage collection
// during the decoding would have to mark.
func visitingGroups(visit func(*types.AutoScalingGroup)) func(*autoscaling.Options) {
	return func(o *autoscaling.Options) { o.Protocol = groupVisitor{ClientProtocol: o.Protocol, visit: visit} }
}

type groupVisitor struct {
	smithyhttp.ClientProtocol

	visit func(*types.AutoScalingGroup)
	page  *autoscaling.DescribeAutoScalingGroupsOutput
}

func (v groupVisitor) DeserializeResponse(
	ctx context.Context, op *smithy.OperationSchema, errorTypes *smithy.TypeRegistry, reply *smithyhttp.Response, out smithy.Deserializable,
) error {
	v.page, _ = out.(*autoscaling.DescribeAutoScalingGroupsOutput)
	return v.ClientProtocol.DeserializeResponse(ctx, op, errorTypes, reply, v)
}

func (v groupVisitor) Deserialize(d smithy.ShapeDeserializer) error {
	return smithy.ReadStruct(d, schemas.AutoScalingGroupsType, func(member *smithy.Schema) error {
		switch member {
		case schemas.AutoScalingGroupsType_NextToken:
			v.page.NextToken = new(string)
			return d.ReadString(member, v.page.NextToken)
		case schemas.AutoScalingGroupsType_AutoScalingGroups:
			return smithy.ReadList(d, member, func() error {
				var g types.AutoScalingGroup
				err := g.Deserialize(d)
				if err == nil {
					v.visit(&g)
				}
				return err
			})
		}
		return nil
	})
}
