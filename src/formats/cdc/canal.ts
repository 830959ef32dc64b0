import { QUOTE } from "../../bytes/ascii.ts";
import { textParser } from "../../types/from_text.ts";
import { TRAITS } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { DataType } from "../../types/shape.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { Types } from "../../types/types.ts";
import { BUFFER, charge, rewind, weighed } from "../../weight.ts";
import type { Envelope } from "../json/envelope.ts";
import { startsNumber } from "../json/scalars.ts";
import type { ChangeOptions, ChangeSource } from "./change.ts";
import {
  type Changes,
  changesOfStatement,
  checkChoice,
  type Dialect,
  JsonChangeSchema,
  truncation,
} from "./change_schema.ts";
import { plainReader, type ReadColumn, scalarParser, type Spelling, Unsettled } from "./columns.ts";
import { type Choices, choicesOf, namesOf } from "./mysql_enums.ts";
import { rowReader } from "./rows.ts";

/** Options for {@link CanalJsonDeserializationSchema}. */
export interface CanalOptions<T, Truncates extends boolean = false> extends ChangeOptions<T, Truncates> {
  /** How a binary column is sent. Canal and TiCDC send a character for each byte, and Flink sends base64. */
  readonly binary?: "latin1" | "base64";
}

/** Reads Canal's flat JSON messages, each of which may hold several rows. */
export class CanalJsonDeserializationSchema<T, Truncates extends boolean = false>
  extends JsonChangeSchema<T, Truncates> {
  /** Takes the type of the table's rows. */
  constructor(type: TypeLike<T>, options: CanalOptions<NoInfer<T>, Truncates> = {}) {
    checkChoice("binary", options.binary, ["latin1", "base64"]);
    super(canal(options.binary), type, options);
  }
}

interface Hint {
  readonly choices?: Choices;
  readonly binary?: "latin1" | "base64";
}

/** `INIT` is a row of the first full copy. */
const KINDS = /* @__PURE__ */ new Map<string, "INSERT" | "UPDATE_AFTER" | "DELETE">([
  ["INSERT", "INSERT"],
  ["INIT", "INSERT"],
  ["UPDATE", "UPDATE_AFTER"],
  ["DELETE", "DELETE"],
]);
/** The events that carry no row. Not all of them are marked `isDdl`. */
const NO_ROWS =
  /^(CREATE|ALTER|ERASE|RENAME|[CD]INDEX|DDL|QUERY|GTID|XA(COMMIT|ROLLBACK)|M?HEARTBEAT|TRANSACTION(BEGIN|END)|TIDB_WATERMARK)$/;

const NEEDS_UPSERT = "set upsert to read updates without them";

function canal(binary: Hint["binary"]): Dialect {
  return (type, { upsert, wants }) => {
    const readRow = rowReader(type, canalSpelling);
    return (message) => {
      const event = message.text("type") ?? message.lacks("type", "Canal's type of event");
      const source = message.without("data", "old");
      if (!wants(source.database, source.table)) return [];
      if (event === "TRUNCATE") return truncation(source);
      const kind = KINDS.get(event);
      if (source.isDdl === true || NO_ROWS.test(event) || (!kind && isMark(message))) {
        return changesOfStatement(source.sql, source);
      }
      if (!kind) throw message.error(new Mismatch("INSERT, UPDATE or DELETE", show(event)).under("type"));
      const { onlyHandleKey, claimCheckLocation } = Object(source._tidb);
      if (onlyHandleKey || claimCheckLocation) {
        throw message.error(
          new Mismatch("whole rows", "only their keys", "they were too large for TiCDC").under("data"),
        );
      }

      const notes = { hintFor: hinter(source, binary) };
      const rows = message.objects("data") ?? message.lacks("data", "an array of rows");
      const olds = kind === "UPDATE_AFTER" && !upsert ? message.objects("old") ?? [] : undefined;
      const changes: Changes = [];
      for (let i = 0; i < rows.length; i++) {
        const weight = weighed();
        const [row, old] = [rows.at(i), olds?.at(i)];
        const indexes = weighed() - weight;
        if (!row) throw message.error(new Mismatch("a row", "null").under(i).under("data"));
        const value = readRow(row, notes);
        if (old) changes.push({ kind: "UPDATE_BEFORE", value: readRow(old.fillFrom(row), notes), source });
        else if (olds) {
          throw message.error(
            new Mismatch("the row's old values", "nothing", NEEDS_UPSERT).under(i).under("old"),
          );
        }
        changes.push({ kind, value, source });
        // The indexes of the two rows are done with.
        rewind(weighed() - indexes);
      }
      return changes;
    };
  };
}

/** Other senders have marks of their own, in Canal's layout and with no rows. */
function isMark(message: Envelope): boolean {
  return message.members.has("isDdl") && !message.seek("data") && !message.seek("old");
}

/** Returns what gives each column's hint, which it works out once for all of a message's rows. */
function hinter({ mysqlType, sqlType }: ChangeSource, binary: Hint["binary"]): (column: string) => Hint {
  // Only a message that describes its columns is known to come from Canal or TiCDC.
  const usual = { binary: binary ?? (mysqlType ? "latin1" as const : undefined) };
  const hints = new Map<string, Hint>();
  return (column) => {
    let hint = hints.get(column);
    if (!hint) {
      const choices = choicesOf(Object(mysqlType)[column], Object(sqlType)[column]);
      hints.set(column, hint = choices ? { ...usual, choices } : usual);
    }
    return hint;
  };
}

/** Canal sends every value as text. */
const canalSpelling: Spelling<Hint> = {
  scalar(type): ReadColumn<Hint> {
    const readJson = plainReader(type);
    const parse = textReader(type);
    return (cursor, hint) => {
      const first = cursor.bytes[cursor.at];
      if (parse && first === QUOTE) return parse(cursor.string(), hint);
      return parse && hint.choices && startsNumber(first)
        ? parse(cursor.numberText(), hint)
        : readJson(cursor);
    };
  },
  document(text, { choices }) {
    if (!choices?.isSet) return text;
    const names = namesOf(text, choices);
    return names instanceof Mismatch ? names : JSON.stringify(names);
  },
};

function textReader(type: DataType): ((text: string, hint: Hint) => unknown) | undefined {
  const { kind } = type.shape;
  if (kind === "BYTES") return bytesOf;
  const parse = kind === "GENERIC" ? (text: string) => text : scalarParser(type);
  return parse && ((text, { choices }) => {
    // An integer asks for the position or the bits, unless the names are themselves numbers.
    if (!choices || (TRAITS[kind].number === "integer" && !choices.namesAreNumbers)) return parse(text);
    const names = namesOf(text, choices);
    return names instanceof Mismatch ? names : parse(names.join());
  });
}

function bytesOf(text: string, { binary }: Hint): unknown {
  charge(BUFFER + text.length);
  if (binary === "base64") return textParser(Types.BYTES)!(text);
  if (!binary && text.length % 4 === 0 && /^[A-Za-z0-9+/]+={0,2}$/.test(text)) {
    return new Unsettled(
      "BYTES",
      show(text),
      'this could be base64 or "latin1": set the binary option to say which',
    );
  }
  if (/[\u0100-\uffff]/.test(text)) return new Mismatch("BYTES", show(text));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
