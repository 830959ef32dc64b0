import type { Context } from "hono";
import { ByteArraySchema } from "../../src/formats/bytes/schema.ts";
import { Framing } from "../../src/framing/framing.ts";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { decode } from "../fetch/decode.ts";
import { keepAlive } from "./keep_alive.ts";
import { NO_STATS, type RelayEnd, type RelayOptions } from "./relay/options.ts";
import { Passage } from "./relay/passage.ts";
import { watch } from "./relay/watch.ts";
import { UNBUFFERED } from "./response_formats.ts";
import { answerStreamProblem, UPSTREAM_FAILED } from "./response_problem.ts";

/** What clients need in order to retry and to report a fault. None says anything about this server's account. */
const SAFE_HEADERS = [
  "content-type",
  "retry-after",
  "retry-after-ms",
  "x-should-retry",
  "x-request-id",
  "request-id",
];
/** Cookies are the upstream's for us, and the others describe a body and a connection that end here. */
const NEVER_PASSED =
  /^(set-cookie2?|cookie|content-(length|encoding)|transfer-encoding|connection|keep-alive)$/i;
/** These are about this server's credentials, not the client's. */
const OUR_REFUSALS = [401, 403, 407];

/**
 * Answers with the upstream's own status, content type and bytes, each as soon as it comes, while `onRecord` gets
 * the typed records. The upstream is read as fast as the client takes it, and is cancelled when the client leaves.
 * If it is cut, or lacks its required end, the client's body breaks. Its 401 or 403 is answered with 502.
 */
export async function relay<T>(
  c: Context,
  upstream: Response | Promise<Response>,
  schema: DeserializationSchema<T>,
  options: RelayOptions<NoInfer<T>> = {},
): Promise<Response> {
  const finish = (end: Promise<Omit<RelayEnd, "status">>, status?: number): void => {
    const { onEnd = logFailure } = options;
    keepAlive(c, end.then((rest) => onEnd({ ...rest, status })).catch(console.error));
  };

  let response: Response | undefined;
  try {
    response = await upstream;
    if (OUR_REFUSALS.includes(response.status)) await throwRefusal(response);
  } catch (error) {
    finish(
      Promise.resolve({ outcome: response ? "refused" : "failed", error, stats: NO_STATS }),
      response?.status,
    );
    return answerStreamProblem(c, UPSTREAM_FAILED);
  }

  const passage = new Passage(response, options.idleTimeoutMs);
  try {
    const headers = headersOf(response, options.passHeaders);
    finish(watch(passage, schema, options), response.status);
    // Hono drops the body of an answer to HEAD without cancelling it.
    if (c.req.method === "HEAD") passage.leave();
    const hasBody = response.body && !passage.left;
    return c.newResponse(hasBody ? passage.body : null, response.status as 200, headers);
  } catch (error) {
    passage.leave();
    throw error;
  }
}

/** Throws the error that `decode` has for it: the start of its text, with credentials masked. */
async function throwRefusal(response: Response): Promise<void> {
  await decode(response, new ByteArraySchema(), { framing: Framing.whole() }).getReader().read();
}

function headersOf({ headers }: Response, more: readonly string[] = []): Record<string, string> {
  const names = [...SAFE_HEADERS, ...more].filter((name) => !NEVER_PASSED.test(name) && headers.has(name));
  return {
    ...UNBUFFERED,
    // An upstream's error page must not run as a page of ours.
    "content-security-policy": "sandbox",
    ...Object.fromEntries(names.map((name) => [name.toLowerCase(), headers.get(name)!])),
  };
}

function logFailure({ error }: RelayEnd): void {
  if (error !== undefined) console.error(error);
}
