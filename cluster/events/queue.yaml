# The queue for a provider config's eventQueues, and the rules that feed it. Make one stack in each region:
#   aws cloudformation deploy --stack-name provider-aws-autoscaling --template-file cluster/events/queue.yaml
AWSTemplateFormatVersion: "2010-09-09"
Description: Events for provider-aws-autoscaling
Resources:
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      # The provider's sweeps have found whatever an older message says.
      MessageRetentionPeriod: 300
      # EventBridge cannot send to a queue that has the AWS-managed KMS key.
      SqsManagedSseEnabled: true
  # A Spot warning is believed, so only these rules may send.
  QueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [{Ref: Queue}]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: {"Fn::GetAtt": [Queue, Arn]}
            Condition:
              ArnEquals:
                aws:SourceArn:
                  - {"Fn::GetAtt": [SpotRule, Arn]}
                  - {"Fn::GetAtt": [HealthRule, Arn]}
                  - {"Fn::GetAtt": [LifecycleRule, Arn]}
                  - {"Fn::GetAtt": [ChangeRule, Arn]}
  SpotRule:
    Type: AWS::Events::Rule
    Properties:
      State: ENABLED
      EventPattern:
        source: [aws.ec2]
        detail-type: [EC2 Spot Instance Interruption Warning, EC2 Instance Rebalance Recommendation]
      Targets: [{Id: queue, Arn: {"Fn::GetAtt": [Queue, Arn]}}]
  HealthRule:
    Type: AWS::Events::Rule
    Properties:
      State: ENABLED
      EventPattern:
        source: [aws.health]
        detail-type: [AWS Health Event]
        detail:
          service: [EC2]
          eventTypeCategory: [scheduledChange]
      Targets: [{Id: queue, Arn: {"Fn::GetAtt": [Queue, Arn]}}]
  LifecycleRule:
    Type: AWS::Events::Rule
    Properties:
      State: ENABLED
      EventPattern:
        source: [aws.autoscaling]
        detail-type: [EC2 Instance-terminate Lifecycle Action]
      Targets: [{Id: queue, Arn: {"Fn::GetAtt": [Queue, Arn]}}]
  # These events come only while a CloudTrail trail logs the region.
  ChangeRule:
    Type: AWS::Events::Rule
    Properties:
      State: ENABLED
      EventPattern:
        source: [aws.autoscaling]
        detail-type: [AWS API Call via CloudTrail]
        detail:
          eventName: [{anything-but: [RecordLifecycleActionHeartbeat, CompleteLifecycleAction]}]
      Targets: [{Id: queue, Arn: {"Fn::GetAtt": [Queue, Arn]}}]
Outputs:
  QueueURL:
    Description: For spec.eventQueues
    Value: {Ref: Queue}
  QueueARN:
    Description: For the statement ReadEventQueues of the provider's IAM policy
    Value: {"Fn::GetAtt": [Queue, Arn]}
