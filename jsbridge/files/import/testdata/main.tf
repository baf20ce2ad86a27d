variable "env" {
  type    = string
  default = "test"
}

locals {
  prefix  = format("%s-%s", "hire", lower(var.env))
  keys    = { bike = "N", dock = "S", seen = "S" }
  indexes = [for name, type in local.keys : name if name != "bike"]
}

/* One table for each city. */
resource "aws_dynamodb_table" "bikes" {
  for_each       = toset(["delft", "nara"])
  name           = "${local.prefix}-${each.key}"
  billing_mode   = var.env == "live" ? "PROVISIONED" : "PAY_PER_REQUEST"
  read_capacity  = 2 * 5 // used only when live
  write_capacity = 1
  hash_key       = "bike"

  dynamic "attribute" {
    for_each = local.keys
    content {
      name = attribute.key
      type = attribute.value
    }
  }

  dynamic "global_secondary_index" {
    for_each = local.indexes
    iterator = index
    content {
      name            = "by-${index.value}"
      hash_key        = index.value
      projection_type = "ALL"
    }
  }

  point_in_time_recovery { enabled = true }
}

module "prices" {
  source     = "terraform-aws-modules/dynamodb-table/aws"
  name       = "prices-${random_pet.suffix.id}"
  hash_key   = "plan"
  attributes = [{ name = "plan", type = "S" }]
}

resource "aws_dynamodb_table_item" "day" {
  table_name = module.prices.dynamodb_table_id
  hash_key   = "plan"
  item       = <<-ITEM
    {"plan": {"S": "day-${var.env}"}, "note": {"S": "$${literal}"}}
  ITEM
}

output "arns" {
  value = values(aws_dynamodb_table.bikes)[*].arn
}
