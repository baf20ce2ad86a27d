import { copyReply } from "./common/json-codec.ts";
import type { Transport } from "./common/transport.ts";

interface SdkRequest {
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

interface SdkResponse {
  statusCode: number;
  headers: Record<string, string>;
  body: Uint8Array;
}

/**
 * A configuration for the AWS SDK v3's DynamoDB and Streams clients, declared here to avoid a dependency on the
 * SDK.
 */
export interface SdkConfig {
  region: string;
  endpoint: string;
  credentials: { accessKeyId: string; secretAccessKey: string };
  defaultsMode: "standard";
  useFipsEndpoint: false;
  useDualstackEndpoint: false;
  signerConstructor: new (options: { region: unknown }) => { sign<Request>(request: Request): Promise<Request> };
  requestHandler: {
    handle(request: SdkRequest, options?: { abortSignal?: { aborted: boolean } }): Promise<{ response: SdkResponse }>;
  };
}

const REGION_HEADER = "x-dynascope-region";

/** Signs nothing. It only passes the client's Region, which the SDK gives to no other component, to the request handler. */
class RegionSigner {
  readonly #region: string;

  constructor({ region }: { region: unknown }) {
    this.#region = String(region);
  }

  async sign<Request>(request: Request): Promise<Request> {
    (request as SdkRequest).headers[REGION_HEADER] = this.#region;
    return request;
  }
}

/** Returns a configuration whose request handler sends to `transport` instead of the network. */
export function createSdkConfig(transport: Pick<Transport, "send">): SdkConfig {
  return {
    // Every setting is explicit, so the SDK reads nothing from the user's AWS profile or environment.
    region: "us-east-1",
    endpoint: "http://dynascope.invalid",
    credentials: { accessKeyId: "dynascope", secretAccessKey: "dynascope" },
    defaultsMode: "standard",
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    signerConstructor: RegionSigner,
    requestHandler: {
      async handle({ headers, body = "" }, options) {
        if (options?.abortSignal?.aborted) throw Object.assign(new Error("Request aborted"), { name: "AbortError" });
        const target = headers["x-amz-target"] ?? headers["X-Amz-Target"] ?? "";
        const pendingReply = transport.send(
          target.slice(target.indexOf(".") + 1),
          body,
          "json",
          headers[REGION_HEADER],
        );
        const reply = pendingReply instanceof Promise ? await pendingReply : copyReply(pendingReply);
        const replyHeaders = { "content-type": "application/x-amz-json-1.0" };
        return { response: { statusCode: reply.status, headers: replyHeaders, body: reply.body } };
      },
    },
  };
}
