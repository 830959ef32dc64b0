import type { DeserializationError } from "@decant/streams";
import { ingest, ingestWebSocket, type Problem } from "@decant/streams/hono";
import { type Context, type Handler, Hono, type MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { type Entry, entrySchema } from "./entry.ts";

/** What differs between Deno and Workers. */
export interface Platform {
  readonly sink: (entries: Entry[], c: Context) => unknown;
  readonly onError: (error: DeserializationError, c: Context) => unknown;
  /** Runs before an upload is answered, and gets the fault that ended it, if one did. */
  readonly afterUpload: (problem: Problem | undefined, c: Context) => unknown;
  /** Answers with the routes of a `Board`. */
  readonly board: Handler;
  /** Answers with a file of the front page. */
  readonly page: Handler;
  /** Takes the WebSockets, where there is a better place for them than the request. */
  readonly socket?: Handler;
}

/** A longer line is set aside, since it might not fit a queue's message. */
export const maxMessageBytes = 100_000;

const SELF = ["'self'"];
const NONE = ["'none'"];
const pageHeaders = secureHeaders({
  contentSecurityPolicy: { defaultSrc: SELF, imgSrc: ["data:"], formAction: NONE, baseUri: NONE },
  strictTransportSecurity: false,
});

/** Takes access-log entries over HTTP and WebSocket, and shows them, to whoever `guard` lets in. */
export function createApp(guard: MiddlewareHandler, platform: Platform) {
  const { sink, onError, afterUpload, board, page, socket } = platform;
  const options = { sink, onError, maxMessageBytes };
  const watchUpload: MiddlewareHandler = async (c, next) => {
    await next();
    const failed = c.res.headers.get("content-type") === "application/problem+json";
    await afterUpload(failed ? await c.res.clone().json() as Problem : undefined, c);
  };
  return new Hono()
    // The page holds no records. Its script asks for them, with the token.
    .on("GET", ["/", "/page.js", "/page.css"], pageHeaders, page)
    .use(guard)
    .post("/logs", watchUpload, ingest(entrySchema, options))
    .get("/logs/socket", socket ?? ingestWebSocket(entrySchema, { ...options, ack: true }))
    .on("GET", ["/logs", "/rejections", "/live"], board);
}
