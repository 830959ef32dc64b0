import { GrowingJson } from "../../src/formats/json/partial/mod.ts";
import { iteratorOf } from "../../src/stream/iterator.ts";
import { DEFAULT_MAX_MESSAGE_BYTES } from "../../src/stream/options.ts";
import { ignore } from "../../src/stream/source.ts";
import type { TypeLike } from "../../src/types/type_like.ts";

/** A value that is still arriving: each field, at any depth, may be absent. */
export type PartialValue<T> = T extends readonly (infer Element)[] ? PartialValue<Element>[]
  : T extends Record<string, unknown> ? { [K in keyof T]?: PartialValue<T[K]> }
  : T;

/**
 * From the pieces of one JSON text, ever fuller values of the type. No value is taken back or changed: strings grow
 * by whole characters, and numbers, enums and tags appear when they are complete. The last value is whole and
 * checked, and is also the iterator's result. Input that stops early is a `truncated` error.
 */
export function partials<T>(
  texts: Iterable<string> | AsyncIterable<string> | ReadableStream<string>,
  type: TypeLike<T>,
): AsyncIterableIterator<PartialValue<T>, T> {
  const json = new GrowingJson(type, DEFAULT_MAX_MESSAGE_BYTES);
  const pieces = iteratorOf(texts);
  let result: IteratorReturnResult<T> | undefined;
  let waiting = 0;
  let last: Promise<unknown>;

  async function stop(value?: T): Promise<IteratorReturnResult<T>> {
    const wasReading = !result;
    result ??= { done: true, value: value! };
    if (wasReading) await pieces.return?.();
    return result;
  }

  async function step(): Promise<IteratorResult<PartialValue<T>, T>> {
    try {
      while (!result) {
        const next = pieces.next();
        const { done, value: piece } = "then" in next ? await next : next;
        if (result) break;
        if (done) result = { done, value: await json.end() };
        const value = result ? result.value : json.add(piece);
        if (done || value !== undefined) return { done: false, value: value as PartialValue<T> };
      }
      return result;
    } catch (error) {
      await stop().catch(ignore);
      throw error;
    } finally {
      waiting--;
    }
  }

  // A generator would take longer over each value than reading its piece does, and could not be stopped as it waits.
  return {
    next: () => last = waiting++ ? last.then(step, step) : step(),
    return: async (value) => stop(await value),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
