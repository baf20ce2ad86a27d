const { open } = require("dynascope");

open().then(async (db) => {
  await db.import("id,name\n007,Bond\n", { name: "Agents.csv", keys: ["id"] });
  const [{ response }] = await db.run("aws dynamodb scan --table-name Agents");
  console.log(JSON.stringify(response.Items));
});
