// Kafka Connect's two converters write the same values. An Avro datum is therefore respelled as the JSON converter
// would have written it, and one reader then serves both.
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { Frame } from "../../framing/frame.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { toBase64 } from "../../text/base64.ts";
import { charge } from "../../weight.ts";
import { DatumInput, malformed } from "../avro/datum_input.ts";
import type { Node } from "../avro/node.ts";
import { CONNECT_DECIMAL, type ConnectColumns, type ConnectField } from "./connect_schema.ts";

/** Text is made and moved to the buffer this much at a time. Base64 needs a multiple of three. */
const PIECE = 3 * 2048;

/** The datum that fills `frame` from `start` on, as a message of JSON. */
export function avroAsJson(schema: Node, frame: Frame, start: number): Frame {
  const input = new DatumInput(frame.buffer, start, frame.end);
  const out = new JsonOutput();
  respell(schema, input, out, 0);
  if (input.at === frame.end) return out.finish();
  throw malformed(`the datum ends ${frame.end - input.at} bytes before its message does`);
}

function respell(node: Node, input: DatumInput, out: JsonOutput, depth: number): void {
  if (depth > MAX_DEPTH) throw tooDeep();
  if (node.type === "union") node = node.branches[input.index(node.branches.length, "branch")];
  switch (node.type) {
    case "null":
      return out.write("null");
    case "boolean":
      return out.write(String(input.boolean()));
    case "int":
      return out.write(String(input.int()));
    case "long":
      return out.write(String(input.long()));
    case "float":
      return out.write(floatText(shortestOf(input.float())));
    case "double":
      return out.write(floatText(input.double()));
    case "string":
      return out.string(input.string());
    case "enum":
      return out.string(node.symbols[input.index(node.symbols.length, "symbol")]);
    case "bytes":
    case "fixed": {
      const start = input.take(node.type === "fixed" ? node.size : input.length());
      return out.base64(input.bytes.subarray(start, input.at));
    }
    case "record":
      out.write("{");
      for (let i = 0; i < node.fields.length; i++) {
        out.next(i, node.fields[i].name);
        respell(node.fields[i].node, input, out, depth + 1);
      }
      return out.write("}");
    case "array":
    case "map": {
      const isMap = node.type === "map";
      out.write(isMap ? "{" : "[");
      for (
        let i = 0, left = 0;
        left > 0 || (left = input.count(node.items.minBytes + Number(isMap))) > 0;
        i++, left--
      ) {
        out.next(i, isMap ? input.string() : undefined);
        respell(node.items, input, out, depth + 1);
      }
      return out.write(isMap ? "}" : "]");
    }
  }
}

/** Collects JSON, and charges it as it grows. */
class JsonOutput {
  readonly #buffer = new ByteBuffer();
  #pending = "";

  write(text: string): void {
    if ((this.#pending += text).length > PIECE) this.#flush();
  }

  /** Starts an array's element, or an object's member. */
  next(position: number, key?: string): void {
    if (position > 0) this.write(",");
    if (key === undefined) return;
    this.string(key);
    this.write(":");
  }

  /** A surrogate pair that is cut in two becomes two escapes, which read back as the pair. */
  string(text: string): void {
    if (text.length <= PIECE) return this.write(JSON.stringify(text));
    this.write('"');
    for (let at = 0; at < text.length; at += PIECE) {
      this.write(JSON.stringify(text.slice(at, at + PIECE)).slice(1, -1));
    }
    this.write('"');
  }

  base64(bytes: Uint8Array): void {
    this.write('"');
    for (let at = 0; at < bytes.length; at += PIECE) this.write(toBase64(bytes.subarray(at, at + PIECE)));
    this.write('"');
  }

  finish(): Frame {
    this.#flush();
    return new Frame(this.#buffer, this.#buffer.start, this.#buffer.end);
  }

  #flush(): void {
    const bytes = encodeUtf8(this.#pending);
    // The buffer doubles as it grows.
    charge(2 * bytes.length);
    this.#buffer.append(bytes);
    this.#pending = "";
  }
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
