aws dynamodb create-table --table-name Notes --billing-mode PAY_PER_REQUEST \
  --attribute-definitions AttributeName=id,AttributeType=S --key-schema AttributeName=id,KeyType=HASH
aws dynamodb put-item --table-name Notes --item '{"id": {"S": "seed"}}'
