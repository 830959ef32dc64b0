import type { Context, MiddlewareHandler } from "hono";
import { DeserializationError } from "../../src/errors.ts";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import { Driver } from "../../src/stream/driver.ts";
import { checkPositive, checkSchema } from "../../src/stream/options.ts";
import type { BatchSource } from "../../src/stream/record_queue.ts";
import { RecordStream } from "../../src/stream/record_stream.ts";
import { guardDeadLetters } from "../../src/stream/sink.ts";
import type { Share } from "../server/budget.ts";
import { Intake } from "../server/intake.ts";
import {
  type BodyOptions,
  checkHandlerOptions,
  errorPolicyFor,
  type HandlerOptions,
} from "../server/options.ts";
import { answerProblem, type Problem, problemOf, type ProblemResponse } from "../server/problem.ts";
import { type OpenBody, openBody } from "./request_body.ts";
import { RequestSignal } from "./request_signal.ts";

/** Options for {@link deserializer}. */
export interface DeserializerOptions<T, C extends Context = Context>
  extends HandlerOptions<T, C>, BodyOptions {}

/**
 * Middleware that gives the handler the request's records as `c.var.records`. If the handler lets that stream's
 * error through, the answer is the same as from `ingest`, and every record that it has read counts as accepted.
 */
export function deserializer<T, C extends Context = Context>(
  schema: DeserializationSchema<T>,
  options: DeserializerOptions<NoInfer<T>, C> = {},
): MiddlewareHandler<
  { Variables: { records: RecordStream<T> } },
  string,
  Record<never, never>,
  ProblemResponse
> {
  checkSchema(schema);
  checkHandlerOptions(options);
  checkPositive({ maxBodyBytes: options.maxBodyBytes });
  return async function deserializer(c, next) {
    const intake = new Intake(options);
    const { share } = intake;
    const { source, framing, lateFailure } = await openBody(c.req, intake, options);
    const onError = guardDeadLetters(errorPolicyFor(c as Context as C, options));
    const abort = new RequestSignal(options.signal);
    const driver = new Driver(source, schema, {
      ...options,
      framing,
      onError,
      signal: abort.signal,
      memory: share,
    });
    intake.reader = driver;
    let failure: { error: DeserializationError; answer: () => Response } | undefined;
    const records = watching(driver, abort, share, lateFailure, (error) => {
      const { records: accepted, rejected } = driver.stats;
      const progress = { accepted, rejected, resumeAt: driver.position };
      let problem: Problem | undefined;
      const answer = () => answerProblem(c, problem ??= problemOf(error, progress, driver.framer?.resumeAs));
      // Hono takes an error with this method for an answer, and does not log it as a crash.
      Object.defineProperty(error, "getResponse", { value: answer, configurable: true });
      failure = { error, answer };
    });
    c.set("records", new RecordStream(records));
    await abort.listenDuring(next);
    // The handler may have dropped its records, or may read on behind its response.
    if (!c.error) return share.closeWith(driver);
    records.cancel(c.error);
    // The app's own `onError` may have called it a 500.
    if (c.error === failure?.error) c.res = failure.answer();
  };
}

/** The driver, with a look at its error before the reader gets it. Reading may outlast the handler. */
function watching<T>(
  driver: Driver<T>,
  abort: RequestSignal,
  share: Share,
  lateFailure: OpenBody["lateFailure"],
  onFailure: (error: DeserializationError) => void,
): BatchSource<T> {
  return {
    stats: driver.stats,
    get interrupted() {
      abort.catchUp();
      return driver.interrupted;
    },
    async read() {
      share.askedForMore();
      try {
        const batch = await abort.listenDuring(() => driver.read());
        share.replaced();
        if (batch) return batch;
        const late = driver.ended || driver.interrupted ? undefined : lateFailure?.();
        if (late) throw late.error;
        share.close();
      } catch (error) {
        share.close();
        if (error instanceof DeserializationError && !driver.interrupted) onFailure(error);
        throw error;
      }
    },
    cancel(reason) {
      share.close();
      driver.cancel(reason);
    },
  };
}
