import type { Context, TypedResponse } from "hono";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { checkPositive, checkSchema } from "../../src/stream/options.ts";
import { Delivery } from "../../src/stream/sink.ts";
import { Intake } from "../server/intake.ts";
import { keepAlive } from "./keep_alive.ts";
import {
  type BodyOptions,
  checkSinkOptions,
  deliveryOptionsFor,
  type SinkOptions,
} from "../server/options.ts";
import {
  advise,
  answerProblem,
  type IngestResult,
  type Problem,
  problemOf,
  type ProblemResponse,
} from "../server/problem.ts";
import { type OpenBody, openBody } from "./request_body.ts";

/** Options for {@link ingest}. */
export interface IngestOptions<T, C extends Context = Context, A extends Answer = undefined>
  extends SinkOptions<T, C>, BodyOptions {
  /** Makes the answer that the sender expects. Where it returns nothing, the usual one is sent. */
  readonly answer?: (outcome: IngestOutcome, c: C) => A;
}

/** How an upload went. */
export interface IngestOutcome extends IngestResult {
  /** What stopped it, if it failed. It is fit for the sender to see. */
  readonly problem?: Problem;
}

/** What the `answer` option may return. */
export type Answer = Response | void | Promise<Response | void>;

/** The answers of a route whose `answer` option returns `A`. */
export type Answered<A extends Answer> =
  | Extract<Awaited<A>, Response>
  | (Awaited<A> extends Response ? never : IngestResponse);

/** What {@link ingest} answers, as Hono's client sees it. */
export type IngestResponse = (Response & TypedResponse<IngestResult, 200, "json">) | ProblemResponse;

/**
 * A handler that streams the request body or its form's file, decompressed, to `sink`: batch by batch,
 * in order, and at least once. It answers 200 with the counts, or problem details that say where to resume.
 */
export function ingest<T, C extends Context = Context, A extends Answer = undefined>(
  schema: DeserializationSchema<T>,
  options: IngestOptions<NoInfer<T>, C, A>,
): (c: C) => Promise<Answered<A>> {
  checkSchema(schema);
  checkSinkOptions(options);
  if (options.answer !== undefined && typeof options.answer !== "function") {
    throw new TypeError("answer must be a function");
  }
  checkPositive({ maxBodyBytes: options.maxBodyBytes });
  return async function ingest(c) {
    const intake = new Intake(options);
    return await deliverBody(c, schema, options, intake, await openBody(c.req, intake, options));
  };
}

/** Takes a request's records to the sink, and answers with how that went. */
export async function deliverBody<T, C extends Context, A extends Answer>(
  c: C,
  schema: DeserializationSchema<T>,
  options: IngestOptions<T, C, A>,
  intake: Intake,
  { source, framing, lateFailure }: OpenBody,
): Promise<Answered<A>> {
  const delivery = new Delivery(source, schema, {
    ...deliveryOptionsFor(c, options),
    framing,
    memory: intake.share,
  });
  intake.reader = delivery;
  const delivered = delivery.run().finally(() => intake.share.close());
  // Deno drops nothing, and the error that Hono would throw there is a tenth of a small upload's work.
  if (!("Deno" in globalThis)) keepAlive(c, delivered);
  const outcome = await delivered;
  const { accepted, rejected, ended, failure = ended ? undefined : lateFailure?.() } = outcome;
  const problem = failure && problemOf(failure.error, outcome, delivery.resumeAs);
  if (problem) advise(c, problem);
  const own = await options.answer?.({ accepted, rejected, ended, problem }, c);
  const usual = () => problem ? answerProblem(c, problem) : c.json({ accepted, rejected, ended }, 200);
  return (own ?? usual()) as Answered<A>;
}
