import type { Context, TypedResponse } from "hono";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { checkPositive } from "../../src/stream/options.ts";
import { Delivery } from "../../src/stream/sink.ts";
import { Intake } from "../server/intake.ts";
import { keepAlive } from "./keep_alive.ts";
import {
  type BodyOptions,
  checkSinkOptions,
  deliveryOptionsFor,
  type SinkOptions,
} from "../server/options.ts";
import { answerProblem, type IngestResult, problemOf, type ProblemResponse } from "../server/problem.ts";
import { type OpenBody, openBody } from "./request_body.ts";

/** Options for {@link ingest}. */
export interface IngestOptions<T, C extends Context = Context> extends SinkOptions<T, C>, BodyOptions {}

/** What {@link ingest} answers, as Hono's client sees it. */
export type IngestResponse = (Response & TypedResponse<IngestResult, 200, "json">) | ProblemResponse;

/**
 * A handler that streams the request body, decompressed by its Content-Encoding, to `sink`: batch by batch,
 * in order, and at least once. It answers 200 with the counts, or problem details that say where to resume.
 */
export function ingest<T, C extends Context = Context>(
  schema: DeserializationSchema<T>,
  options: IngestOptions<NoInfer<T>, C>,
): (c: C) => Promise<IngestResponse> {
  checkSinkOptions(options);
  checkPositive({ maxBodyBytes: options.maxBodyBytes });
  return async function ingest(c) {
    const intake = new Intake(options);
    return await deliverBody(c, schema, options, intake, openBody(c.req, intake, options));
  };
}

/** Takes a request's records to the sink, and answers with how that went. */
export async function deliverBody<T, C extends Context>(
  c: C,
  schema: DeserializationSchema<T>,
  options: SinkOptions<T, C>,
  intake: Intake,
  { source, framing }: OpenBody,
): Promise<IngestResponse> {
  const delivery = new Delivery(source, schema, {
    ...deliveryOptionsFor(c, options),
    framing,
    memory: intake.share,
  });
  intake.reader = delivery;
  const delivered = delivery.run().finally(() => intake.share.close());
  keepAlive(c, delivered);
  const outcome = await delivered;
  const { accepted, rejected, ended, failure } = outcome;
  return failure
    ? answerProblem(c, problemOf(failure.error, outcome))
    : c.json({ accepted, rejected, ended }, 200);
}
