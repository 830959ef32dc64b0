// The static side of `Types`: what each factory infers.
import type { PositionalFields, Row } from "./row.ts";
import type { EpochUnit, Literal } from "./shape.ts";
import type { StandardSchema } from "./standard_schema.ts";
import type { TupleOf } from "./tuple.ts";
import type { TypeInformation } from "./type_information.ts";

/** What may stand inside a type: another, or a Standard Schema. */
export type Part<T = unknown> = TypeInformation<T> | StandardSchema<T>;

/** Fields by name, each with its type. */
export type FieldTypes = Readonly<Record<string, Part>>;

/** The value that a {@link Part} describes. */
export type ValueOf<Type> = Type extends TypeInformation<infer T> ? T
  : Type extends StandardSchema<infer T> ? T
  : never;

/** The values that a list of types describes. */
export type ValuesOf<Types> = { -readonly [K in keyof Types]: ValueOf<Types[K]> };

/** Spells an intersection out as one object type. */
export type Flatten<T> = { [K in keyof T]: T[K] } & unknown;

/** The names of the fields that may be absent. `GENERIC` admits `undefined` too, but is required. */
export type OptionalKeys<F> = {
  [K in keyof F]: unknown extends ValueOf<F[K]> ? (F[K] extends OptionalType<unknown> ? K : never)
    : undefined extends ValueOf<F[K]> ? K
    : never;
}[keyof F];

/** The object that has these fields. */
export type ObjectOf<F> = Flatten<
  & { -readonly [K in Exclude<keyof F, OptionalKeys<F>>]: ValueOf<F[K]> }
  & { -readonly [K in OptionalKeys<F>]?: ValueOf<F[K]> }
>;

/** The type of a field that may be absent. */
export type OptionalType<T> = TypeInformation<T | undefined> & { readonly "~optional": true };

/** A wrapper around `Type`, which may be absent if that may. */
export type Wrapped<Type> = Type extends OptionalType<unknown> ? OptionalType<ValueOf<Type>>
  : TypeInformation<ValueOf<Type>>;

/** The options of `POJO`. */
export interface PojoOptions {
  /** Fields that the type does not name are ignored (the default), kept as `GENERIC`, or refused. */
  readonly rest?: "ignore" | "keep" | "refuse";
}

/** The type of a plain object. */
export type PojoType<F, Options = unknown> =
  & TypeInformation<
    Options extends { rest: "keep" } ? Flatten<ObjectOf<F> & { [other: string]: unknown }> : ObjectOf<F>
  >
  & {
    /** The object that it was made from. Spread it to extend the type, or pick from it. */
    readonly fields: F;
  };

/** The tags that a variant's name stands for: itself, and the number or boolean that it spells. */
export type TagsNamed<Name> = Name extends number ? Name | `${Name}`
  : Name extends `${infer Spelled extends number | boolean}`
    ? (number extends Spelled ? Name : Name | Spelled)
  : Name;

/** A variant's tag: the number or boolean that it declares, or else what its name stands for. */
export type TagOf<Name, Declared> = [Declared] extends [never] ? TagsNamed<Name>
  : [Declared] extends [Literal] ? (string extends Declared ? TagsNamed<Name>
      : number extends Declared ? TagsNamed<Name>
      : boolean extends Declared ? TagsNamed<Name>
      : Name extends Declared ? Name
      : Declared)
  : TagsNamed<Name>;

/** A variant with its tag. */
export type Variant<Tag extends string, Name, Value> = Flatten<
  & Record<Tag, TagOf<Name, Tag extends keyof Value ? Value[Tag] : never>>
  & { [K in keyof Value as K extends Tag ? never : K]: Value[K] }
>;

/** A type that `PRIMITIVE_ARRAY` takes, which knows the array that its values go in. */
export type PrimitiveType<T, Array> = TypeInformation<T> & { readonly "~array"?: Array };

/** One of two values. */
export type Either<L, R> = { left: L } | { right: R };

/** Each declared field must fit the class's field of that name, or what its `setName` method takes. */
export type FittingFields<T, F> = {
  readonly [K in keyof F]: K extends keyof T ? Part<T[K]>
    : T extends Record<`set${Capitalize<K & string>}`, (value: infer V) => unknown> ? Part<V>
    : never;
};

/** The members of {@link Types}. */
export interface TypeFactories {
  /** Text. */
  readonly STRING: TypeInformation<string>;
  /** One UTF-16 unit. */
  readonly CHAR: PrimitiveType<string, string[]>;
  /** True or false. */
  readonly BOOLEAN: PrimitiveType<boolean, boolean[]>;
  /** Only null. */
  readonly VOID: TypeInformation<null>;
  /** A signed 8-bit integer. */
  readonly BYTE: PrimitiveType<number, Int8Array>;
  /** A signed 16-bit integer. */
  readonly SHORT: PrimitiveType<number, Int16Array>;
  /** A signed 32-bit integer. */
  readonly INT: PrimitiveType<number, Int32Array>;
  /** A number in the range of a 32-bit float. */
  readonly FLOAT: PrimitiveType<number, Float32Array>;
  /** A 64-bit float. */
  readonly DOUBLE: PrimitiveType<number, Float64Array>;
  /** A signed 64-bit integer, exact. */
  readonly LONG: PrimitiveType<bigint, BigInt64Array>;
  /** A 64-bit integer as a number; an error past 2^53 - 1. */
  readonly SAFE_LONG: TypeInformation<number>;
  /** An integer of any size, exact. */
  readonly BIG_INT: TypeInformation<bigint>;
  /** A decimal as text, exact, with its scale kept. */
  readonly BIG_DEC: TypeInformation<string>;
  /** Bytes; base64 in text formats. */
  readonly BYTES: TypeInformation<Uint8Array>;
  /** Bytes; hex digits in text formats, with or without `\x` or `0x`. */
  readonly HEX: TypeInformation<Uint8Array>;
  /** A point in time, to the millisecond. */
  readonly DATE: TypeInformation<Date>;
  /** A point in time, to the nanosecond. */
  readonly INSTANT: TypeInformation<Temporal.Instant>;
  /** A day, with no time zone. */
  readonly LOCAL_DATE: TypeInformation<Temporal.PlainDate>;
  /** A time of day, with no time zone. */
  readonly LOCAL_TIME: TypeInformation<Temporal.PlainTime>;
  /** A day and time, with no time zone. */
  readonly LOCAL_DATE_TIME: TypeInformation<Temporal.PlainDateTime>;
  /** Any value, unchecked. */
  readonly GENERIC: TypeInformation<unknown>;

