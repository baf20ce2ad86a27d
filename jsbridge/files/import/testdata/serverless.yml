service: docks
provider:
  name: aws
  stage: ${opt:stage, 'qa'}
custom:
  names:
    qa: ${self:service}-${sls:stage}-${env:SUFFIX, "main"}
    live: docks
  key: [{ AttributeName: dock, KeyType: HASH }]
resources:
  - ${file(./queues.yml)}
  - Resources:
      Docks:
        Type: AWS::DynamoDB::Table
        Properties:
          TableName: ${self:custom.names.${self:provider.stage}}
          AttributeDefinitions: [{ AttributeName: dock, AttributeType: S }]
          KeySchema: ${self:custom.key}
          BillingMode: PAY_PER_REQUEST
