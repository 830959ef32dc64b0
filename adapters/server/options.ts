import type { Context } from "hono";
import type { DeserializationError } from "../../src/errors.ts";
import { checkOptions, type ErrorPolicy, type StreamOptions } from "../../src/stream/options.ts";
import { type BatchOptions, checkBatchOptions, type DeliveryOptions } from "../../src/stream/sink.ts";
import { SIZE_LIMIT } from "../../src/stream/size_limit.ts";

/** What to do with a bad message: fail, drop it, or hand it to a dead-letter function, which is awaited. */
export type DeadLetterPolicy<C> = "fail" | "skip" | ((error: DeserializationError, c: C) => unknown);

/** The options of every stream, with the request's context for `onError`. */
export interface HandlerOptions<T, C = Context> extends Omit<StreamOptions<T>, "onError"> {
  /** The default is `"fail"`. A function is awaited. If it throws, the sender is told to try again. */
  readonly onError?: DeadLetterPolicy<C>;
}

/** The options of a handler that hands records to a sink. */
export interface SinkOptions<T, C = Context> extends HandlerOptions<T, C> {
  /** Stores a batch. It is awaited before the next, and its records count as accepted once it returns. */
  readonly sink: (records: T[], c: C) => unknown;
  /** How records are gathered into batches. */
  readonly batch?: BatchOptions;
}

/** The options of a handler that reads a request body. */
export interface BodyOptions {
  /** The most that a body may hold, after decompression. The default is 1 GiB. */
  readonly maxBodyBytes?: number;
}

/** Throws a TypeError for options that cannot work, when the route is made and not at its first request. */
export function checkHandlerOptions<T, C>(options: HandlerOptions<T, C>): void {
  checkOptions(options as StreamOptions<T>);
}

export function checkSinkOptions<T, C>(options: Omit<SinkOptions<T, C>, "sink"> & { sink: unknown }): void {
  if (typeof options?.sink !== "function") throw new TypeError("sink must be a function");
  checkHandlerOptions(options);
  checkBatchOptions(options.batch);
}

export function errorPolicyFor<T, C>(
  c: C,
  { onError }: HandlerOptions<T, C>,
): ErrorPolicy | undefined {
  return typeof onError === "function" ? (error) => onError(error, c) : onError;
}

/** The options as one request's stream takes them. */
export function deliveryOptionsFor<T, C>(
  c: C,
  options: SinkOptions<T, C>,
): DeliveryOptions<T> {
  return {
    ...options,
    onError: errorPolicyFor(c, options),
    sink: (records) => options.sink(records, c),
    sizeLimit: Reflect.get(options.sink, SIZE_LIMIT),
  };
}
