import type { Context } from "hono";
import { DeserializationError } from "../../src/errors.ts";
import { ByteArraySchema } from "../../src/formats/bytes/schema.ts";
import { Framing } from "../../src/framing/framing.ts";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { checkOptions } from "../../src/stream/options.ts";
import { ignore } from "../../src/stream/source.ts";
import { decode } from "../fetch/decode.ts";
import { keepAlive } from "./keep_alive.ts";
import { within } from "./patience.ts";
import { NO_STATS, type RelayEnd, type RelayOptions } from "./relay/options.ts";
import { Passage } from "./relay/passage.ts";
import { watch } from "./relay/watch.ts";
import { UNBUFFERED } from "./response_formats.ts";
import { answerStreamProblem, streamProblemOf, UPSTREAM_FAILED } from "./response_problem.ts";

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
  const answer = Promise.resolve(upstream);
  const discardAnswer = () => void answer.then(({ body }) => body?.cancel()).catch(ignore);
  try {
    checkOptions(options);
  } catch (error) {
    discardAnswer();
    throw error;
  }

  const { onEnd = logFailure } = options;
  const { promise: ended, resolve: finish } = Promise.withResolvers<Omit<RelayEnd, "status">>();
  let response: Response | undefined;
  // From the start, since the client may leave before the upstream answers.
  keepAlive(c, ended.then((end) => onEnd({ ...end, status: response?.status })).catch(console.error));

  try {
    response = await within(answer, options);
    if (OUR_REFUSALS.includes(response.status)) await throwRefusal(response);
  } catch (error) {
    discardAnswer();
    const failure = { outcome: response ? "refused" : "failed", error } as const;
    const end = clientCaused(c, error) ? { outcome: "left" } as const : failure;
    finish({ ...end, stats: NO_STATS });
    const isSilent = error instanceof DeserializationError && error.code === "timeout";
    return answerStreamProblem(c, isSilent ? streamProblemOf(error) : UPSTREAM_FAILED);
  }

  const passage = new Passage(response, (error) => clientCaused(c, error), options.idleTimeoutMs);
  try {
    const headers = headersOf(response, options.passHeaders);
    finish(watch(passage, schema, options));
    // Hono drops the body of an answer to HEAD without cancelling it.
    if (c.req.method === "HEAD") passage.leave();
    const hasBody = response.body && !passage.left;
    return c.newResponse(hasBody ? passage.body : null, response.status as 200, headers);
  } catch (error) {
    passage.leave();
    finish({ outcome: "failed", error, stats: NO_STATS });
    throw error;
  }
}

/** Whether a `fetch` failed because it was given the request's signal, and the client has left. */
function clientCaused(c: Context, error: unknown): boolean {
  // Deno prints a warning once that signal has been looked at, so other failures are spared it.
  return (error as Error | undefined)?.name === "AbortError" && c.req.raw.signal.aborted;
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
