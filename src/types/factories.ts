// The static side of `Types`.
import type {
  ClassOptions,
  Either,
  FittingFields,
  ObjectOf,
  OptionalType,
  Part,
  PojoClass,
  PojoOptions,
  PojoType,
  PrimitiveType,
  TemporalValue,
  TypedFields,
  ValueOf,
  ValuesOf,
  Variant,
  Wrapped,
} from "./inference.ts";
import type { PositionalFields, Row } from "./row.ts";
import type { EpochUnit, Literal } from "./shape.ts";
import type { TupleOf } from "./tuple.ts";
import type { TypeInformation } from "./type_information.ts";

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
  readonly INSTANT: TypeInformation<TemporalValue<"Instant">>;
  /** A day, with no time zone. */
  readonly LOCAL_DATE: TypeInformation<TemporalValue<"PlainDate">>;
  /** A time of day, with no time zone. */
  readonly LOCAL_TIME: TypeInformation<TemporalValue<"PlainTime">>;
  /** A day and time, with no time zone. */
  readonly LOCAL_DATE_TIME: TypeInformation<TemporalValue<"PlainDateTime">>;
  /** Any value, unchecked. */
  readonly GENERIC: TypeInformation<unknown>;

  /** A decimal as text, of at most `precision` digits, `scale` of them after the point. Never rounded. */
  DECIMAL(precision: number, scale: number): TypeInformation<string>;
  /** A point in time, written as a number of `unit` since 1970. */
  EPOCH(unit: EpochUnit): TypeInformation<TemporalValue<"Instant">>;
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
  ROW_NAMED<F extends TypedFields<F>>(fields: F): TypeInformation<Row<ObjectOf<F>>>;

  /**
   * `POJO(fields, options?)` is a plain object. `POJO(Class, fields?, options?)` is an instance made by the
   * no-argument constructor; without `fields`, they are found from its initial values.
   */
  // With overloads, a mistake in a field would be reported as "No overload matches this call".
  POJO<
    F extends TypedFields<F>,
    T,
    Declared extends FittingFields<T, Declared>,
    const Options extends PojoOptions = PojoOptions,
    IsClass = never,
  >(
    source: F | PojoClass<T, IsClass>,
    second?: [IsClass] extends [never] ? Options : Declared,
    options?: [IsClass] extends [never] ? never : ClassOptions<NoInfer<T>>,
  ): [IsClass] extends [never] ? PojoType<F, Options> : TypeInformation<T>;
  /** A frozen instance, its fields passed to the constructor in order. */
  CASE_CLASS<T, F extends FittingFields<T, F>>(
    Class: new (...values: never[]) => T,
    fields: F,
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
