// How a message names its schema: a zero and an id of four bytes, or a one and a GUID of sixteen. Either stands
// before the payload, or in a Kafka header.
import { showByte } from "../../bytes/ascii.ts";
import { DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";

/** A zero, and a schema's id in four bytes. */
export const CONFLUENT_PREFIX_BYTES = 5;
const GUID_PREFIX_BYTES = 17;

/** What a message's context holds, if it comes from Kafka. */
export interface KafkaDetails {
  readonly topic?: string;
  readonly isKey?: boolean;
  readonly headers?: readonly { readonly key: string; readonly value: Uint8Array | null }[];
}

export interface SchemaId {
  /** A number, or a GUID. */
  readonly id: number | string;
  /** Where the message goes on in its frame's buffer. */
  readonly start: number;
  /** What follows the id in a header. Protobuf has its message indexes there. */
  readonly restOfHeader?: Uint8Array;
}

export function confluentPrefix(id: number): Uint8Array {
  if (!(Number.isInteger(id) && id >= 0 && id < 2 ** 31)) {
    throw new TypeError("schemaId must be a whole number from 0 to 2^31 - 1");
  }
  return Uint8Array.of(0, id >> 24, id >> 16, id >> 8, id);
}

/** As in Confluent's clients, a header comes before a prefix. `guess` says what a message with neither is. */
export function schemaIdOf(frame: Frame, guess?: (frame: Frame) => string | undefined): SchemaId {
  const header = lastHeader(frame, (part) => `__${part}_schema_id`);
  if (header) {
    const found = idAt(header, 0, header.length);
    if (!found) throw new DeserializationError("malformed", "the record's schema id header holds no id");
    return { id: found.id, start: frame.start, restOfHeader: header.subarray(found.start) };
  }
  if (lastHeader(frame, (part) => `apicurio.${part}.globalId`, (part) => `apicurio.${part}.contentId`)) {
    throw fromApicurio("in a header of its own");
  }
  return idAt(frame.buffer.bytes, frame.start, frame.end) ?? noPrefix(frame, guess?.(frame));
}

/** Whether the message has an id of eight bytes, which Apicurio's serializers write. It reads as the id 0. */
export function hasLongId({ buffer, start, end }: Frame): boolean {
  return end - start > 9 && buffer.startsWith([0, 0, 0, 0, 0, 0], start, end) &&
    buffer.view.getInt32(start + CONFLUENT_PREFIX_BYTES) > 0;
}

export function fromApicurio(where: string): DeserializationError {
  return new DeserializationError(
    "unsupported",
    `the schema's id is ${where}, as Apicurio writes it: set that serializer to Confluent's format`,
  );
}

/** Whether a Kafka header names the message's schema, so that even an empty message is a value. */
export function hasIdHeader(frame: Frame): boolean {
  return lastHeader(frame, (part) => `__${part}_schema_id`) !== undefined;
}

function lastHeader({ details }: Frame, ...names: ((part: string) => string)[]): Uint8Array | undefined {
  const { headers, isKey }: KafkaDetails = details ?? {};
  if (!Array.isArray(headers) || headers.length === 0) return;
  const wanted = names.map((name) => name(isKey ? "key" : "value"));
  return headers.findLast(({ key }) => wanted.includes(key))?.value ?? undefined;
}

function idAt(bytes: Uint8Array, at: number, end: number): SchemaId | undefined {
  if (bytes[at] === 0 && end - at >= CONFLUENT_PREFIX_BYTES && bytes[at + 1] <= 0x7f) {
    const id = bytes[at + 1] << 24 | bytes[at + 2] << 16 | bytes[at + 3] << 8 | bytes[at + 4];
    return { id, start: at + CONFLUENT_PREFIX_BYTES };
  }
  if (bytes[at] !== 1 || end - at < GUID_PREFIX_BYTES) return;
  let guid = "";
  for (let i = 1; i < GUID_PREFIX_BYTES; i++) {
    if (i === 5 || i === 7 || i === 9 || i === 11) guid += "-";
    guid += bytes[at + i].toString(16).padStart(2, "0");
  }
  return { id: guid, start: at + GUID_PREFIX_BYTES };
}

function noPrefix({ buffer: { bytes }, start, end }: Frame, guess?: string): never {
  const magic = start < end ? bytes[start] : 0;
  if (magic > 1) {
    const expected = "expected the magic byte 0 or 1 that starts Confluent's wire format";
    throw new DeserializationError(
      "malformed",
      `${expected}, got ${showByte(magic)}${guess ? `; ${guess}` : ""}`,
    );
  }
  const length = magic ? GUID_PREFIX_BYTES : CONFLUENT_PREFIX_BYTES;
  if (end - start >= length) throw new DeserializationError("malformed", "the schema id is negative");
  const reason = `the message is shorter than the ${length} bytes of Confluent's prefix`;
  throw new DeserializationError("malformed", magic ? `${reason} for the magic byte 0x01` : reason, {
    incomplete: true,
  });
}
