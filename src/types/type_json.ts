// A type as JSON: its shape, with classes by their registered names and each `LAZY` as an index into a list.
import { DeserializationError, messageOf } from "../errors.ts";
import { items } from "./type_json/data.ts";
import { TypeWriter } from "./type_json/writer.ts";
import { readType } from "./type_json/reader.ts";
import type { Class } from "./shape.ts";
import type { TypeInformation } from "./type_information.ts";
import { type TypeLike, typeOf } from "./type_like.ts";

/** Classes by the names under which they are stored. A class's own name would not survive a minifier. */
export type ClassRegistry = Readonly<Record<string, Class>>;

/** Classes, and the tests of `CHECKED` types, by the names under which they are stored. */
export type TypeRegistry = Readonly<Record<string, Class | ((value: never) => boolean)>>;

/** A type as data that `JSON.stringify` keeps. */
export interface TypeJson {
  /** The version of this format: the lowest that can hold the type. */
  readonly version: 1 | 2;
  /** The type. */
  readonly type: unknown;
  /** What the `LAZY` types in it stand for. */
  readonly lazy?: readonly unknown[];
}

/**
 * The type as JSON data, for {@link typeFromJson} to make an equal one from. Throws a TypeError if it has a
 * class or test that `registry` lacks, or holds a Standard Schema of another library.
 */
export function typeToJson(type: TypeLike, registry: TypeRegistry = {}): TypeJson {
  const writer = new TypeWriter(registry);
  const root = writer.write(typeOf(type));
  const json = { version: writer.version, type: root };
  return writer.lazy.length ? { ...json, lazy: writer.lazy } : json;
}

/**
 * The type that {@link typeToJson} wrote. It uses no code but that in `registry`. Throws a
 * {@link DeserializationError} for any other data.
 */
export function typeFromJson(json: unknown, registry: TypeRegistry = {}): TypeInformation {
  const { version, type, lazy = [] } = Object(json) as Record<string, unknown>;
  if (typeof version === "number" && version > 2) {
    throw new DeserializationError(
      "unsupported",
      `the type has version ${version}; this release reads 1 and 2`,
    );
  }
  try {
    if (version !== 1 && version !== 2) throw new Error("it is no object with a version");
    return readType(type, items(lazy), registry);
  } catch (cause) {
    if (cause instanceof DeserializationError) throw cause;
    throw new DeserializationError("malformed", `this is no type as JSON: ${messageOf(cause)}`, { cause });
  }
}
