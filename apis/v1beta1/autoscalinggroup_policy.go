package v1beta1

// A ScalingPolicy resizes the group by a metric.
// +kubebuilder:validation:XValidation:rule="has(self.adjustmentType) == (self.?policyType.orValue('SimpleScaling') in ['SimpleScaling', 'StepScaling'])",message="adjustmentType is required for policyType SimpleScaling and StepScaling, and not allowed otherwise",fieldPath=".adjustmentType"
// +kubebuilder:validation:XValidation:rule="has(self.scalingAdjustment) == (self.?policyType.orValue('SimpleScaling') in ['SimpleScaling'])",message="scalingAdjustment is required for policyType SimpleScaling, and not allowed otherwise",fieldPath=".scalingAdjustment"
// +kubebuilder:validation:XValidation:rule="(has(self.stepAdjustments) && size(self.stepAdjustments) > 0) == (self.?policyType.orValue('SimpleScaling') in ['StepScaling'])",message="stepAdjustments is required for policyType StepScaling, and not allowed otherwise",fieldPath=".stepAdjustments"
// +kubebuilder:validation:XValidation:rule="has(self.targetTrackingConfiguration) == (self.?policyType.orValue('SimpleScaling') in ['TargetTrackingScaling'])",message="targetTrackingConfiguration is required for policyType TargetTrackingScaling, and not allowed otherwise",fieldPath=".targetTrackingConfiguration"
// +kubebuilder:validation:XValidation:rule="has(self.predictiveScalingConfiguration) == (self.?policyType.orValue('SimpleScaling') in ['PredictiveScaling'])",message="predictiveScalingConfiguration is required for policyType PredictiveScaling, and not allowed otherwise",fieldPath=".predictiveScalingConfiguration"
// +kubebuilder:validation:XValidation:rule="!has(self.minAdjustmentMagnitude) || self.?policyType.orValue('SimpleScaling') in ['SimpleScaling', 'StepScaling']",message="minAdjustmentMagnitude applies only to SimpleScaling and StepScaling",fieldPath=".minAdjustmentMagnitude"
// +kubebuilder:validation:XValidation:rule="!has(self.cooldown) || self.?policyType.orValue('SimpleScaling') in ['SimpleScaling']",message="cooldown applies only to SimpleScaling",fieldPath=".cooldown"
// +kubebuilder:validation:XValidation:rule="!has(self.metricAggregationType) || self.?policyType.orValue('SimpleScaling') in ['StepScaling']",message="metricAggregationType applies only to StepScaling",fieldPath=".metricAggregationType"
// +kubebuilder:validation:XValidation:rule="!has(self.estimatedInstanceWarmup) || self.?policyType.orValue('SimpleScaling') in ['StepScaling', 'TargetTrackingScaling']",message="estimatedInstanceWarmup applies only to StepScaling and TargetTrackingScaling",fieldPath=".estimatedInstanceWarmup"
type ScalingPolicy struct {
	// PolicyName is the policy's name, unique in the group.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	PolicyName string `json:"policyName"`

	// PolicyType decides which other fields apply. AWS's default is SimpleScaling.
	// +kubebuilder:validation:Enum=SimpleScaling;StepScaling;TargetTrackingScaling;PredictiveScaling
	// +optional
	PolicyType *string `json:"policyType,omitempty"`

	// Enabled turns the policy on. AWS's default is true.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// AdjustmentType says how a simple or step adjustment is read.
	// +kubebuilder:validation:Enum=ChangeInCapacity;ExactCapacity;PercentChangeInCapacity
	// +optional
	AdjustmentType *string `json:"adjustmentType,omitempty"`

	// ScalingAdjustment is the change that a simple policy makes.
	// +kubebuilder:validation:Minimum=-2147483648
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	ScalingAdjustment *int32 `json:"scalingAdjustment,omitempty"`

	// MinAdjustmentMagnitude is the smallest change that a percentage makes.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	MinAdjustmentMagnitude *int32 `json:"minAdjustmentMagnitude,omitempty"`

	// Cooldown is the pause, in seconds, after a simple policy acts.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	Cooldown *int32 `json:"cooldown,omitempty"`

	// StepAdjustments are a step policy's changes, by how far the alarm is breached.
	// +kubebuilder:validation:MaxItems=20
	// +optional
	StepAdjustments []StepAdjustment `json:"stepAdjustments,omitempty"`

	// MetricAggregationType is how a step policy reads its metric. AWS's default is Average.
	// +kubebuilder:validation:Enum=Minimum;Maximum;Average
	// +optional
	MetricAggregationType *string `json:"metricAggregationType,omitempty"`

	// EstimatedInstanceWarmup is how many seconds a new instance takes before its metrics count.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	EstimatedInstanceWarmup *int32 `json:"estimatedInstanceWarmup,omitempty"`

	// TargetTrackingConfiguration keeps a metric near a value.
	// +optional
	TargetTrackingConfiguration *TargetTrackingConfiguration `json:"targetTrackingConfiguration,omitempty"`

	// PredictiveScalingConfiguration scales ahead of forecast load.
	// +optional
	PredictiveScalingConfiguration *PredictiveScalingConfiguration `json:"predictiveScalingConfiguration,omitempty"`
}

