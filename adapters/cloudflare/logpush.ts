import type { Context, TypedResponse } from "hono";
import { createHash, timingSafeEqual } from "node:crypto";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { checkPositive, checkSchema } from "../../src/stream/options.ts";
import { byMagic } from "../compression/codings.ts";
import { deliverBody, type IngestOptions, type IngestResponse } from "../hono/ingest.ts";
import { Intake } from "../server/intake.ts";
import { checkSinkOptions } from "../server/options.ts";
import { requestSource } from "../hono/request_body.ts";
import { withoutProbe } from "./logpush_probe.ts";

/** Options for {@link logpush}. */
export interface LogpushOptions<T, C extends Context = Context> extends Omit<IngestOptions<T, C>, "answer"> {
  /** What the sender must know. On Workers it is a function: `(c) => c.env.LOGPUSH_SECRET`. */
  readonly secret: string | ((c: C) => string | undefined | Promise<string | undefined>);
  /** The header that holds the secret, alone or after `Bearer`. The default is `Authorization`. */
  readonly header?: string;
}

/** What {@link logpush} answers, as Hono's client sees it. */
export type LogpushResponse =
  | IngestResponse
  | (
    & Response
    & TypedResponse<{ type: string; title: string; status: number; detail: string }, 401 | 500, "json">
  );

/**
 * A Hono handler for Logpush's HTTP destination: `ingest`, behind a secret. It accepts the request that validates
 * a new job, and knows gzip without its header. While there is no secret, it lets nobody in.
 */
export function logpush<T, C extends Context = Context>(
  schema: DeserializationSchema<T>,
  options: LogpushOptions<NoInfer<T>, C>,
): (c: C) => Promise<LogpushResponse> {
  checkSchema(schema);
  checkSinkOptions(options);
  const { secret, header = "Authorization", maxBodyBytes } = options;
  checkPositive({ maxBodyBytes });
  if (typeof secret !== "function" && !isSet(secret)) {
    throw new TypeError("secret must be text, or on Workers a function such as (c) => c.env.LOGPUSH_SECRET");
  }
  // Logpush's Content-Type is not documented, and only lines find the next record after a damaged one.
  const framing = options.framing ?? schema.framingFor?.("");

  return async function logpush(c) {
    const expected = typeof secret === "function" ? await secret(c) : secret;
    if (!isSet(expected)) {
      console.error("logpush refuses every request, since its secret is not set");
      return refuse(c, 500, "Internal Server Error", "the server has no secret to check");
    }
    if (!isSame(c.req.header(header) ?? "", expected)) {
      c.header("WWW-Authenticate", "Bearer");
      const advice = `add header_${header} to the destination's URL`;
      return refuse(c, 401, "Unauthorized", `the ${header} header does not hold the secret: ${advice}`);
    }
    const namesGzipOrNothing = /^(gzip)?$/i.test(c.req.header("content-encoding") ?? "");
    const intake = new Intake(options);
    const source = requestSource(c.req, intake, maxBodyBytes, namesGzipOrNothing ? [byMagic()] : undefined);
    return deliverBody<T, C, undefined>(c, schema, options, intake, {
      source: withoutProbe(source),
      framing,
    });
  };
}

/** A secret that was piped in often ends in a line break, which no header can hold. */
const bare = (text: string): string => text.trim().replace(/^Bearer(\s+|$)/i, "");

function isSet(secret: unknown): secret is string {
  return typeof secret === "string" && bare(secret) !== "";
}

/** Digests have one length, so the time taken says nothing about the secret. */
function isSame(given: string, secret: string): boolean {
  const digest = (text: string) => createHash("sha256").update(bare(text)).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

function refuse(c: Context, status: 401 | 500, title: string, detail: string): LogpushResponse {
  return c.json({ type: "about:blank", title, status, detail }, status, {
    "Content-Type": "application/problem+json",
  });
}
