import { DurableObject } from "cloudflare:workers";

/**
 * A counter of the sandboxes created in a period, by one client or by all. A request to `?limit=N&seconds=S` gets 429
 * if the count has reached N, and otherwise increments it. S seconds after the first request, the alarm erases it.
 */
export class Quota extends DurableObject {
  override async fetch(request: Request): Promise<Response> {
    const { searchParams } = new URL(request.url);
    const { storage } = this.ctx;
    const usedCount = storage.kv.get<number>("used") ?? 0;
    if (!(usedCount < Number(searchParams.get("limit")))) return new Response(null, { status: 429 });
    storage.kv.put("used", usedCount + 1);
    if (usedCount === 0) await storage.setAlarm(Date.now() + Number(searchParams.get("seconds")) * 1000);
    return new Response(null, { status: 204 });
  }

  override async alarm(): Promise<void> {
    await this.ctx.storage.deleteAll();
  }
}
