import { GrowingJson } from "../../src/formats/json/partial/mod.ts";
import { iteratorOf } from "../../src/stream/iterator.ts";
import { DEFAULT_MAX_MESSAGE_BYTES } from "../../src/stream/options.ts";
import { ignore } from "../../src/stream/source.ts";
import type { TypeLike } from "../../src/types/type_like.ts";

/** A value that is still arriving: each field, at any depth, may be absent. */
export type PartialValue<T> = T extends readonly (infer Element)[] ? PartialValue<Element>[]
  : T extends object ? IsData<T> extends true ? { [K in keyof T]?: PartialValue<T[K]> } : T
  : T;

/** An interface is no `Record`, but unlike a date or a map it has no methods. */
type IsData<T> = T extends Record<string, unknown> ? true
  : {
    [K in keyof T]: 0 extends 1 & T[K] ? never : T[K] extends CallableFunction ? K : never;
  }[keyof T] extends undefined ? true
  : false;

/**
 * From the pieces of one JSON text, ever fuller values of the type. No value is taken back or changed: strings grow
 * by whole characters, and numbers, enums and tags appear when they are complete. The last value is whole and
 * checked, and is also the iterator's result. Input that stops early is a `truncated` error.
 */
export function partials<T>(
  texts: Iterable<string> | AsyncIterable<string> | ReadableStream<string>,
  type: TypeLike<T>,
): AsyncIterableIterator<PartialValue<T>, T> {
  return new Partials(new GrowingJson(type, DEFAULT_MAX_MESSAGE_BYTES), iteratorOf(texts));
}

/** A generator would take longer over each value than reading its piece does, and could not be stopped as it waits. */
class Partials<T> implements AsyncIterableIterator<PartialValue<T>, T> {
  readonly #json: GrowingJson<T>;
  readonly #pieces: AsyncIterator<string> | Iterator<string>;
  #result?: IteratorReturnResult<T>;
  /** How many calls of `next` have not settled, and the last of them. */
  #waiting = 0;
  #last?: Promise<IteratorResult<PartialValue<T>, T>>;

  constructor(json: GrowingJson<T>, pieces: AsyncIterator<string> | Iterator<string>) {
    this.#json = json;
    this.#pieces = pieces;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<IteratorResult<PartialValue<T>, T>> {
    return this.#last = this.#waiting++ ? this.#last!.catch(ignore).then(() => this.#step()) : this.#step();
  }

  async return(value?: T): Promise<IteratorReturnResult<T>> {
    const wasReading = !this.#result;
    this.#result ??= { done: true, value: value! };
    if (wasReading) await this.#pieces.return?.();
    return this.#result;
  }

  async #step(): Promise<IteratorResult<PartialValue<T>, T>> {
    try {
      while (!this.#result) {
        const next = this.#pieces.next();
        const { done, value: piece } = "then" in next ? await next : next;
        if (this.#result) break;
        const value = done ? await this.#end() : this.#json.add(piece);
        if (done || value !== undefined) return { done: false, value: value as PartialValue<T> };
      }
      return this.#result;
    } catch (error) {
      await this.return().catch(ignore);
      throw error;
    } finally {
      this.#waiting--;
    }
  }

  async #end(): Promise<T> {
    return (this.#result = { done: true, value: await this.#json.end() }).value;
  }
}
