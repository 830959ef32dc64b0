// What a message becomes, counted in one way for every format. A weight is an estimate of heap bytes in a 64-bit
// V8. A decoder charges it before it takes the memory, and the message is refused once it is past its limit.
import { DeserializationError } from "./errors.ts";

/** Half of a Worker's memory, which leaves room for the message's own bytes and for the program. */
export const DEFAULT_MAX_DECODED_BYTES = 64 << 20;

/** One field of a record, or one place in an array that is made at its final length. */
export const SLOT = 8;
/** One element of an array that grows, and so holds its old storage and its new one at once. */
export const ELEMENT = 16;
/** A number that is not a small integer. */
export const FLOAT = 16;
/** A bigint of up to 64 bits. */
export const BIGINT = 24;
/** A string, before its characters. */
export const STRING = 24;
/** An object or an instance, before its fields. */
export const OBJECT = 32;
/** An array, before its elements. */
export const ARRAY = 48;
/** The first `push` makes room for 17 elements. */
export const FIRST_PUSH = 136;
/** A `Date` or a `Temporal` value. */
export const TIME = 112;
/** A typed array with its buffer, before its bytes. */
export const BUFFER = 208;
/** A `Map` or a `Set`, before its entries. */
export const TABLE = 184;
/** One entry of a `Map`, of a `Set`, or of an object with many keys. */
export const ENTRY = 64;

/** Holds the weight of the message that a stream, or a call outside one, is decoding. */
export class Scale {
  /** It is brought up to date when the scale goes out of use. Until then, ask `weighed`. */
  weight = 0;
  /** What the message's decoders remember about its keys. */
  keys: unknown = undefined;
  readonly limit: number;

  constructor(limit = DEFAULT_MAX_DECODED_BYTES) {
    this.limit = limit;
  }

  /** Readies it for the next message. */
  empty(): this {
    this.weight = 0;
    this.keys = undefined;
    return this;
  }
}

/** In use between messages, so that code that is shared with writers and checks can charge freely. */
const IDLE = /* @__PURE__ */ new Scale(Infinity);
let scale = IDLE;
/** The weight and the limit of the scale in use. V8 reaches a constant typed array at no cost, unlike a variable's fields. */
const METER = /* @__PURE__ */ Float64Array.of(0, Infinity);

/** Adds to the message's weight. Throws a `too_large` error if that passes its limit. */
export function charge(bytes: number): void {
  if ((METER[0] += bytes) > METER[1]) throw new TooHeavy(scale.limit);
}

/** It is the message's fault even where a user's callback made the last charge. */
export class TooHeavy extends DeserializationError {
  constructor(limit: number) {
    super("too_large", `the message would take more memory than maxDecodedBytes (${limit})`);
  }
}

/** The message's weight so far. */
export function weighed(): number {
  return METER[0];
}

/** Takes back all that was charged since `weighed` returned `weight`, for values that were thrown away. */
export function rewind(weight: number): void {
  METER[0] = weight;
}

/** Begins a message at `weight`. Returns whether the limit would also allow it to weigh `most`. */
export function weighAnew(weight: number, most: number): boolean {
  METER[0] = weight;
  return most <= METER[1];
}

/** How much more the message may weigh. */
export function room(): number {
  return METER[1] - METER[0];
}

/** The scale of the message that is being decoded, if one is. */
export function currentScale(): Scale | undefined {
  return scale === IDLE ? undefined : scale;
}

/** Sends charges to `next`. Returns the scale that was in use, to be put back in a `finally`. */
export function useScale(next: Scale): Scale {
  const outer = scale;
  // As a small integer where it can be: a float would cost each frame that it is copied to an allocation.
  if (outer !== IDLE) outer.weight = METER[0] < 2 ** 30 ? METER[0] | 0 : METER[0];
  scale = next;
  METER[0] = next.weight;
  METER[1] = next.limit;
  return outer;
}

/** Runs `work`, which charges `own` and not the message that may be around it. */
export function onScale<R>(own: Scale, work: () => R): R {
  const outer = useScale(own);
  try {
    return work();
  } finally {
    useScale(outer);
  }
}

/** Makes `step` charge this message even if it runs later, as in `promise.then(onThisScale(step))`. */
export function onThisScale<A, R>(step: (argument: A) => R): (argument: A) => R {
  const own = scale;
  return (argument) => onScale(own, () => step(argument));
}

/** A grown array without the room that `FIRST_PUSH` left in it, which would outweigh a few elements. */
export function trimmed<T>(array: T[]): T[] {
  return array.length > 0 && array.length < 32 ? array.slice() : array;
}