  /** A decimal as text, of at most `precision` digits, `scale` of them after the point. Never rounded. */
  DECIMAL(precision: number, scale: number): TypeInformation<string>;
  /** A point in time, written as a number of `unit` since 1970. */
  EPOCH(unit: EpochUnit): TypeInformation<Temporal.Instant>;
  /** One of these names. An unknown one is read as `other`, if that is given. */
  ENUM<const Names extends readonly string[]>(
    names: Names,
    options?: { readonly other?: NoInfer<Names[number]> },
  ): TypeInformation<Names[number]>;
  /** That string, number or boolean. */
  LITERAL<const Value extends Literal>(value: Value): TypeInformation<Value>;
  /** An array; a `java.util.List` in Flink. */
  LIST<T>(element: Part<T>): TypeInformation<T[]>;
  /** An array; a `T[]` in Flink. */
  OBJECT_ARRAY<T>(element: Part<T>): TypeInformation<T[]>;
  /** The typed array of a number type, or a plain array of booleans or chars. */
  PRIMITIVE_ARRAY<Array>(element: PrimitiveType<unknown, Array>): TypeInformation<Array>;
  /** A `Set`. */
  SET<T>(element: Part<T>): TypeInformation<Set<T>>;
  /** A `Map`. */
  MAP<K, V>(key: Part<K>, value: Part<V>): TypeInformation<Map<K, V>>;
  /** A plain object with any keys. */
  RECORD<T>(value: Part<T>): TypeInformation<Record<string, T>>;
  /** A `Tuple1` to `Tuple25`. */
  TUPLE<Ts extends Part[]>(...types: Ts): TypeInformation<TupleOf<ValuesOf<Ts>>>;
  /** A {@link Row} whose fields go by position. */
  ROW<Ts extends Part[]>(...types: Ts): TypeInformation<Row<PositionalFields<ValuesOf<Ts>>>>;
  /** A {@link Row} whose fields have names. */
  ROW_NAMED<F extends FieldTypes>(fields: F): TypeInformation<Row<ObjectOf<F>>>;

  /** An instance of a class, with the fields found from its initial values. */
  POJO<T>(Class: new () => T): TypeInformation<T>;
  /** A plain object. */
  POJO<F extends FieldTypes, const Options extends PojoOptions = PojoOptions>(
    fields: F,
    options?: Options,
  ): PojoType<F, Options>;
  /**
   * An instance made by the no-argument constructor. `subclasses` gives, by Java class name, those that
   * Flink's binary format may hold in its place.
   */
  POJO<T, F extends FieldTypes>(
    Class: new () => T,
    fields: F & FittingFields<T, F>,
    options?: {
      readonly rest?: "ignore" | "refuse";
      readonly subclasses?: Readonly<Record<string, TypeInformation<NoInfer<T>>>>;
    },
  ): TypeInformation<T>;
  /** A frozen instance, its fields passed to the constructor in order. */
  CASE_CLASS<T, F extends FieldTypes>(
    Class: new (...values: never[]) => T,
    fields: F & FittingFields<T, F>,
  ): TypeInformation<Readonly<T>>;

  /** `{ left }` or `{ right }`. */
  EITHER<L, R>(left: Part<L>, right: Part<R>): TypeInformation<Either<L, R>>;
  /** The value, or null. */
  NULLABLE<T>(type: Part<T>): TypeInformation<T | null>;
  /** A field that may be absent. */
  OPTIONAL<T>(type: Part<T>): OptionalType<T>;
  /** A field that takes `fallback` when it is absent. */
  OPTIONAL<T>(type: Part<T>, fallback: NoInfer<T>): TypeInformation<T>;
  /** A field that is called `wireName` in the data. */
  NAMED<Type extends Part>(wireName: string, type: Type): Wrapped<Type>;
  /** A value for which `test` holds. An error says that it expected `description`. */
  CHECKED<Type extends Part>(
    type: Type,
    test: (value: Exclude<ValueOf<Type>, undefined>) => boolean,
    description: string,
  ): Wrapped<Type>;
  /** The first of these that fits. */
  ANY_OF<Ts extends Part[]>(...types: Ts): TypeInformation<ValueOf<Ts[number]>>;
  /**
   * One of several POJOs, chosen by the field `tag`, which stays on the value. A variant's tag is its name,
   * unless it declares the field as a `LITERAL`. An unknown tag is read as `other`, if that is given.
   */
  UNION<Tag extends string, Variants extends Readonly<Record<string, Part<object>>>>(
    tag: Tag,
    variants: Variants,
    options?: { readonly other?: NoInfer<keyof Variants> },
  ): TypeInformation<{ [K in keyof Variants]: Variant<Tag, K, ValueOf<Variants[K]>> }[keyof Variants]>;
  /** A type that is declared later, or that holds itself. */
  LAZY<T>(get: () => Part<T>): TypeInformation<T>;
}
