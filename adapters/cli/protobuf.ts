// Loaded only for a descriptor set, since its library is an optional peer.
import { createFileRegistry, fromBinary, type Message, toJson } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { Framing, Types } from "../../mod.ts";
import { ProtobufDeserializationSchema } from "../protobuf/mod.ts";
import type { Reading } from "./formats.ts";

/** Returns what reads one of the set's messages, in protobuf's own JSON form. */
export function readerOf(descriptorSet: Uint8Array): (options: object) => Reading {
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, descriptorSet));
  return ({ message, prefix = "varint" }: { message?: string; prefix?: "varint" | "none" }) => {
    const { messages } = [...registry.files].at(-1) ?? { messages: [] };
    const desc = message ? registry.getMessage(message) : messages.length === 1 && messages[0];
    if (!desc) throw new TypeError(`--option message must name a message, such as ${messages[0]?.typeName}`);
    return {
      schema: new ProtobufDeserializationSchema(desc),
      framing: prefix === "none" ? Framing.whole() : Framing.lengthPrefixed({ prefix }),
      type: Types.GENERIC,
      convert: (value) => toJson(desc, value as Message, { alwaysEmitImplicit: true, registry }),
    };
  };
}
