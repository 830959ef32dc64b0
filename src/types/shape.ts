// A type as plain data. `kinds.ts` says what each kind is like, and `walk.ts` what it holds.
import type { StandardSchema } from "./standard_schema.ts";
import type { TypeInformation } from "./type_information.ts";

/** A class whose instances are `T`. */
export type Class<T = unknown> = new (...args: never[]) => T;

/** The unit of a `Types.EPOCH` number. */
export type EpochUnit = "s" | "ms" | "us" | "ns";

/** What a `LITERAL`, and so the tag of a `UNION`, may be. */
export type Literal = string | number | boolean;

/** The types that take no parameters and hold no other value. */
export type ScalarKind =
  | "STRING"
  | "CHAR"
  | "BOOLEAN"
  | "VOID"
  | "BYTE"
  | "SHORT"
  | "INT"
  | "FLOAT"
  | "DOUBLE"
  | "LONG"
  | "SAFE_LONG"
  | "BIG_INT"
  | "BIG_DEC"
  | "BYTES"
  | "HEX"
  | "DATE"
  | "INSTANT"
  | "LOCAL_DATE"
  | "LOCAL_TIME"
  | "LOCAL_DATE_TIME";

/** What every shape has. */
export interface BaseShape<Kind extends string> {
  readonly kind: Kind;
  /** Names another layout of the same values in Flink's binary format. Other formats ignore it. */
  readonly layout?: string;
  /** JSON may not put this number in quotes, as a JSON Schema demands. */
  readonly unquoted?: boolean;
}

/** One of some names. */
export interface EnumShape extends BaseShape<"ENUM"> {
  readonly names: readonly string[];
  /** The name that any unknown one is read as. */
  readonly other?: string;
}

/** One value. */
export interface LiteralShape extends BaseShape<"LITERAL"> {
  readonly value: Literal;
  /** Any string, number or boolean is read as `value`. Only the tag of a union's `other` variant has this. */
  readonly open?: boolean;
}

/** A type that holds no other. */
export type ScalarShape =
  | BaseShape<ScalarKind>
  | BaseShape<"DECIMAL"> & { readonly precision: number; readonly scale: number }
  | BaseShape<"EPOCH"> & { readonly unit: EpochUnit }
  | EnumShape
  | LiteralShape;

/** A field of a tuple, row, POJO or case class. */
export interface Field {
  /** Its name in the record; `f0`, `f1`... where fields go by position. */
  readonly name: string;
  /** Its name in the data, which differs under `NAMED`. */
  readonly wireName: string;
  /** The type of its values. */
  readonly type: TypeInformation;
}

/** A type made of fields. */
export interface CompositeShape extends BaseShape<"TUPLE" | "ROW" | "POJO" | "CASE_CLASS"> {
  readonly fields: readonly Field[];
  /** Whether the fields go by position alone, as in `TUPLE` and `ROW`; they are then named `f0`, `f1`... */
  readonly positional?: boolean;
  readonly class?: Class;
  /** The subclasses that a POJO's values may have, by their Java class names. */
  readonly subclasses?: Readonly<Record<string, TypeInformation>>;
  /** What a POJO does with fields that it does not name. Without it, they are ignored. */
  readonly rest?: "keep" | "refuse";
}

/** A type that holds any number of one other type. */
export interface CollectionShape extends BaseShape<"LIST" | "OBJECT_ARRAY" | "PRIMITIVE_ARRAY" | "SET"> {
  readonly element: TypeInformation;
}

/** A tagged union. Each variant is a bare POJO whose first field is the tag. */
export interface UnionShape extends BaseShape<"UNION"> {
  /** The tag's name in the record. */
  readonly tag: string;
  /** The tag's name in the data. */
  readonly wireTag: string;
  /** The variants by name. */
  readonly variants: Readonly<Record<string, TypeInformation>>;
  /** The variants by the value of their tag. */
  readonly byTag: ReadonlyMap<Literal, TypeInformation>;
  /** The name of the variant that any unknown tag is read as. */
  readonly other?: string;
}

/** The first of some types that fits. */
export interface AnyOfShape extends BaseShape<"ANY_OF"> {
  readonly options: readonly TypeInformation[];
}

/** The variant of a union that a test or validator was declared on. The wrapper itself stands around the union. */
export interface VariantScope {
  readonly name: string;
  readonly tag: string;
  /** The values of the tag that choose the variant. */
  readonly values: readonly unknown[];
}

/** A value that must pass a user's test. */
export interface CheckedShape extends BaseShape<"CHECKED"> {
  readonly inner: TypeInformation;
  readonly test: (value: unknown) => unknown;
  readonly description: string;
  readonly variant?: VariantScope;
  /** What the test asks, if it came from a JSON Schema. */
  readonly keywords?: object;
  /** Makes the value that such a schema stands for, with its defaults and only its fields, or a mismatch. */
  readonly tidy?: (value: unknown) => unknown;
}

/** A Standard Schema. The data is read as `inner`, and the validator makes the value from that. */
export interface ValidatedShape extends BaseShape<"VALIDATED"> {
  readonly inner: TypeInformation;
  readonly validator: StandardSchema;
  readonly variant?: VariantScope;
}

/** A field that may be absent. */
export interface OptionalShape extends BaseShape<"OPTIONAL"> {
  readonly inner: TypeInformation;
  readonly fallback?: unknown;
}

/** A type that lies in the data just as the one inside it does, so that no format need know of it. */
export type WrapperShape =
  | OptionalShape
  | BaseShape<"NAMED"> & { readonly inner: TypeInformation; readonly wireName: string }
  | BaseShape<"LAZY"> & { readonly resolve: () => TypeInformation }
  | CheckedShape
  | ValidatedShape;

/** The kinds that a format must handle. */
export type DataShape =
  | ScalarShape
  | CollectionShape
  | CompositeShape
  | BaseShape<"MAP"> & { readonly key: TypeInformation; readonly value: TypeInformation }
  | BaseShape<"RECORD"> & { readonly value: TypeInformation }
  | BaseShape<"EITHER"> & { readonly left: TypeInformation; readonly right: TypeInformation }
  | UnionShape
  | AnyOfShape
  | BaseShape<"NULLABLE"> & { readonly inner: TypeInformation }
  | BaseShape<"GENERIC">;

/** A type as plain data. Each format builds its decoder by switching on `kind`. */
export type Shape = DataShape | WrapperShape;

/** The name of a kind of type. */
export type Kind = Shape["kind"];

/** A type whose shape is known to be an `S`. */
export type TypeWith<S extends Shape> = TypeInformation & { readonly shape: S };

/** A type that is no wrapper. */
export type DataType = TypeWith<DataShape>;

/** A type that is neither a wrapper nor `NULLABLE`. */
export type BareType = TypeWith<Exclude<DataShape, { kind: "NULLABLE" }>>;
