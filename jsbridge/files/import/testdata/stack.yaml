AWSTemplateFormatVersion: 2010-09-09
Parameters:
  Stage: { Type: String, Default: test }
  SortKey: { Type: String }
Mappings:
  Sizes:
    test: { Reads: "2" }
    live: { Reads: 200 }
Conditions:
  IsLive: !Equals [!Ref Stage, live]
  IsTest: !Not [!Condition IsLive]
Resources:
  Rides:
    Type: AWS::DynamoDB::Table
    Properties:
      TableName: !Sub rides-${Stage}
      AttributeDefinitions:
        - { AttributeName: 007, AttributeType: N }
        - { AttributeName: !Ref SortKey, AttributeType: S }
      KeySchema:
        - &hash { AttributeName: 007, KeyType: HASH }
        - { AttributeName: !Ref SortKey, KeyType: RANGE }
      ProvisionedThroughput:
        ReadCapacityUnits: !FindInMap [Sizes, !Ref Stage, Reads]
        WriteCapacityUnits: 1
      GlobalSecondaryIndexes:
        - !If
          - IsTest
          - !Ref AWS::NoValue
          - IndexName: !Join ["-", [by, rider]]
            KeySchema: [*hash]
            Projection: { ProjectionType: KEYS_ONLY }
            ProvisionedThroughput: { ReadCapacityUnits: 3, WriteCapacityUnits: 4 }
      StreamSpecification: { StreamViewType: NEW_IMAGE }
      TimeToLiveSpecification: { AttributeName: expires, Enabled: "true" }
      SSESpecification: { SSEEnabled: true }
  Audit:
    Type: AWS::Serverless::SimpleTable
    Condition: IsLive
    Properties:
      TableName: !Sub ${AWS::StackName}-audit
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !GetAtt Rides.Arn
