// The static types that the factories of `Types` take and infer.
import type { Literal } from "./shape.ts";
import type { StandardSchema } from "./standard_schema.ts";
import type { TypeInformation } from "./type_information.ts";

/** What may stand inside a type: another, or a Standard Schema. */
export type Part<T = unknown> = TypeInformation<T> | StandardSchema<T>;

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

/** What a field must be given as. It is here so that a compile error says which field. */
export interface TypeOfField<Name, T = unknown> extends StandardSchema<T> {
  readonly "~field"?: Name;
}

/** In a compile error, says that the class has no such field. */
export interface NoSuchField<Name> {
  readonly "~missing": Name;
}

/** Each field must be given a type. */
export type TypedFields<F> = { readonly [K in keyof F]: TypeOfField<K> };

/** Each declared field must fit the class's field of that name, or what its `setName` method takes. */
export type FittingFields<T, F> = {
  readonly [K in keyof F]: K extends keyof T ? TypeOfField<K, T[K]>
    : T extends Record<`set${Capitalize<K & string>}`, (value: infer V) => unknown> ? TypeOfField<K, V>
    : NoSuchField<K>;
};

/** A class with a no-argument constructor. `IsClass` is inferred only from a class, even if `T` is generic. */
export interface PojoClass<T, IsClass> {
  new (): T;
  readonly [Symbol.hasInstance]: IsClass;
}

/** The options of a class's `POJO`. */
export interface ClassOptions<T> {
  /** Fields that the type does not name are ignored (the default) or refused. */
  readonly rest?: "ignore" | "refuse";
  /** By Java class name, the subclasses that Flink's binary format may hold in its place. */
  readonly subclasses?: Readonly<Record<string, TypeInformation<T>>>;
}

/** In a compile error, says what is missing. Naming `Temporal` where it is unknown would give `any`. */
export interface NeedsLibEsnextTemporal {
  readonly "~lib": "esnext.temporal";
}

/** An instance of that `Temporal` class. */
export type TemporalValue<Name extends string> = typeof globalThis extends
  { Temporal: Record<Name, { prototype: infer Instance }> } ? Instance
  : NeedsLibEsnextTemporal;
