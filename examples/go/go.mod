module example.com/notes

go 1.26.0

replace github.com/dynascope/dynascope => ../..

require (
	github.com/aws/aws-sdk-go-v2 v1.52.2
	github.com/aws/aws-sdk-go-v2/credentials v1.22.10
	github.com/aws/aws-sdk-go-v2/service/dynamodb v1.76.10
	github.com/dynascope/dynascope v0.0.0-00010101000000-000000000000
)

require (
	github.com/aws/aws-sdk-go-v2/internal/configsources v1.5.27 // indirect
	github.com/aws/aws-sdk-go-v2/internal/endpoints/v2 v2.8.27 // indirect
	github.com/aws/aws-sdk-go-v2/service/internal/accept-encoding v1.13.37 // indirect
	github.com/aws/aws-sdk-go-v2/service/internal/endpoint-discovery v1.13.27 // indirect
	github.com/aws/smithy-go v1.35.1 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/google/btree v1.1.3 // indirect
)
