// How one record becomes a line of a message, exactly.
import { decodeUtf8 } from "../../../src/bytes/utf8.ts";
import { GenericCodec } from "../../../src/formats/generic/codec.ts";
import { JsonDeserializationSchema } from "../../../src/formats/json/schema.ts";
import { JsonSerializationSchema } from "../../../src/formats/json/serialization_schema.ts";
import type { Frame } from "../../../src/framing/frame.ts";
import type { Collector, DeserializationSchema } from "../../../src/schema/deserialization_schema.ts";
import { FormatSchema } from "../../../src/schema/format_schema.ts";
import { copierOf } from "../../../src/types/check.ts";
import { isCollection, isComposite, isScalar } from "../../../src/types/kinds.ts";
import { orThrow } from "../../../src/types/mismatch.ts";
import type { Class } from "../../../src/types/shape.ts";
import type { TypeInformation } from "../../../src/types/type_information.ts";
import type { ClassRegistry } from "../../../src/types/type_json.ts";
import { partsOf } from "../../../src/types/walk.ts";
import { checkToStore } from "../../../src/validators/writing.ts";

/** The names are part of the stored format. */
export type Encoding = "json" | "generic";

/** The option that the two ends of a queue must agree on. */
export interface EncodingOptions {
  /** The classes whose instances a `GENERIC` value or a Standard Schema's result may hold. */
  readonly classes?: ClassRegistry;
}

/** A `LAZY` may make a new type on every call, so a type need have no end. */
const MAX_PARTS = 10_000;

/** The type's JSON where that is exact, since it is smaller and faster; otherwise the codec for any value. */
export function lineWriterOf<T>(
  type: TypeInformation<T>,
  options: EncodingOptions,
): { encoding: Encoding; write(record: T): string } {
  const parts = typesIn(type);
  if (parts.size <= MAX_PARTS && [...parts.keys()].every(isExactInJson)) {
    const schema = new JsonSerializationSchema(type);
    return { encoding: "json", write: (record) => decodeUtf8(schema.serialize(record)) };
  }
  const codec = codecOf(type, options);
  return { encoding: "generic", write: (record) => codec.stringify(checkToStore(type, record)) };
}

/** Both encodings are read, since messages outlive a change of the type. */
export function lineReadersOf<T>(
  type: TypeInformation<T>,
  options: EncodingOptions,
): Record<Encoding, DeserializationSchema<T>> {
  return { json: new JsonDeserializationSchema(type), generic: new GenericLineSchema(type, options) };
}

class GenericLineSchema<T> extends FormatSchema<T> {
  readonly #options: EncodingOptions;
  #codec?: GenericCodec;

  constructor(type: TypeInformation<T>, options: EncodingOptions) {
    super(type);
    this.#options = options;
  }

  /** Not before it is needed: JSON carries classes that the codec refuses. */
  open(): void {
    this.#codec ??= codecOf(this.getProducedType(), this.#options);
  }

  protected decodeFrame({ buffer, start, end }: Frame, out: Collector<T>): void {
    const value = this.#codec!.parse(buffer.text(start, end));
    // The value is what a Standard Schema gave, which it need not take, and must not transform again.
    out.collect(orThrow(copierOf(this.getProducedType())(value, 0)) as T);
  }
}

/** JSON has no place for a row's kind, a value's subclass, or which option of an `ANY_OF` a value was. */
function isExactInJson({ shape }: TypeInformation): boolean {
  if (isScalar(shape) || isCollection(shape)) return true;
  if (isComposite(shape)) return shape.kind !== "ROW" && !shape.subclasses && shape.rest !== "keep";
  switch (shape.kind) {
    case "GENERIC":
    case "ANY_OF":
    case "VALIDATED":
      return false;
    case "MAP":
    case "RECORD":
    case "EITHER":
    case "UNION":
    case "NULLABLE":
    case "OPTIONAL":
    case "NAMED":
    case "CHECKED":
    case "LAZY":
      return true;
  }
}

/** A class that the type declares goes by its path, since a bundler may change its name. */
function codecOf(type: TypeInformation, { classes }: EncodingOptions): GenericCodec {
  const declared: Record<string, Class> = {};
  for (const [{ shape }, path] of typesIn(type)) {
    if (isComposite(shape) && shape.class) declared[path] = shape.class;
  }
  return new GenericCodec({ ...declared, ...classes });
}

/** The type and every type within it, each with the shortest path to it. */
function typesIn(type: TypeInformation): Map<TypeInformation, string> {
  const parts = new Map([[type, "$"]]);
  for (const [{ shape }, path] of parts) {
    if (parts.size > MAX_PARTS) break;
    for (const [name, child] of partsOf(shape)) {
      if (!parts.has(child)) parts.set(child, name ? `${path}.${name}` : path);
    }
  }
  return parts;
}
