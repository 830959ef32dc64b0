import type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import {
  ConfluentProtobufSchema,
  indexBytesOf,
  protobufSchemaOf,
} from "../../src/formats/protobuf/confluent_schema.ts";
import { ProtobufSerializationSchema } from "../../src/formats/protobuf/schema.ts";
import { clientOf, type ConfluentOptions } from "./client.ts";
import {
  type ConfluentSerializationOptions,
  ConfluentSerializationSchema,
  prefixed,
} from "./serialization_schema.ts";

/**
 * Reads messages that Confluent's serializers wrote. Their prefix says which message of the .proto file each
 * one is. It has no framing of its own.
 */
export class ConfluentProtobufDeserializationSchema<Desc extends DescMessage>
  extends ConfluentProtobufSchema<Desc> {
  /** Takes the descriptor of each message that the topic carries. Several give a union, told by `$typeName`. */
  constructor(descs: Desc | readonly Desc[], options: ConfluentOptions<MessageShape<Desc>> = {}) {
    super(descs, options.registry ? clientOf(options.registry) : undefined, options);
  }
}

/** Writes messages of one type, after the id of their .proto file and their place in it. */
export class ConfluentProtobufSerializationSchema<Desc extends DescMessage>
  extends ConfluentSerializationSchema<MessageInitShape<Desc>> {
  /** Takes the message's descriptor. Each file that its file imports goes under its own path as the subject. */
  constructor(desc: Desc, options: ConfluentSerializationOptions) {
    const payload = new ProtobufSerializationSchema(desc);
    super(options, () => protobufSchemaOf(desc.file), prefixed(payload, indexBytesOf(desc)));
  }
}