// A StepAdjustment is the change for one range of an alarm's breach.
type StepAdjustment struct {
	// ScalingAdjustment is the change to make.
	// +kubebuilder:validation:Minimum=-2147483648
	// +kubebuilder:validation:Maximum=2147483647
	ScalingAdjustment int32 `json:"scalingAdjustment"`

	// MetricIntervalLowerBound is where the range starts, relative to the alarm's threshold.
	// +optional
	MetricIntervalLowerBound *float64 `json:"metricIntervalLowerBound,omitempty"`

	// MetricIntervalUpperBound is where the range ends, relative to the alarm's threshold.
	// +optional
	MetricIntervalUpperBound *float64 `json:"metricIntervalUpperBound,omitempty"`
}

// A TargetTrackingConfiguration keeps a metric near a value.
// +kubebuilder:validation:XValidation:rule="[has(self.predefinedMetricSpecification), has(self.customizedMetricSpecification)].filter(x, x).size() == 1",message="set exactly one of predefinedMetricSpecification and customizedMetricSpecification"
type TargetTrackingConfiguration struct {
	// TargetValue is the value to keep the metric at.
	TargetValue float64 `json:"targetValue"`

	// PredefinedMetricSpecification is one of ASGAverageCPUUtilization,
	// ASGAverageCPUUtilizationHighResolution, ASGAverageNetworkIn, ASGAverageNetworkOut
	// and ALBRequestCountPerTarget.
	// +optional
	PredefinedMetricSpecification *PredefinedMetric `json:"predefinedMetricSpecification,omitempty"`

	// CustomizedMetricSpecification is any CloudWatch metric.
	// +optional
	CustomizedMetricSpecification *CustomizedMetric `json:"customizedMetricSpecification,omitempty"`

	// DisableScaleIn lets the policy only grow the group.
	// +optional
	DisableScaleIn *bool `json:"disableScaleIn,omitempty"`
}

// A PredefinedMetric is a metric that Auto Scaling knows by name.
type PredefinedMetric struct {
	// PredefinedMetricType is the metric's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	PredefinedMetricType string `json:"predefinedMetricType"`

	// ResourceLabel names the target group, for load balancer metrics.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1023
	// +optional
	ResourceLabel *string `json:"resourceLabel,omitempty"`
}

// A CustomizedMetric is a CloudWatch metric, or math over several.
type CustomizedMetric struct {
	// MetricName is the metric's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	MetricName *string `json:"metricName,omitempty"`

	// Namespace is the metric's CloudWatch namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Namespace *string `json:"namespace,omitempty"`

	// Dimensions of the metric.
	// +kubebuilder:validation:MaxItems=30
	// +optional
	Dimensions []MetricDimension `json:"dimensions,omitempty"`

	// Statistic to track.
	// +kubebuilder:validation:Enum=Average;Minimum;Maximum;SampleCount;Sum
	// +optional
	Statistic string `json:"statistic,omitempty"`

	// Unit of the metric.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Unit *string `json:"unit,omitempty"`

	// Period is the metric's resolution in seconds: 10, 30 or 60, AWS's default.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	Period *int32 `json:"period,omitempty"`

	// Metrics are metric math queries, in place of the other fields.
	// +kubebuilder:validation:MaxItems=50
	// +optional
	Metrics []TargetTrackingQuery `json:"metrics,omitempty"`
}

// A MetricDimension narrows a CloudWatch metric.
type MetricDimension struct {
	// Name of the dimension.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Name string `json:"name"`

	// Value of the dimension.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Value string `json:"value"`
}

// A Metric names a CloudWatch metric.
type Metric struct {
	// MetricName is the metric's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	MetricName string `json:"metricName"`

	// Namespace is the metric's CloudWatch namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Namespace string `json:"namespace"`

	// Dimensions of the metric.
	// +kubebuilder:validation:MaxItems=30
	// +optional
	Dimensions []MetricDimension `json:"dimensions,omitempty"`
}

// A TargetTrackingQuery is one step of metric math for target tracking.
type TargetTrackingQuery struct {
	// ID names the result, for use in expressions.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	ID string `json:"id"`

	// Expression is metric math over other queries.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2047
	// +optional
	Expression *string `json:"expression,omitempty"`

	// MetricStat is the metric to read, in place of an expression.
	// +optional
	MetricStat *TargetTrackingMetricStat `json:"metricStat,omitempty"`

	// Label describes the result.
	// +kubebuilder:validation:MaxLength=2047
	// +optional
	Label *string `json:"label,omitempty"`

	// ReturnData marks the one query whose result is used. AWS's default is true.
	// +optional
	ReturnData *bool `json:"returnData,omitempty"`

	// Period is the metric's resolution in seconds: 10, 30 or 60, AWS's default.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	Period *int32 `json:"period,omitempty"`
}

