import {
  create,
  type DescMessage,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { messageOf } from "../../errors.ts";
import { whole } from "../../framing/chunks.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Framing } from "../../framing/framer.ts";
import { lengthPrefixed } from "../../framing/length_prefixed.ts";
import { refusalOfText } from "../../framing/refusal.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema, type SchemaOptions } from "../../schema/format_schema.ts";
import type { SerializationSchema } from "../../schema/serialization_schema.ts";
import { isObject } from "../../types/check.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { readMessage } from "./read.ts";

/** Reads messages of one type, as `@bufbuild/protobuf` shapes them. Its produced type is `GENERIC`. */
export class ProtobufDeserializationSchema<Desc extends DescMessage>
  extends FormatSchema<MessageShape<Desc>> {
  /** Each message follows its length as a varint, as `writeDelimitedTo` writes them. */
  readonly framing: Framing = lengthPrefixed({ prefix: "varint" });
  readonly #desc: Desc;

  /** Takes the message's descriptor, such as a generated `PersonSchema`. */
  constructor(desc: Desc, options?: SchemaOptions<MessageShape<Desc>>) {
    super(Types.GENERIC as TypeInformation<MessageShape<Desc>>, options);
    this.#desc = checkDescriptor(desc);
  }

  /**
   * gRPC's frames for gRPC, gRPC-Web and Connect: read as varints, their zeros would be empty messages. One whole
   * message for `application/x-protobuf` and its kin, unless a parameter says that they are delimited.
   */
  framingFor(mediaType: string, contentType = ""): Framing | undefined {
    const refusal = refusalOfText(mediaType, "binary protobuf");
    if (refusal) return refusal;
    if (/^application\/(grpc|connect\+)/.test(mediaType)) return lengthPrefixed({ prefix: "grpc" });
    const delimited = /;\s*(delimited="?true|encoding="?delimited)/i.test(contentType);
    return /[-/+.]proto(buf)?$/.test(mediaType) && !delimited ? whole() : undefined;
  }

  /** Emits the message. An empty one has every field at its default. */
  protected decodeFrame({ buffer, start, end }: Frame, out: Collector<MessageShape<Desc>>): void {
    out.collect(readMessage(this.#desc, buffer.bytes.subarray(start, end)));
  }
}

/** Writes messages of one type. A record may be a message, or a plain object with some of its fields. */
export class ProtobufSerializationSchema<Desc extends DescMessage>
  implements SerializationSchema<MessageInitShape<Desc>> {
  /** Each message follows its length as a varint. */
  readonly framing: Framing = lengthPrefixed({ prefix: "varint" });
  readonly #desc: Desc;

  /** Takes the message's descriptor. */
  constructor(desc: Desc) {
    this.#desc = checkDescriptor(desc);
  }

  /** Throws a TypeError if the record does not fit the type. */
  serialize(element: MessageInitShape<Desc>): Uint8Array {
    // The library would take anything else for a message with no fields.
    if (!isObject(element)) throw new Mismatch(this.#desc.typeName, show(element)).toTypeError();
    try {
      return toBinary(this.#desc, create(this.#desc, element));
    } catch (cause) {
      throw new TypeError(`Cannot serialize: ${messageOf(cause)}`, { cause });
    }
  }
}

export function checkDescriptor<Desc extends DescMessage>(desc: Desc): Desc {
  if (desc?.kind === "message") return desc;
  throw new TypeError(`Expected a message's descriptor, such as a generated PersonSchema, got ${show(desc)}`);
}
