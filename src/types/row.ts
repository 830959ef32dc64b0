import { print } from "./print.ts";

/** What a row means in a changelog. */
export type RowKind = "INSERT" | "UPDATE_BEFORE" | "UPDATE_AFTER" | "DELETE";

/** The four kinds of row, as Flink names them. */
export const RowKind: { readonly [K in RowKind]: K } = {
  INSERT: "INSERT",
  UPDATE_BEFORE: "UPDATE_BEFORE",
  UPDATE_AFTER: "UPDATE_AFTER",
  DELETE: "DELETE",
};

const SHORT_KINDS = { INSERT: "+I", UPDATE_BEFORE: "-U", UPDATE_AFTER: "+U", DELETE: "-D" };

/** The fields of a row without names, under the names that Flink gives them: `f0`, `f1`... */
export type PositionalFields<Values extends readonly unknown[]> = {
  -readonly [P in keyof Values & `${number}` as `f${P}`]: Values[P];
};

/** The type of a row's field at a position or name. */
export type RowField<Fields, Key> = Key extends keyof Fields ? Fields[Key]
  : Key extends number ? (`f${Key}` extends keyof Fields ? Fields[`f${Key}`] : Fields[keyof Fields])
  : never;

/** Fields by position or name, with a changelog kind. */
export class Row<Fields = Record<string, unknown>> {
  /** What the row means in a changelog. */
  kind: RowKind;
  /** The fields in order. */
  readonly values: unknown[];
  /** The fields' names; `f0`, `f1`... in a row made without names. */
  readonly names: readonly string[];

  /** {@link Row.of} and {@link Row.named} infer the fields' types. */
  constructor(values: unknown[], names?: readonly string[], kind: RowKind = "INSERT") {
    this.kind = kind;
    this.values = values;
    this.names = names ?? values.map((_, i) => `f${i}`);
  }

  /** An inserted row of these values. */
  static of<Values extends unknown[]>(...values: Values): Row<PositionalFields<Values>> {
    return new Row(values);
  }

  /** A row of these values, of the given kind. */
  static ofKind<Values extends unknown[]>(kind: RowKind, ...values: Values): Row<PositionalFields<Values>> {
    return new Row(values, undefined, kind);
  }

  /** A row of an object's fields. */
  static named<Fields extends object>(fields: Fields, kind?: RowKind): Row<Fields> {
    return new Row(Object.values(fields), Object.keys(fields), kind);
  }

  /** The number of fields. */
  getArity(): number {
    return this.values.length;
  }

  // Taking the fields from `this` keeps the class covariant, so that any row passes for a plain `Row`.

  /** The field at a position, from 0, or of a name. */
  getField<F, Key extends (keyof F & string) | number>(this: Row<F>, key: Key): RowField<F, Key> {
    return this.values[this.#positionOf(key)] as RowField<F, Key>;
  }

  /** Replaces the field at a position or of a name. */
  setField<F, Key extends (keyof F & string) | number>(
    this: Row<F>,
    key: Key,
    value: RowField<F, Key>,
  ): void {
    this.values[this.#positionOf(key)] = value;
  }

  /** The fields as a plain object. */
  toObject(): Fields {
    return Object.fromEntries(this.names.map((name, i) => [name, this.values[i]])) as Fields;
  }

  /** As Flink prints it: `+I[Fred, 35]`. */
  toString(): string {
    return SHORT_KINDS[this.kind] + print(this.values);
  }

  #positionOf(key: string | number): number {
    const position = typeof key === "string" ? this.names.indexOf(key) : key;
    if (position in this.values) return position;
    throw new RangeError(`The row has no field ${key}; it has ${this.names.join(", ")}`);
  }
}
