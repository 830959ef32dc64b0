import type { Framing } from "../../framing/framer.ts";
import { lines } from "../../framing/lines.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { recordTypeOf } from "../../schema/record_type.ts";
import type { SerializationSchema } from "../../schema/serialization_schema.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { isWrittenAsArray } from "./arrays.ts";
import { checkToWrite } from "../../validators/writing.ts";
import { type Write, writerOf } from "./writer.ts";

/**
 * Writes each record as one line of JSON, with longs and decimals exact, and with only the fields that the
 * type names.
 */
export class JsonSerializationSchema<T> implements SerializationSchema<T> {
  /** A value a line. */
  readonly framing: Framing = lines();
  /** Whether the type is a list or a tuple. */
  readonly recordsAreArrays: boolean;
  readonly #check: (record: T) => unknown;
  readonly #write: Write;

  /** Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. */
  constructor(type: TypeLike<T>) {
    const described = recordTypeOf(type);
    this.recordsAreArrays = isWrittenAsArray(described);
    this.#check = (record) => checkToWrite(described, record);
    this.#write = writerOf(described);
  }

  /** Throws a TypeError, which names the field, if the record does not fit the type. */
  serialize(element: T): Uint8Array {
    return encodeUtf8(this.#write(this.#check(element), 0));
  }
}
