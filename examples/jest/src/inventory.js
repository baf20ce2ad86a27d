const { DynamoDBClient } = require("@aws-sdk/client-dynamodb");
const { DynamoDBDocument } = require("@aws-sdk/lib-dynamodb");

const TableName = "Stock";

class Inventory {
  #client;

  constructor(clientConfig) {
    this.#client = DynamoDBDocument.from(new DynamoDBClient(clientConfig));
  }

  async addStock(sku, quantity) {
    await this.#client.update({
      TableName,
      Key: { sku },
      UpdateExpression: "ADD quantity :quantity",
      ExpressionAttributeValues: { ":quantity": quantity },
    });
  }

  /** Removes every quantity in `quantitiesBySku` from the stock, or none if one is not available. */
  async reserveStock(quantitiesBySku) {
    const TransactItems = Object.entries(quantitiesBySku).map(([sku, quantity]) => ({
      Update: {
        TableName,
        Key: { sku },
        UpdateExpression: "SET quantity = quantity - :quantity",
        ConditionExpression: "quantity >= :quantity",
        ExpressionAttributeValues: { ":quantity": quantity },
      },
    }));
    await this.#client.transactWrite({ TransactItems });
  }

  async getQuantity(sku) {
    const { Item } = await this.#client.get({ TableName, Key: { sku } });
    return Item?.quantity ?? 0;
  }
}

module.exports = { Inventory };
