// One request to a registry. Credentials stay out of errors by construction: no text that a server, `fetch`
// or a header function produced is ever quoted, or kept as a cause.
import { DeserializationError } from "../../src/errors.ts";
import { JsonDeserializationSchema } from "../../src/formats/json/schema.ts";
import { whole } from "../../src/framing/chunks.ts";
import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import { checkPositive, MAX_TIMER_MS } from "../../src/stream/options.ts";
import { toBase64 } from "../../src/text/base64.ts";
import type { TypeInformation } from "../../src/types/type_information.ts";
import { Types } from "../../src/types/types.ts";
import { decode } from "../fetch/decode.ts";
import { retryAfterMs } from "../fetch/retry_after.ts";

/** How to reach a schema registry. */
export interface SchemaRegistryOptions {
  /** Its base URL. A user name and password in it are sent as `auth` is. */
  readonly url: string | URL;
  /** For basic authentication. On Confluent Cloud, an API key and its secret. */
  readonly auth?: { readonly username: string; readonly password: string };
  /** More headers, such as a bearer token. A function is called for each request, so it can renew one. */
  readonly headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  /** How long one request may take, its body included. The default is 10,000. */
  readonly timeoutMs?: number;
  /** Sends the requests in place of the global `fetch`: through a service binding, say. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

const DEFAULT_TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = 8 << 20;
const SUBJECT_NOT_FOUND = 40401;
const SCHEMA_NOT_FOUND = 40403;
/** A registry counts requests by the second, so the waits add up to several. */
const RETRY_DELAYS_MS = [250, 500, 1000, 2000];
const KNOWN_TROUBLE = /connection (refused|reset|closed|lost)|dns|certificate|ECONN[A-Z]{5,7}|ENOTFOUND/i;

class Throttled {
  readonly retryAfterMs: number;

  constructor(retryAfterMs: number) {
    this.retryAfterMs = retryAfterMs;
  }
}

export class Endpoint {
  readonly #base: string;
  readonly #origin: string;
  readonly #authorization?: string;
  readonly #options: SchemaRegistryOptions;
  readonly #timeoutMs: number;

  constructor(options: SchemaRegistryOptions) {
    const url = URL.parse(String(options?.url));
    if (!url || !/^https?:$/.test(url.protocol) || url.search) {
      throw new TypeError("The schema registry needs an http or https URL without a query");
    }
    const { auth = userInfoOf(url), timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    checkPositive({ timeoutMs });
    this.#origin = url.origin;
    this.#base = url.origin + url.pathname.replace(/\/$/, "");
    this.#authorization = auth && `Basic ${toBase64(encodeUtf8(`${auth.username}:${auth.password}`))}`;
    this.#options = options;
    this.#timeoutMs = Math.min(timeoutMs, MAX_TIMER_MS);
  }

  /**
   * The answer, or `undefined` if the registry says that it has no such schema. All else is `unavailable`.
   * With a `body`, the request is a POST.
   */
  async ask<T>(path: string, type: TypeInformation<T>, body?: object): Promise<T | undefined> {
    for (let attempt = 0;; attempt++) {
      const answer = await this.#withinTimeout(path, (signal) => this.#request(path, type, body, signal));
      if (!(answer instanceof Throttled)) return answer;
      if (attempt === RETRY_DELAYS_MS.length || answer.retryAfterMs > this.#timeoutMs) {
        throw this.unavailable(path, "it answered 429, too many requests");
      }
      const delayMs = Math.max(answer.retryAfterMs, RETRY_DELAYS_MS[attempt] * (1 - Math.random() / 2));
      await new Promise((resolve) => setTimeout(resolve, delayMs));
    }
  }

  async #withinTimeout<T>(path: string, request: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const abort = new AbortController();
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const timer = setTimeout(() => {
      reject(this.unavailable(path, `no answer came within timeoutMs (${this.#timeoutMs})`));
      abort.abort();
    }, this.#timeoutMs);
    request(abort.signal).then(resolve, reject);
    return await promise.finally(() => clearTimeout(timer));
  }

  unavailable(path: string, problem: string): DeserializationError {
    return new DeserializationError(
      "unavailable",
      `the schema registry at ${this.#origin} did not give ${path}: ${problem}`,
    );
  }

  async #request<T>(
    path: string,
    type: TypeInformation<T>,
    sent: object | undefined,
    signal: AbortSignal,
  ): Promise<T | Throttled | undefined> {
    const headers = await this.#headers().catch(() => {
      throw this.unavailable(path, "the headers option failed, or gave a header that is not valid");
    });
    const { fetch: send = fetch } = this.#options;
    if (sent) headers.set("content-type", "application/vnd.schemaregistry.v1+json");
    const post = sent && { method: "POST", body: JSON.stringify(sent) };
    let response;
    try {
      // Following a redirect could hand the credentials to another host.
      response = await send(this.#base + path, { ...post, headers, signal, redirect: "manual" });
    } catch (error) {
      const trouble = KNOWN_TROUBLE.exec(`${error} ${(error as Error | undefined)?.cause}`);
      throw this.unavailable(path, `the request failed${trouble ? ` (${trouble[0]})` : ""}`);
    }

    const { ok, status, body } = response;
    if (ok) {
      const answer = await readBody(body, type, signal);
      if (answer) return answer;
      throw this.unavailable(
        path,
        `its answer is cut short, is over ${MAX_ANSWER_BYTES} bytes, or holds no schema`,
      );
    }
    // A proxy or a wrong base path answers 404 too, and that is no reason to set a message aside.
    const failure = await readBody(body, Types.POJO({ error_code: Types.INT }), signal);
    if (status === 429) return new Throttled(retryAfterMs(response.headers.get("retry-after")));
    const code = status === 404 ? failure?.error_code : undefined;
    if (code === SCHEMA_NOT_FOUND || (sent && code === SUBJECT_NOT_FOUND)) return undefined;
    throw this.unavailable(path, `it answered ${status}${adviceFor(status)}`);
  }

  async #headers(): Promise<Headers> {
    const given = this.#options.headers;
    const headers = new Headers(typeof given === "function" ? await given() : given);
    if (!headers.has("accept")) {
      headers.set("accept", "application/vnd.schemaregistry.v1+json, application/json");
    }
    if (this.#authorization) headers.set("authorization", this.#authorization);
    return headers;
  }
}

function userInfoOf({ username, password }: URL): SchemaRegistryOptions["auth"] {
  // A URL leaves a lone percent sign as it is, and decodeURIComponent would throw on it.
  const unescape = (text: string) => text.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
  if (username || password) return { username: unescape(username), password: unescape(password) };
}

function adviceFor(status: number): string {
  if (status === 401 || status === 403) return "; check the credentials";
  if (status === 404) return "; check the URL";
  if (status === 409) return "; the schema is not compatible with the subject's earlier versions";
  if (status === 422) return "; it finds the schema not valid, or the subject is read-only";
  return status >= 300 && status < 400 ? "; redirects are not followed, so give the final URL" : "";
}

/** The body's JSON, or `undefined` if it is anything but that type. */
async function readBody<T>(
  body: Response["body"],
  type: TypeInformation<T>,
  signal: AbortSignal,
): Promise<T | undefined> {
  const options = { framing: whole(), maxMessageBytes: MAX_ANSWER_BYTES, signal };
  const [value] = await Array.fromAsync(decode(body ?? [], new JsonDeserializationSchema(type), options))
    .catch(() => []);
  return value;
}
