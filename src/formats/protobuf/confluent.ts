import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { clip, DeserializationError } from "../../errors.ts";
import { showByte } from "../../bytes/ascii.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema, type SchemaOptions } from "../../schema/format_schema.ts";
import { MAX_DEPTH } from "../../limits.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { readMessage } from "./read.ts";
import { checkDescriptor } from "./schema.ts";

/** A zero, and the schema's id in four bytes. */
const ID_PREFIX_BYTES = 5;

/**
 * Reads messages that Confluent's serializers wrote. Their prefix says which message of the .proto file each
 * one is. No registry is asked, since protobuf needs no writer's schema. It has no framing of its own.
 */
export class ConfluentProtobufDeserializationSchema<Desc extends DescMessage>
  extends FormatSchema<MessageShape<Desc>> {
  readonly #byIndexes = new Map<string, Desc>();

  /** Takes the descriptor of each message that the topic carries. Several give a union, told by `$typeName`. */
  constructor(descs: Desc | readonly Desc[], options?: SchemaOptions<MessageShape<Desc>>) {
    super(Types.GENERIC as TypeInformation<MessageShape<Desc>>, options);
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
  protected decodeFrame({ buffer, start, end }: Frame, out: Collector<MessageShape<Desc>>): void {
    const bytes = buffer.bytes.subarray(start, end);
    if (bytes.length === 0) return;
    if (bytes[0] !== 0) {
      throw new DeserializationError(
        "malformed",
        `expected Confluent's magic byte 0, got ${showByte(bytes[0])}`,
      );
    }
    const reader = new BinaryReader(bytes);
    const indexes = readIndexes(reader).join(".");
    const desc = this.#byIndexes.get(indexes);
    if (!desc) {
      const known = Array.from(this.#byIndexes, ([place, { typeName }]) => `${typeName} (${place})`);
      throw new DeserializationError(
        "invalid",
        `expected ${known.join(" or ")}, got message ${clip(indexes)} of its .proto file`,
      );
    }
    out.collect(readMessage(desc, bytes.subarray(reader.pos)));
  }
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
    reader.pos = ID_PREFIX_BYTES;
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
