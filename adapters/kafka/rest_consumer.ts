import { DeserializationError } from "../../src/errors.ts";
import { JsonDeserializationSchema } from "../../src/formats/json/schema.ts";
import { whole } from "../../src/framing/chunks.ts";
import { MAX_TIMER_MS } from "../../src/stream/options.ts";
import { ignore } from "../../src/stream/source.ts";
import { Types } from "../../src/types/types.ts";
import { decode } from "../fetch/decode.ts";
import type { KafkaOptions, KafkaRecordStream } from "./decode.ts";
import { decodeKafkaRest } from "./rest_proxy.ts";
import type { KafkaRecordDeserializationSchema } from "./schema.ts";

/** Options for {@link consumeKafkaRest}. */
export interface KafkaRestConsumerOptions<T> extends Omit<KafkaOptions<T>, "requireEnd"> {
  /** The proxy's base URL. It must lead to one proxy, since a consumer lives in the one that made it. */
  readonly url: string | URL;
  /** The consumer group. With no offset yet, it starts from the earliest record. */
  readonly group: string;
  /** The topics to subscribe to. */
  readonly topics: readonly string[];
  /** Saves some records, in order. If it throws, the next consumer gets them again. */
  readonly sink: (records: T[]) => unknown;
  /** More headers, such as `Authorization`. */
  readonly headers?: HeadersInit;
  /** Sends the requests in place of the global `fetch`. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

const V2 = "application/vnd.kafka.v2+json";
/** With embedded JSON, one bad record would fail the whole poll inside the proxy. */
const BINARY = "application/vnd.kafka.binary.v2+json";
/** The proxy's own commits would pass records that have been sent but not saved. */
const SETTINGS = { format: "binary", "auto.commit.enable": "false", "auto.offset.reset": "earliest" };
/** Confluent's proxy answers a poll within a second unless it is set otherwise. */
const DEFAULT_TIMEOUT_MS = 60_000;

/**
 * Consumes through a REST Proxy's v2 API until `signal` aborts or `isEndOfStream` accepts a record, and commits
 * what `sink` has finished with. After a failure, call it again: it goes on from the first record not saved.
 */
export async function consumeKafkaRest<T>(
  schema: KafkaRecordDeserializationSchema<T>,
  options: KafkaRestConsumerOptions<NoInfer<T>>,
): Promise<void> {
  const { url, group, topics, sink, signal, idleTimeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const send = sender(options, idleTimeoutMs);
  const consumers = `${String(url).replace(/\/$/, "")}/consumers/${encodeURIComponent(group)}`;
  const id = await instanceIn(await send("POST", consumers, SETTINGS), idleTimeoutMs);
  const instance = `${consumers}/instances/${encodeURIComponent(id)}`;
  const tell = async (method: string, path: string, body?: object) =>
    (await send(method, instance + path, body)).body?.cancel();

  async function commit(stream: KafkaRecordStream<T>): Promise<void> {
    // The proxy adds one to each offset that is posted to it.
    const offsets = stream.offsets().map((each) => ({ ...each, offset: Number(each.offset) - 1 })).filter((
      { offset },
    ) => offset >= 0);
    if (offsets.length > 0) await tell("POST", "/offsets", { offsets });
  }

  try {
    await tell("POST", "/subscription", { topics });
    for (let ended = false; !ended && !signal?.aborted;) {
      const poll = await send("GET", `${instance}/records`);
      const stream = decodeKafkaRest(poll, schema, { ...options, format: "binary", idleTimeoutMs });
      try {
        for await (const records of stream.batches()) await sink(records);
      } catch (error) {
        if (signal?.aborted && error === signal.reason) return await commit(stream);
        await commit(stream).catch(ignore);
        throw error;
      }
      await commit(stream);
      ended = stream.ended;
    }
  } finally {
    // The instance stands past all that it has sent. Seeking could not take it back, since an answer that was cut
    // does not name every partition that moved. The next instance starts from the committed offsets.
    await tell("DELETE", "").catch(ignore);
  }
}

/** Returns what sends a request, and gives its answer if that is 2xx. */
function sender<T>({ headers: given, fetch: send = fetch }: KafkaRestConsumerOptions<T>, timeoutMs: number) {
  return async (method: string, url: string, body?: object): Promise<Response> => {
    const headers = new Headers(given);
    headers.set("accept", method === "GET" ? BINARY : V2);
    if (method !== "GET") headers.set("content-type", V2);
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), Math.min(timeoutMs, MAX_TIMER_MS));
    let response;
    try {
      // Following a redirect could hand the credentials to another host.
      const init = { method, headers, body: body && JSON.stringify(body), redirect: "manual" as const };
      response = await send(url, { ...init, signal: abort.signal });
    } catch (cause) {
      if (!abort.signal.aborted) {
        throw new DeserializationError("unavailable", "a request to the REST Proxy failed", { cause });
      }
      throw new DeserializationError(
        "timeout",
        `the REST Proxy did not answer within idleTimeoutMs (${timeoutMs})`,
      );
    } finally {
      clearTimeout(timer);
    }
    // Decoding an answer that is not 2xx gives the `remote` error that quotes it.
    if (!response.ok) await instanceIn(response, timeoutMs);
    return response;
  };
}

/** The id in the answer to a request for a consumer. */
async function instanceIn(response: Response, idleTimeoutMs: number): Promise<string> {
  const schema = new JsonDeserializationSchema(Types.POJO({ instance_id: Types.STRING }));
  const [answer] = await Array.fromAsync(decode(response, schema, { framing: whole(), idleTimeoutMs }));
  if (!answer) throw new DeserializationError("remote", "the REST Proxy made no consumer");
  return answer.instance_id;
}
