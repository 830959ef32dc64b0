// The static type of a JSON Schema that is written out in the source, or made by TypeBox.
import type { Flatten } from "../../types/inference.ts";

/** The values of a schema. It is `unknown` wherever the schema's own static type does not say. */
export type ValueOfSchema<S> = S extends { readonly nullable: true }
  ? ValueOfSchema<Omit<S, "nullable">> | null
  : S extends { readonly const: infer Value } ? Value
  : S extends { readonly enum: readonly (infer Value)[] } ? Value
  : S extends { readonly type: infer Names }
    ? ValueOfName<Names extends readonly (infer Name)[] ? Name : Names, S>
  : S extends { readonly anyOf: readonly (infer Option)[] } | { readonly oneOf: readonly (infer Option)[] }
    ? ValueOfSchema<Option>
  : S extends { readonly allOf: readonly [infer First, ...infer Others] }
    ? ValueOfSchema<First> & ValueOfSchema<{ allOf: Others }>
  : unknown;

/** The values of one of a schema's `type` names. */
export type ValueOfName<Name, S> = Name extends "string" ? string
  : Name extends "integer" ? (S extends { readonly format: "int64" | "uint64" } ? bigint : number)
  : Name extends "number" ? number
  : Name extends "bigint" ? bigint
  : Name extends "boolean" ? boolean
  : Name extends "null" ? null
  : Name extends "array" ? ValueOfArray<S>
  : Name extends "object"
    ? (S extends { readonly properties: infer Fields }
      ? ValueOfFields<Fields, S extends { readonly required: readonly (infer Key)[] } ? Key : never>
      : Record<string, ValueOfMembers<S>>)
  : unknown;

/** The object that has these properties. */
export type ValueOfFields<Fields, Required> = Flatten<
  & { -readonly [K in keyof Fields & Required]: ValueOfSchema<Fields[K]> }
  & { -readonly [K in Exclude<keyof Fields, Required>]?: ValueOfSchema<Fields[K]> }
>;

/** A tuple where every place must be filled and no other may be, and otherwise an array. */
export type ValueOfArray<S> = S extends
  | { readonly items: infer Places extends readonly unknown[]; readonly additionalItems: false }
  | { readonly prefixItems: infer Places extends readonly unknown[]; readonly items: false }
  ? (S extends { readonly minItems: Places["length"] }
    ? { -readonly [K in keyof Places]: ValueOfSchema<Places[K]> }
    : unknown[])
  : S extends { readonly prefixItems: unknown } ? unknown[]
  : S extends { readonly items: infer Item } ? ValueOfSchema<Item>[]
  : unknown[];

/** The values of an object that names no field. */
export type ValueOfMembers<S> = S extends { readonly patternProperties: infer Patterns }
  ? (keyof Patterns extends "^.*$" ? ValueOfSchema<Patterns[keyof Patterns]> : unknown)
  : S extends { readonly additionalProperties: infer Member } ? ValueOfSchema<Member>
  : unknown;
