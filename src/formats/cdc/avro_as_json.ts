// Kafka Connect's two converters write the same values. An Avro datum is therefore respelled as the JSON converter
// would have written it, and one reader then serves both.
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { Frame } from "../../framing/frame.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { toBase64 } from "../../text/base64.ts";
import { charge, room } from "../../weight.ts";
import { DatumInput, malformed } from "../avro/datum_input.ts";
import type { Node } from "../avro/node.ts";
import { CONNECT_DECIMAL, type ConnectColumns, type ConnectField } from "./connect_schema.ts";

/** Text is moved to the buffer at this length, since each piece of it takes more memory than its characters. */
const PENDING_CHARACTERS = 8192;

/** The datum that fills `frame` from `start` on, as a message of JSON. */
export function avroAsJson(schema: Node, frame: Frame, start: number): Frame {
  const cursor = new DatumInput(frame.buffer, start, frame.end);
  const buffer = new ByteBuffer();
  let pending = "";

  function flush(): void {
    // A buffer that grows holds its old bytes and its new ones at once.
    charge(3 * pending.length);
    buffer.append(encodeUtf8(pending));
    pending = "";
  }

  function write(node: Node, depth: number): void {
    if (depth > MAX_DEPTH) throw tooDeep();
    if (pending.length > PENDING_CHARACTERS) flush();
    if (node.type === "union") node = node.branches[cursor.index(node.branches.length, "branch")];
    let separator = "";
    if (node.type === "record") {
      pending += "{";
      for (const field of node.fields) {
        pending += `${separator}${JSON.stringify(field.name)}:`;
        write(field.node, depth + 1);
        separator = ",";
      }
      pending += "}";
    } else if (node.type === "array" || node.type === "map") {
      const isMap = node.type === "map";
      pending += isMap ? "{" : "[";
      for (let count; (count = cursor.count(node.items.minBytes + Number(isMap))) > 0;) {
        for (; count > 0; count--, separator = ",") {
          pending += isMap ? `${separator}${quoted(cursor.string())}:` : separator;
          write(node.items, depth + 1);
        }
      }
      pending += isMap ? "}" : "]";
    } else pending += scalarText(node, cursor);
  }

  write(schema, 0);
  if (cursor.at !== frame.end) {
    throw malformed(`the datum ends ${frame.end - cursor.at} bytes before its message does`);
  }
  flush();
  return new Frame(buffer, buffer.start, buffer.end);
}

function scalarText(node: Node, cursor: DatumInput): string {
  switch (node.type) {
    case "boolean":
      return String(cursor.boolean());
    case "int":
      return String(cursor.int());
    case "long":
      return String(cursor.long());
    case "float":
      return floatText(shortestOf(cursor.float()));
    case "double":
      return floatText(cursor.double());
    case "string":
      return quoted(cursor.string());
    case "enum":
      return quoted(node.symbols[cursor.index(node.symbols.length, "symbol")]);
    case "bytes":
    case "fixed": {
      const start = cursor.take(node.type === "fixed" ? node.size : cursor.length());
      return `"${toBase64(cursor.bytes.subarray(start, cursor.at))}"`;
    }
  }
  return "null";
}

/** Each character may become an escape of six. */
function quoted(text: string): string {
  if (text.length * 6 <= room()) return JSON.stringify(text);
  let length = text.length;
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) < 0x20) length += 5;
  charge(length);
  return JSON.stringify(text);
}

/** Java prints a float with the fewest digits that read back as it. */
function shortestOf(float: number): number {
  for (let digits = 1; float !== 0 && digits < 10; digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return short;
  }
  return float;
}

/** With an exponent, a large float does not pass for an exact integer. */
function floatText(value: number): string {
  if (!Number.isFinite(value)) return `"${value}"`;
  return Object.is(value, -0)
    ? "-0.0"
    : Math.abs(value) > Number.MAX_SAFE_INTEGER
    ? value.toExponential()
    : String(value);
}

/** Debezium's names for Avro's logical types, which other senders use without `connect.name`. */
const TIME_NAMES: Readonly<Record<string, string>> = {
  "date": "Date",
  "time-millis": "Time",
  "time-micros": "MicroTime",
  "timestamp-millis": "Timestamp",
  "timestamp-micros": "MicroTimestamp",
  "timestamp-nanos": "NanoTimestamp",
};

/** What an event's Avro schema says of the table's columns. */
export function columnsOfAvro(event: Node): ConnectColumns {
  const fieldsOf = (node?: Node) => {
    const value = node && valueOf(node);
    return value?.type === "record" ? value.fields : [];
  };
  const images = fieldsOf(event);
  const row = images.find(({ name }) => name === "after") ?? images.find(({ name }) => name === "before");
  return new Map(fieldsOf(row?.node).map(({ name, node }) => [name, describe(valueOf(node))]));
}

/** What an optional value or an array holds. */
function valueOf(node: Node): Node {
  if (node.type === "array") return valueOf(node.items);
  const branches = node.type === "union" ? node.branches.filter((branch) => branch.type !== "null") : [];
  return branches.length === 1 ? valueOf(branches[0]) : node;
}

function describe(node: Node): ConnectField {
  const { logical, declared } = node;
  const type = node.type === "fixed" ? "bytes" : node.type;
  if (node.type === "record") return { type, name: node.name };
  if (logical?.kind === "BIG_DEC" && logical.digits) {
    return { type, name: CONNECT_DECIMAL, scale: logical.digits.scale };
  }
  const name = declared?.["connect.name"];
  if (typeof name === "string") return { type, name, scale: Object(declared!["connect.parameters"]).scale };
  const time = logical && TIME_NAMES[logical.name.replace("local-", "")];
  return { type, name: time && `io.debezium.time.${time}` };
}
