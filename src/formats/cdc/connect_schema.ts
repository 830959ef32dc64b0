// The schema that Kafka Connect's JSON converter wraps around each message.
import { putInMap } from "../../types/keyed.ts";
import { rewind, weighed } from "../../weight.ts";
import type { Envelope } from "../json/envelope.ts";

/** What Connect says about a column, or about the elements of one that is an array. */
export interface ConnectField {
  /** Such as `string` or `bytes`. */
  readonly type?: string;
  /** The logical type, such as `io.debezium.time.MicroTimestamp`. */
  readonly name?: string;
  readonly scale?: string | number;
}

export type ConnectColumns = ReadonlyMap<string, ConnectField>;

export const CONNECT_DECIMAL = "org.apache.kafka.connect.data.Decimal";

/** A schema as the message has it, so nothing in it is certain. */
interface Declared {
  readonly type?: unknown;
  readonly name?: unknown;
  readonly field?: unknown;
  readonly parameters?: { readonly scale?: unknown } | null;
  readonly fields?: unknown;
  readonly items?: Declared | null;
}

/** Every message of a table repeats its schema, which is larger than the rest, so each is parsed once. */
const parsed = /* @__PURE__ */ new Map<string, ConnectColumns>();
const MAX_REMEMBERED_BYTES = 1 << 22;
const COLUMN_BYTES = 256;
let rememberedBytes = 0;

/** The columns that a wrapped message's schema describes, by name. */
export function columnsOf(wrapper: Envelope): ConnectColumns | undefined {
  if (!wrapper.seek("schema")) return;
  const { cursor } = wrapper;
  const start = cursor.at;
  cursor.skipValue();
  const text = cursor.buffer.text(start, cursor.at);
  const known = parsed.get(text);
  if (known) return known;

  // A message weighs the same whether or not its schema was known.
  const before = weighed();
  const images = fieldsOf(wrapper.value("schema") as Declared);
  const row = images.find(({ field }) => field === "after") ?? images.find(({ field }) => field === "before");
  const columns = new Map<string, ConnectField>();
  for (const column of fieldsOf(row)) putInMap(columns, column.field, describe(column));
  rewind(before);

  if ((rememberedBytes += 2 * text.length + COLUMN_BYTES * columns.size) <= MAX_REMEMBERED_BYTES) {
    parsed.set(text, columns);
  } else {
    parsed.clear();
    rememberedBytes = 0;
  }
  return columns;
}

function fieldsOf(struct?: Declared): Declared[] {
  return Array.isArray(struct?.fields) ? struct.fields.filter((each) => typeof each?.field === "string") : [];
}

function describe(declared: Declared): ConnectField {
  while (declared.items) declared = declared.items;
  const text = (value: unknown) => typeof value === "string" ? value : undefined;
  const scale = declared.parameters?.scale;
  return {
    type: text(declared.type),
    name: text(declared.name),
    scale: typeof scale === "number" ? scale : text(scale),
  };
}