// A TargetTrackingMetricStat is a statistic of a metric, at a resolution.
type TargetTrackingMetricStat struct {
	// Metric is the CloudWatch metric.
	Metric Metric `json:"metric"`

	// Stat is the statistic, such as Average.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=100
	Stat string `json:"stat"`

	// Unit of the metric.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Unit *string `json:"unit,omitempty"`

	// Period is the metric's resolution in seconds: 10, 30 or 60, AWS's default.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	Period *int32 `json:"period,omitempty"`
}

// A PredictiveScalingConfiguration scales ahead of forecast load.
type PredictiveScalingConfiguration struct {
	// MetricSpecifications holds the metrics to forecast. AWS takes one.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1
	MetricSpecifications []PredictiveMetricSpecification `json:"metricSpecifications"`

	// Mode says whether the forecast is acted on. AWS's default is ForecastOnly.
	// +kubebuilder:validation:Enum=ForecastAndScale;ForecastOnly
	// +optional
	Mode string `json:"mode,omitempty"`

	// SchedulingBufferTime is how many seconds early instances launch. AWS's default is 300.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	SchedulingBufferTime *int32 `json:"schedulingBufferTime,omitempty"`

	// MaxCapacityBreachBehavior says whether a forecast may raise maxSize. AWS's
	// default is HonorMaxCapacity.
	// +kubebuilder:validation:Enum=HonorMaxCapacity;IncreaseMaxCapacity
	// +optional
	MaxCapacityBreachBehavior string `json:"maxCapacityBreachBehavior,omitempty"`

	// MaxCapacityBuffer is how far above the forecast, in percent, maxSize is raised.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	MaxCapacityBuffer *int32 `json:"maxCapacityBuffer,omitempty"`
}

// A PredictiveMetricSpecification holds the metrics that a forecast is made from.
type PredictiveMetricSpecification struct {
	// TargetValue is the value to keep the scaling metric at.
	TargetValue float64 `json:"targetValue"`

	// PredefinedMetricPairSpecification is a load and scaling metric in one, such as ASGCPUUtilization.
	// +optional
	PredefinedMetricPairSpecification *PredefinedMetric `json:"predefinedMetricPairSpecification,omitempty"`

	// PredefinedLoadMetricSpecification is the total load, such as ASGTotalCPUUtilization.
	// +optional
	PredefinedLoadMetricSpecification *PredefinedMetric `json:"predefinedLoadMetricSpecification,omitempty"`

	// PredefinedScalingMetricSpecification is the load on each instance, such as
	// ASGAverageCPUUtilization.
	// +optional
	PredefinedScalingMetricSpecification *PredefinedMetric `json:"predefinedScalingMetricSpecification,omitempty"`

	// CustomizedLoadMetricSpecification is the total load, from any CloudWatch metrics.
	// +optional
	CustomizedLoadMetricSpecification *MetricQueries `json:"customizedLoadMetricSpecification,omitempty"`

	// CustomizedScalingMetricSpecification is the load on each instance, from any CloudWatch metrics.
	// +optional
	CustomizedScalingMetricSpecification *MetricQueries `json:"customizedScalingMetricSpecification,omitempty"`

	// CustomizedCapacityMetricSpecification is the group's capacity, from any CloudWatch metrics.
	// +optional
	CustomizedCapacityMetricSpecification *MetricQueries `json:"customizedCapacityMetricSpecification,omitempty"`
}

// MetricQueries make one time series from CloudWatch metrics.
type MetricQueries struct {
	// MetricDataQueries are the steps of the metric math.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	MetricDataQueries []MetricDataQuery `json:"metricDataQueries"`
}

// A MetricDataQuery is one step of metric math for predictive scaling.
type MetricDataQuery struct {
	// ID names the result, for use in expressions.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	ID string `json:"id"`

	// Expression is metric math over other queries.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2047
	// +optional
	Expression *string `json:"expression,omitempty"`

	// MetricStat is the metric to read, in place of an expression.
	// +optional
	MetricStat *MetricStat `json:"metricStat,omitempty"`

	// Label describes the result.
	// +kubebuilder:validation:MaxLength=2047
	// +optional
	Label *string `json:"label,omitempty"`

	// ReturnData marks the one query whose result is used. AWS's default is true.
	// +optional
	ReturnData *bool `json:"returnData,omitempty"`
}

// A MetricStat is a statistic of a metric.
type MetricStat struct {
	// Metric is the CloudWatch metric.
	Metric Metric `json:"metric"`

	// Stat is the statistic, such as Average.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=100
	Stat string `json:"stat"`

	// Unit of the metric.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Unit *string `json:"unit,omitempty"`
}
