// Sources and readers for the tests. Nothing here needs Deno.
import { assertEquals, assertInstanceOf } from "@std/assert";
import { decode, DeserializationError, type DeserializationSchema, type StreamOptions } from "../../mod.ts";
import { joinBytes } from "../../src/bytes/join.ts";

export type Chunk = string | Uint8Array;

export const bytes = (chunk: Chunk) => typeof chunk === "string" ? new TextEncoder().encode(chunk) : chunk;
export const text = (chunk?: Uint8Array) => new TextDecoder().decode(chunk);
export const hex = (digits: string) => Uint8Array.fromHex(digits.replaceAll(" ", ""));
export const sleep = (ms = 0) => new Promise((resolve) => setTimeout(resolve, ms));

export const concat = (...chunks: Chunk[]) => joinBytes(chunks.map(bytes));

/** Cuts the input into pieces of these sizes, over and over. */
export function cut(input: Chunk, ...sizes: number[]): Uint8Array[] {
  const all = bytes(input);
  const pieces = [];
  for (let at = 0; at < all.length;) pieces.push(all.subarray(at, at += sizes[pieces.length % sizes.length]));
  return pieces;
}

/** A stream that gives a chunk each time it is asked, and then closes, stays silent, or fails. */
export function source(chunks: Chunk[], then: "close" | "stay open" | Error = "close") {
  const state = { pulls: 0, cancelled: false, reason: undefined as unknown };
  const stream = new ReadableStream<Uint8Array>({
    pull(controller) {
      if (state.pulls < chunks.length) controller.enqueue(bytes(chunks[state.pulls++]));
      else if (then === "close") controller.close();
      else if (then !== "stay open") controller.error(then);
    },
    cancel: (reason) => void Object.assign(state, { cancelled: true, reason }),
  }, { highWaterMark: 0 });
  return Object.assign(state, { stream });
}

/** Everything that an iterable gives, and the error that it ends with, if any. */
export async function drain<T>(
  items: AsyncIterable<T>,
): Promise<{ records: T[]; error?: DeserializationError }> {
  const records = [];
  try {
    for await (const item of items) records.push(item);
    return { records };
  } catch (error) {
    return { records, error: error as DeserializationError };
  }
}

type Options<T> = Omit<StreamOptions<T>, "onError"> & { setAside?: boolean };

/** The records, their contexts, what was set aside (with `setAside`) and the final error. */
export async function read<T>(chunks: Chunk[], schema: DeserializationSchema<T>, options: Options<T> = {}) {
  const rejected: DeserializationError[] = [];
  const onError = options.setAside ? (error: DeserializationError) => rejected.push(error) : "fail";
  const { records: entries, error } = await drain(
    decode(chunks.map(bytes), schema, { ...options, onError }).entries(),
  );
  if (error) assertInstanceOf(error, DeserializationError);
  return { records: entries.map((e) => e.record), contexts: entries.map((e) => e.context), rejected, error };
}

/** An outcome of `read` as plain data, for comparing with another. */
export function summary({ records, contexts, rejected, error }: Awaited<ReturnType<typeof read>>) {
  const plain = (e: DeserializationError) => [e.code, e.message, e.path, e.bytes, e.context];
  return { records, contexts, rejected: rejected.map(plain), error: error && plain(error) };
}

/** The same as `read`, having checked that several ways to cut the input all give that outcome. */
export async function readAnyCut<T>(
  input: Chunk,
  schema: DeserializationSchema<T>,
  options: Options<T> = {},
) {
  const whole = await read([input], schema, options);
  for (const sizes of [[1], [2], [3, 7], [64, 1]]) {
    assertEquals(
      summary(await read(cut(input, ...sizes), schema, options)),
      summary(whole),
      `cut by ${sizes}`,
    );
  }
  return whole;
}
