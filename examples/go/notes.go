// Package notes is a small application on the AWS SDK for Go. Only its tests know about Dynascope.
package notes

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// TableName is a table whose partition key is the string author, and whose sort key is the string title.
const TableName = "Notes"

// Store keeps notes in DynamoDB.
type Store struct{ Client *dynamodb.Client }

// AddNote stores a note. It fails with a ConditionalCheckFailedException if author already has a note with that title.
func (s Store) AddNote(ctx context.Context, author, title string) error {
	_, err := s.Client.PutItem(ctx, &dynamodb.PutItemInput{
		TableName: new(TableName),
		Item: map[string]types.AttributeValue{
			"author": &types.AttributeValueMemberS{Value: author},
			"title":  &types.AttributeValueMemberS{Value: title},
		},
		ConditionExpression: new("attribute_not_exists(title)"),
	})
	return err
}

// ListTitles returns the titles of author's notes, in order.
func (s Store) ListTitles(ctx context.Context, author string) ([]string, error) {
	pages := dynamodb.NewQueryPaginator(s.Client, &dynamodb.QueryInput{
		TableName:                 new(TableName),
		KeyConditionExpression:    new("author = :author"),
		ExpressionAttributeValues: map[string]types.AttributeValue{":author": &types.AttributeValueMemberS{Value: author}},
	})
	var titles []string
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			titles = append(titles, item["title"].(*types.AttributeValueMemberS).Value)
		}
	}
	return titles, nil
}
