import { QUOTE } from "../../bytes/ascii.ts";
import { textParser } from "../../types/from_text.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import type { TypeLike } from "../../types/type_like.ts";
import type { Read } from "../json/cursor.ts";
import { readerOf } from "../json/plain.ts";
import type { ChangeOptions } from "./change.ts";
import { type Changes, ChangeSchema, changesOfStatement, type Dialect, truncation } from "./change_schema.ts";
import { rowReader } from "./rows.ts";

/** Reads Canal's flat JSON messages, each of which may hold several rows. */
export class CanalJsonDeserializationSchema<T, Truncates extends boolean = false>
  extends ChangeSchema<T, Truncates> {
  /** Takes the type of the table's rows. */
  constructor(type: TypeLike<T>, options: ChangeOptions<NoInfer<T>, Truncates> = {}) {
    super(canal, type, options);
  }
}

/** Canal's events that carry no row. Not all of them are marked `isDdl`. */
const NO_ROWS = /^(CREATE|ALTER|ERASE|RENAME|CINDEX|DINDEX|QUERY|GTID|XACOMMIT|XAROLLBACK|MHEARTBEAT)$/;

const canal: Dialect = (type, { upsert, wants }) => {
  const readRow = rowReader<void>(type, fromText);
  return (message) => {
    const event = message.text("type") ?? message.lacks("type", "Canal's type of event");
    const source = message.without("data", "old");
    if (!wants(source.database, source.table)) return [];
    if (event === "TRUNCATE") return truncation(source);
    if (source.isDdl === true || NO_ROWS.test(event)) return changesOfStatement(source.sql, source);
    if (event !== "INSERT" && event !== "UPDATE" && event !== "DELETE") {
      throw message.error(new Mismatch("INSERT, UPDATE or DELETE", show(event)).under("type"));
    }

    const rows = message.objects("data") ?? message.lacks("data", "an array of rows");
    const old = event === "UPDATE" && !upsert ? message.objects("old") ?? [] : undefined;
    return rows.flatMap((row, i): Changes => {
      if (!row) throw message.error(new Mismatch("a row", "null").under(i).under("data"));
      const value = readRow(row, () => {});
      const change = { kind: event === "UPDATE" ? "UPDATE_AFTER" : event, value, source } as const;
      if (!old) return [change];
      if (!old[i]) {
        const advice = "set upsert to read updates without them";
        throw message.error(new Mismatch("the row's old values", "nothing", advice).under(i).under("old"));
      }
      return [{ kind: "UPDATE_BEFORE", value: readRow(old[i].fillFrom(row), () => {}), source }, change];
    });
  };
};

/** Canal sends every value as text. */
function fromText(type: TypeInformation): Read {
  const readJson = readerOf(type);
  const parse = type.shape.kind === "BYTES" ? latin1Bytes : textParser(type);
  return (cursor) => parse && cursor.bytes[cursor.at] === QUOTE ? parse(cursor.string()) : readJson(cursor);
}

/** A binary column comes as one character for each byte. */
function latin1Bytes(text: string): Uint8Array | Mismatch {
  if (/[\u0100-\uffff]/.test(text)) return new Mismatch("BYTES", show(text));
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}
