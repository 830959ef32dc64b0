import type { Context, TypedResponse } from "hono";
import { DeserializationError } from "../../src/errors.ts";
import { checkPositive, MAX_TIMER_MS } from "../../src/stream/options.ts";
import { type TypeLike, typeOf } from "../../src/types/type_like.ts";
import type { Carries } from "../fetch/body.ts";
import { type OpenRecords, RecordBody } from "./response_body.ts";
import { readerOf, type Records } from "./response_chunks.ts";
import {
  type EventOptions,
  formatNamed,
  negotiate,
  type RecordsFormat,
  type ResponseFormat,
  UNBUFFERED,
} from "./response_formats.ts";
import {
  answerStreamProblem,
  NOT_ACCEPTABLE,
  type StreamProblem,
  streamProblemOf,
} from "./response_problem.ts";

/** Options for {@link streamRecords}. */
export interface StreamRecordsOptions<T> extends EventOptions<T> {
  /** The format to write, whatever the Accept header asks for. */
  readonly format?: RecordsFormat;
  /** The longest that the status is held, and that an event stream stays silent. The default is 15,000. */
  readonly heartbeatMs?: number;
  /** Gets the error that the client is not shown. The default is `console.error`. */
  readonly onFailure?: (error: unknown) => void;
}

/** What {@link streamRecords} answers, as Hono's client sees it. */
export type RecordsResponse<T> =
  | (Response & TypedResponse<T, 200 & Carries<T>, "ndjson">)
  | (Response & TypedResponse<StreamProblem, StreamProblem["status"], "json">);

/** The same kind of source, with records of `T`. A compile error against it names the field at fault. */
export type SourceLike<Source, T> = Source extends (...given: never) => infer Made ? (
    signal: AbortSignal,
  ) => Made extends Promise<infer Later> ? Promise<SourceLike<Later, T>> : SourceLike<Made, T>
  : Source extends ReadableStream<unknown> ? ReadableStream<T>
  : Source extends AsyncIterable<unknown> ? AsyncIterable<T>
  : Source extends readonly unknown[] ? readonly T[]
  : Iterable<T>;

const DEFAULT_HEARTBEAT_MS = 15_000;
/** No client sees this. It is what access logs commonly show for one that has left. */
const CLIENT_LEFT = { status: 499 };

/**
 * Streams records out as NDJSON, or as server-sent events, a JSON array or CSV if `format` or Accept asks.
 *
 * The status waits for the first record, so a source that fails at once gets an error status. A later failure
 * is an `error` event, or else a broken body. The records are read as fast as the client takes them, and are
 * cancelled when it leaves. A generator cannot be stopped while it waits, so `source` may also be a function
 * of a signal that aborts then.
 */
export async function streamRecords<T, Source = Records<T> | OpenRecords<T>>(
  c: Context,
  source: Source extends Records<NoInfer<T>> | OpenRecords<NoInfer<T>> ? Source
    : SourceLike<Source, NoInfer<T>>,
  type: TypeLike<T>,
  options: StreamRecordsOptions<NoInfer<T>> = {},
): Promise<RecordsResponse<T>> {
  const records = source as Records<T> | OpenRecords<T>;
  const { heartbeatMs = DEFAULT_HEARTBEAT_MS, onFailure = console.error } = options;
  checkPositive({ heartbeatMs });
  const format = options.format
    ? formatNamed(options.format, typeOf(type), options)
    : negotiate(c.req.header("accept"), typeOf(type), options);
  if (!options.format) c.header("Vary", "Accept", { append: true });
  // Hono drops the body of an answer to HEAD without cancelling it.
  if (!format || c.req.method === "HEAD") {
    if (typeof records !== "function") readerOf(records).cancel();
    return format ? answerRecords(c, null, format) : answerStreamProblem(c, NOT_ACCEPTABLE);
  }

  const open = typeof records === "function" ? records : () => records;
  const settings = { format, heartbeatMs: Math.min(heartbeatMs, MAX_TIMER_MS), onFailure };
  try {
    const body = await new RecordBody(c, open, settings).start();
    return body ? answerRecords(c, body, format) : new Response(null, CLIENT_LEFT) as RecordsResponse<T>;
  } catch (error) {
    // The application answers its own errors, and `deserializer` those of the request's records.
    if (!(error instanceof DeserializationError) || "getResponse" in error) throw error;
    onFailure(error);
    return answerStreamProblem(c, streamProblemOf(error), error.context?.retryAfter);
  }
}

function answerRecords<T>(c: Context, body: ReadableStream | null, format: ResponseFormat<T>) {
  return c.newResponse(body, 200, { ...UNBUFFERED, "content-type": format.contentType }) as RecordsResponse<
    T
  >;
}
