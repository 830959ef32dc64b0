import type { DescMessage } from "@bufbuild/protobuf";
import { DescriptorProtoSchema, EmptySchema } from "@bufbuild/protobuf/wkt";
import { decode, Framing } from "../../../mod.ts";
import {
  ConfluentProtobufDeserializationSchema,
  ProtobufDeserializationSchema,
} from "../../../adapters/protobuf/mod.ts";
import { bytes, concat, hex } from "../../support/streams.ts";
import type { Cases } from "../format_limits.ts";
import { copies, MIB } from "../inputs.ts";

function read(input: Uint8Array, desc: DescMessage = DescriptorProtoSchema, framing = Framing.whole()) {
  return decode(input, new ProtobufDeserializationSchema(desc), { framing });
}

/** A descriptor's third field is a descriptor. */
function nested(levels: number): Uint8Array {
  const writer = Framing.lengthPrefixed({ prefix: "varint" }).createWriter!();
  let message = bytes("");
  while (levels--) message = concat(hex("1a"), ...writer.write(message));
  return message;
}

const claimed = (prefix: "varint" | "grpc", input: string) =>
  read(hex(input), EmptySchema, Framing.lengthPrefixed({ prefix }));

export default {
  "a claimed message": ["maxMessageBytes", () => claimed("varint", "ffffffff0f")],
  "the same in gRPC": ["maxMessageBytes", () => claimed("grpc", "00 ffffffff")],
  "a claimed field": ["past the end", () => read(hex("1a ffffffff07")), "truncated"],
  "nesting": ["1000 levels", () => read(nested(5000))],
  "nesting in unknown groups": [
    "1000 levels",
    () => read(concat(copies(hex("7b"), MIB), copies(hex("7c"), MIB))),
  ],
  "seven million messages": ["maxDecodedBytes", () => read(copies(hex("1a00"), 7 * MIB))],
  "seven million unknown fields": ["maxDecodedBytes", () => read(copies(hex("7800"), 7 * MIB))],
  "a billion indexes in Confluent's prefix": [
    "indexes",
    () =>
      decode(hex("00 00000001 feffffff07"), new ConfluentProtobufDeserializationSchema(EmptySchema), {
        framing: Framing.whole(),
      }),
    "malformed",
  ],
} satisfies Cases;
