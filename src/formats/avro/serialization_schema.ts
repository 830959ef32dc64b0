import { recordTypeOf } from "../../schema/record_type.ts";
import type { SerializationSchema } from "../../schema/serialization_schema.ts";
import { checkToWrite } from "../../validators/writing.ts";
import { asWriteError } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { CONFLUENT_PREFIX_BYTES, confluentPrefix } from "../confluent/schema_id.ts";
import { Encoder } from "./encoder.ts";
import type { AvroSchema, Node } from "./node.ts";
import { parseSchema } from "./parse.ts";
import { DatumWriter } from "./writer.ts";

/** Options for {@link AvroSerializationSchema}. */
export interface AvroSerializationOptions {
  /** The Avro schema to write with. */
  readonly schema: AvroSchema;
  /** The id under which a Confluent registry holds `schema`. With it, messages are in Confluent's wire format. */
  readonly schemaId?: number;
}

/**
 * Writes each record as one Avro datum. A field that the record lacks takes the schema's default, or else
 * null. A field that the schema lacks is an error, since it would be lost.
 */
export class AvroSerializationSchema<T> implements SerializationSchema<T> {
  readonly #type: TypeInformation<T>;
  readonly #schema: Node;
  readonly #prefix?: Uint8Array;

  /** Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. */
  constructor(type: TypeLike<T>, { schema, schemaId }: AvroSerializationOptions) {
    this.#type = recordTypeOf(type);
    this.#schema = parseSchema(schema);
    if (schemaId !== undefined) this.#prefix = confluentPrefix(schemaId);
  }

  /** Throws a TypeError, which names the field, if the record does not fit the type or the Avro schema. */
  serialize(element: T): Uint8Array {
    // Taken, not shared, since a record's getter may serialize too.
    const out = spareEncoder ?? new Encoder();
    spareEncoder = undefined;
    out.length = 0;
    if (this.#prefix) out.fixed(this.#prefix);
    try {
      new DatumWriter(out).write(this.#schema, this.#type, checkToWrite(this.#type, element));
    } catch (error) {
      throw asWriteError(error);
    }
    if (out.length < SPARE_ENCODER_BYTES) spareEncoder = out;
    return this.#prefix && this.#schema.type === "bytes" ? withoutLength(out.finish()) : out.finish();
  }
}

/** Confluent's wire format leaves the length out where the whole schema is `bytes`. */
function withoutLength(message: Uint8Array): Uint8Array {
  const lengthBytes = message.subarray(CONFLUENT_PREFIX_BYTES).findIndex((byte) => byte < 0x80) + 1;
  message.copyWithin(CONFLUENT_PREFIX_BYTES, CONFLUENT_PREFIX_BYTES + lengthBytes);
  return message.slice(0, -lengthBytes);
}

/** Allocating an encoder costs as much as writing a small record. */
let spareEncoder: Encoder | undefined;
const SPARE_ENCODER_BYTES = 1 << 16;
