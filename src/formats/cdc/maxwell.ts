import { QUOTE } from "../../bytes/ascii.ts";
import { DeserializationError } from "../../errors.ts";
import { textParser } from "../../types/from_text.ts";
import { isComposite, TRAITS } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { RowKind } from "../../types/row.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { Types } from "../../types/types.ts";
import { admitsNull, optionalOf, unwrap } from "../../types/wrappers.ts";
import type { Envelope } from "../json/envelope.ts";
import type { ChangeOptions } from "./change.ts";
import { changesOfStatement, type Dialect, JsonChangeSchema } from "./change_schema.ts";
import { plainReader, type Spelling, Unsettled } from "./columns.ts";
import { rowReader } from "./rows.ts";

/** Options for {@link MaxwellJsonDeserializationSchema}. */
export interface MaxwellOptions<T, Truncates extends boolean = false> extends ChangeOptions<T, Truncates> {
  /** Maxwell's `output_nulls`. It is needed only for `OPTIONAL` columns, where a message does not show it. */
  readonly outputNulls?: boolean;
}

/** Reads Maxwell's JSON messages. A bootstrapped row is an insert. */
export class MaxwellJsonDeserializationSchema<T, Truncates extends boolean = false>
  extends JsonChangeSchema<T, Truncates> {
  /** Takes the type of the table's rows. */
  constructor(type: TypeLike<T>, options: MaxwellOptions<NoInfer<T>, Truncates> = {}) {
    super(maxwell(options.outputNulls), type, options);
  }
}

const KINDS = /* @__PURE__ */ new Map<unknown, RowKind>([
  ["insert", "INSERT"],
  ["bootstrap-insert", "INSERT"],
  ["update", "UPDATE_AFTER"],
  ["delete", "DELETE"],
]);
const NO_ROWS = /^(bootstrap-(start|complete)|(database|table)-(create|alter|drop)|heartbeat)$/;
const NO_NOTES = { hintFor() {} };

function maxwell(outputNulls?: boolean): Dialect {
  return (type, { upsert, wants }) => {
    const readRow = rowReader(type, maxwellSpelling);
    const beforeImage = beforeImager(type, outputNulls);
    return (message) => {
      if (message.members.has("encrypted")) {
        throw new DeserializationError(
          "unsupported",
          "Maxwell has encrypted the message: set its encrypt option to none",
        );
      }
      const event = message.text("type") ?? message.lacks("type", "Maxwell's type of event");
      const source = message.without("data", "old");
      if (!wants(source.database, source.table)) return [];
      const kind = KINDS.get(event);
      if (!kind) {
        if (NO_ROWS.test(event)) return changesOfStatement(source.sql, source);
        throw message.error(new Mismatch("insert, update or delete", show(event)).under("type"));
      }

      const row = message.object("data") ?? message.lacks("data", "a row");
      const change = { kind, value: readRow(row, NO_NOTES), source };
      if (kind !== "UPDATE_AFTER" || upsert) return [change];
      const old = message.object("old") ??
        message.lacks("old", "the row's old values", "set upsert to read updates without them");
      return [{ kind: "UPDATE_BEFORE", value: readRow(beforeImage(old, row), NO_NOTES), source }, change];
    };
  };
}

const WITHOUT_NULLS =
  "with output_nulls=false it may have been null: set upsert, or outputNulls to true if nulls are sent";

/**
 * Returns what lays `old` over the new row. Where Maxwell leaves nulls out, a column that `old` lacks is either
 * unchanged or was null, and only the type or an empty `old` can say which.
 */
function beforeImager(
  type: TypeInformation,
  outputNulls?: boolean,
): (old: Envelope, row: Envelope) => Envelope {
  const { shape } = unwrap(type);
  const fields = isComposite(shape) ? shape.fields : [];
  const readsAll = !isComposite(shape) || shape.rest === "keep";
  const mayBeNull = new Map(
    fields.map(({ wireName, type }) => [wireName, admitsNull(type) || !!optionalOf(type)]),
  );
  // Where nulls are left out, only these columns can be null without failing the row.
  const optional = fields.filter(({ type }) => optionalOf(type)).map(({ wireName }) => wireName);
  const required = new Set(fields.filter(({ type }) => !optionalOf(type)).map(({ wireName }) => wireName));
  const sendsNulls = (old: Envelope, row: Envelope) =>
    !leavesNullsOut(old, row) &&
    (optional.every((name) => old.members.has(name) || !row.members.has(name)) || hasNull(old) ||
      hasNull(row));

  return (old, row) => {
    if (outputNulls ?? sendsNulls(old, row)) return old.fillFrom(row);
    const doubtful = [...row.members.keys()].filter((name) =>
      !old.members.has(name) && mayBeNull.get(name) !== false
    );
    if (old.members.size === 0 && doubtful.length === 1 && !required.has(doubtful[0])) {
      // Something changed, and only this could have.
      old.fillFrom(row).members.delete(doubtful[0]);
      return old;
    }
    const name = doubtful.find((each) => readsAll || mayBeNull.has(each));
    if (name === undefined) return old.fillFrom(row);
    const advice = required.has(name)
      ? `${WITHOUT_NULLS}; a null that is left out needs OPTIONAL`
      : WITHOUT_NULLS;
    throw old.error(new Unsettled("the column's old value", "nothing", advice).under(name));
  };
}

/** An update changes some column, and `old` has no column that the row lacks, unless those are null. */
function leavesNullsOut(old: Envelope, row: Envelope): boolean {
  return old.members.size === 0 || old.members.keys().some((name) => !row.members.has(name));
}

function hasNull(row: Envelope): boolean {
  return row.members.keys().some((name) => !row.seek(name));
}

const TIMESTAMP = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?$/;

/** Maxwell sends a TIMESTAMP in UTC, with no zone. */
const maxwellSpelling: Spelling<void> = {
  scalar(type) {
    const { kind } = type.shape;
    const readJson = plainReader(type);
    if (TRAITS[kind].time !== "instant") return (cursor) => readJson(cursor);
    const parse = textParser(kind === "EPOCH" ? Types.INSTANT : type)!;
    return (cursor) => {
      const start = cursor.at;
      const text = cursor.bytes[start] === QUOTE ? cursor.string() : "";
      if (TIMESTAMP.test(text)) return parse(`${text}Z`);
      cursor.at = start;
      return readJson(cursor);
    };
  },
};
