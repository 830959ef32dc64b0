import { type DescFile, type DescMessage, type MessageShape, toBinary } from "@bufbuild/protobuf";
import { BinaryReader, BinaryWriter } from "@bufbuild/protobuf/wire";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import { clip, DeserializationError, type MessageContext } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema, type SchemaOptions } from "../../schema/format_schema.ts";
import { MAX_DEPTH } from "../../limits.ts";
import { toBase64 } from "../../text/base64.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import type { SchemaRegistry, SchemaToRegister } from "../confluent/registry.ts";
import { hasIdHeader, type SchemaId, schemaIdOf } from "../confluent/schema_id.ts";
import { checkedBy, type SubjectOptions, type WriterSchemas } from "../confluent/writer_schemas.ts";
import { readMessage } from "./read.ts";
import { checkDescriptor } from "./schema.ts";

/** Protobuf in Confluent's wire format, where indexes say which message of the .proto file each one is. */
export class ConfluentProtobufSchema<Desc extends DescMessage> extends FormatSchema<MessageShape<Desc>> {
  readonly #byIndexes = new Map<string, Desc>();
  readonly #writers?: WriterSchemas<object>;

  /** Asks `registry`, if there is one, about each id that it has not seen. */
  constructor(
    descs: Desc | readonly Desc[],
    registry: SchemaRegistry | undefined,
    options: SchemaOptions<MessageShape<Desc>> & SubjectOptions,
  ) {
    super(Types.GENERIC as TypeInformation<MessageShape<Desc>>, options);
    this.#writers = checkedBy("PROTOBUF", registry, options);
    for (const desc of [descs].flat() as Desc[]) {
      const indexes = indexesOf(checkDescriptor(desc)).join(".");
      const rival = this.#byIndexes.get(indexes) ?? desc;
      if (rival !== desc) {
        throw new TypeError(`${rival.typeName} and ${desc.typeName} have the same place in their files`);
      }
      this.#byIndexes.set(indexes, desc);
    }
  }

  /** Emits the message. */
  protected decodeFrame(frame: Frame, out: Collector<MessageShape<Desc>>): void | Promise<void> {
    if (frame.start === frame.end && !hasIdHeader(frame)) return;
    const decode = (message: Frame, id: SchemaId) => out.collect(this.#messageIn(message, id));
    return this.#writers ? this.#writers.read(frame, decode) : decode(frame, schemaIdOf(frame));
  }

  /** Looks the message's schema up, if it is new. */
  protected override prepare(message: Uint8Array, context?: MessageContext): void | Promise<void> {
    return this.#writers?.prepare(message, context);
  }

  #messageIn({ buffer, end }: Frame, { start, restOfHeader }: SchemaId): MessageShape<Desc> {
    const bytes = buffer.bytes.subarray(start, end);
    const reader = new BinaryReader(restOfHeader ?? bytes);
    const indexes = readIndexes(reader).join(".");
    const desc = this.#byIndexes.get(indexes);
    if (!desc) {
      const known = Array.from(this.#byIndexes, ([place, { typeName }]) => `${typeName} (${place})`);
      throw new DeserializationError(
        "invalid",
        `expected ${known.join(" or ")}, got message ${clip(indexes)} of its .proto file`,
      );
    }
    return readMessage(desc, restOfHeader ? bytes : bytes.subarray(reader.pos));
  }
}

/** What stands between the schema's id and a message of this type. */
export function indexBytesOf(desc: DescMessage): Uint8Array {
  const indexes = indexesOf(desc);
  const numbers = indexes.join() === "0" ? [0] : [indexes.length, ...indexes];
  return numbers.reduce((writer, number) => writer.sint32(number), new BinaryWriter()).finish();
}

/** A registry has these files built in. */
const WELL_KNOWN = /^(google\/(protobuf|type)|confluent)\//;

/** A .proto file as a registry takes it: its descriptor in base64, and the files that it imports. */
export function protobufSchemaOf({ proto, dependencies }: DescFile): SchemaToRegister {
  const imports = dependencies.filter((file) => !WELL_KNOWN.test(file.proto.name));
  return {
    schemaType: "PROTOBUF",
    schema: toBase64(toBinary(FileDescriptorProtoSchema, proto)),
    references: imports.map((file) => ({ name: file.proto.name, ...protobufSchemaOf(file) })),
  };
}

/**
 * The message's position in its file, and then in each message that it is nested in. The entry of a map field
 * counts as a nested message, though the library's `nestedMessages` leaves it out.
 */
function indexesOf({ parent, file, proto }: DescMessage): number[] {
  if (!parent) return [file.proto.messageType.indexOf(proto)];
  return [...indexesOf(parent), parent.proto.nestedType.indexOf(proto)];
}

/** A count and that many indexes, all as zigzag varints. A count of zero is short for the first message. */
function readIndexes(reader: BinaryReader): number[] {
  try {
    const count = reader.sint32();
    if (count === 0) return [0];
    if (count > 0 && count <= MAX_DEPTH) return Array.from({ length: count }, () => reader.sint32());
  } catch {
    // The bytes ran out.
  }
  throw new DeserializationError(
    "malformed",
    "expected a schema id and message indexes after the magic byte",
  );
}
