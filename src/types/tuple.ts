import { print } from "./print.ts";

/** What every tuple has beside its fields `f0`, `f1`... */
export class Tuple<Values extends readonly unknown[] = readonly unknown[]> {
  /** The number of fields. Each `TupleN` class sets it. */
  static readonly arity: number = 0;

  /** Use one of `Tuple1` to `Tuple25`. */
  constructor(...values: Values) {
    const fields = this as Record<string, unknown>;
    for (let i = 0, arity = this.getArity(); i < arity; i++) fields[FIELD_NAMES[i]] = values[i];
  }

  /** The number of fields. */
  getArity(): Values["length"] {
    return (this.constructor as typeof Tuple).arity;
  }

  /** The field at `position`, from 0. */
  getField<P extends number>(position: P): Values[P] {
    return (this as Record<string, unknown>)[this.#nameAt(position)];
  }

  /** Replaces the field at `position`. The value comes first, as in Flink. */
  setField<P extends number>(value: Values[P], position: P): void {
    (this as Record<string, unknown>)[this.#nameAt(position)] = value;
  }

  /** The fields in order, each with its own type. */
  toArray(): [...Values] {
    return Array.from({ length: this.getArity() }, (_, i) => this.getField(i)) as [...Values];
  }

  /** A tuple is an array in JSON. */
  toJSON(): [...Values] {
    return this.toArray();
  }

  /** As Flink prints it: `(Fred,35)`. */
  toString(): string {
    return `(${this.toArray().map(print)})`;
  }

  /** The fields in order. */
  [Symbol.iterator](): Iterator<Values[number]> {
    return this.toArray().values();
  }

  #nameAt(position: number): string {
    if (position < this.getArity() && FIELD_NAMES[position]) return FIELD_NAMES[position];
    throw new RangeError(`${this.constructor.name} has no field ${position}`);
  }
}

/** A tuple of exactly these values: `TupleOf<[string, number]>` has `f0: string` and `f1: number`. */
export type TupleOf<Values extends readonly unknown[]> =
  & Tuple<Values>
  & { -readonly [P in keyof Values & `${number}` as `f${P}`]: Values[P] };

/** The first `N` of some types. */
export type FirstOf<All extends unknown[], N extends number> = All["length"] extends N ? All
  : All extends [...infer Others, unknown] ? FirstOf<Others, N>
  : [];

/** The class of the tuples with `Arity` fields. */
export interface TupleClass<Arity extends number> {
  new <Values extends unknown[] & { length: Arity }>(...values: Values): TupleOf<Values>;
  /** With the fields' types spelled out, as in `new Tuple2<string, number | null>("Fred", null)`. */
  // deno-fmt-ignore
  new <
    A = never, B = never, C = never, D = never, E = never, F = never, G = never, H = never, I = never,
    J = never, K = never, L = never, M = never, N = never, O = never, P = never, Q = never, R = never,
    S = never, T = never, U = never, V = never, W = never, X = never, Y = never,
  >(
    ...values: FirstOf<[A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y], Arity>
  ): TupleOf<FirstOf<[A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y], Arity>>;
  /** The same as `new`. */
  of<Values extends unknown[] & { length: Arity }>(...values: Values): TupleOf<Values>;
  /** The number of fields. */
  readonly arity: Arity;
}

export const MAX_ARITY = 25;
const FIELD_NAMES = /* @__PURE__ */ Array.from({ length: MAX_ARITY }, (_, i) => `f${i}`);
const classes: unknown[] = [];

/** The one class of the tuples with `arity` fields. */
export function tupleClass<N extends number>(arity: N): TupleClass<N> {
  return (classes[arity] ??= Object.defineProperty(
    class TupleN extends Tuple {
      static override readonly arity = arity;
      static of(...values: unknown[]): Tuple {
        return new TupleN(...values);
      }
    },
    "name",
    { value: `Tuple${arity}` },
  )) as TupleClass<N>;
}
