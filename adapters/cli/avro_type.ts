// An Avro schema cannot say all that a type does: a name such as `@timestamp`, a decimal of any scale, or a field
// that is absent. A container that the command writes therefore has the type in its header too.
import { createHash } from "node:crypto";
import { DeserializationError, typeFromJson, type TypeInformation, typeToJson } from "../../mod.ts";
import { decodeUtf8 } from "../../src/bytes/utf8.ts";
import type { Frame } from "../../src/framing/frame.ts";
import type { Collector } from "../../src/schema/deserialization_schema.ts";
import { AvroFileDeserializationSchema, type AvroHeader } from "../avro/mod.ts";

/** It names the schema, since a tool that changes the schema may copy the other entries. */
function keyFor(schema: string): string {
  return `decant.type.${createHash("sha256").update(schema).digest("hex").slice(0, 16)}`;
}

/** The header's entry for a type that is written with `schema`, if the type can be stored. */
export function metadataOf(type: TypeInformation, schema: string): Record<string, string> | undefined {
  try {
    return { [keyFor(schema)]: JSON.stringify(typeToJson(type)) };
  } catch {
    return undefined;
  }
}

function storedText({ metadata, schema }: AvroHeader): string | undefined {
  const entry = metadata.get(keyFor(schema));
  return entry && decodeUtf8(entry);
}

function isSameType(one: AvroHeader, other: AvroHeader): boolean {
  return one.schema === other.schema && storedText(one) === storedText(other);
}

/** The type in a header, if there is one that can be read. The schema alone still reads every record. */
export function storedType(header?: AvroHeader): TypeInformation | undefined {
  try {
    const text = header && storedText(header);
    return text === undefined ? undefined : typeFromJson(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Reads with the type of the first header. That would drop fields of a container of another type joined to it. */
export class StoredTypeSchema extends AvroFileDeserializationSchema<unknown> {
  #header: AvroHeader;

  constructor(type: TypeInformation, header: AvroHeader) {
    super(type);
    this.#header = header;
  }

  protected override decodeFrame(frame: Frame, out: Collector<unknown>): void | Promise<void> {
    const header = frame.details!.avroHeader as AvroHeader;
    if (header !== this.#header && !isSameType(header, this.#header)) {
      throw new DeserializationError(
        "unsupported",
        "containers of different types are joined: read each alone",
      );
    }
    this.#header = header;
    return super.decodeFrame(frame, out);
  }
}
