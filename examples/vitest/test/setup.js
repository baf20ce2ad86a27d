import { setupDatabase } from "dynascope/vitest";

setupDatabase({ seedFiles: ["seed/template.yaml", "seed/orders.csv"] });
