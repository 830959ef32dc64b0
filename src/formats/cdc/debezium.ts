import { Mismatch, show } from "../../types/mismatch.ts";
import type { RowKind } from "../../types/row.ts";
import type { TypeLike } from "../../types/type_like.ts";
import type { Envelope } from "../json/envelope.ts";
import type { ChangeOptions, ChangeSource } from "./change.ts";
import { type Changes, ChangeSchema, changesOfStatement, type Dialect, truncation } from "./change_schema.ts";
import { columnsOf } from "./connect_schema.ts";
import { type ColumnHint, debeziumSpelling, type TimeUnit } from "./debezium_encodings.ts";
import { dropPlaceholders, NEEDS_FULL_IDENTITY } from "./placeholders.ts";
import { rowReader } from "./rows.ts";

/** Options for {@link DebeziumJsonDeserializationSchema}. A message's own schema overrules those below. */
export interface DebeziumOptions<T, Truncates extends boolean = false> extends ChangeOptions<T, Truncates> {
  /** The unit of times and timestamps that come as numbers: for all columns, or by column. */
  readonly timeUnit?: TimeUnit | Readonly<Record<string, TimeUnit>>;
  /** The connector's `decimal.handling.mode`. It settles text such as `"1234"`, which is also base64. */
  readonly decimals?: "precise" | "string";
  /** Says that this is the connector's `time.precision.mode`, in which a local time ends in a Z too. */
  readonly times?: "isostring";
}

/** Reads Debezium's JSON change events, with or without the schema wrapper. */
export class DebeziumJsonDeserializationSchema<T, Truncates extends boolean = false>
  extends ChangeSchema<T, Truncates> {
  /** Takes the type of the table's rows. */
  constructor(type: TypeLike<T>, options: DebeziumOptions<NoInfer<T>, Truncates> = {}) {
    super(debezium(options), type, options);
  }
}

type Encodings = Pick<DebeziumOptions<unknown>, "timeUnit" | "decimals" | "times">;

function debezium({ timeUnit, decimals, times }: Encodings): Dialect {
  const units = new Map(typeof timeUnit === "object" ? Object.entries(timeUnit) : []);
  const usualUnit = typeof timeUnit === "object" ? undefined : timeUnit;
  if (![usualUnit ?? "ms", ...units.values()].every((unit) => /^[mun]s$/.test(unit))) {
    throw new TypeError('timeUnit must be "ms", "us" or "ns", or an object of those by column');
  }
  if (decimals !== undefined && decimals !== "precise" && decimals !== "string") {
    throw new TypeError('decimals must be "precise" or "string"');
  }
  if (times !== undefined && times !== "isostring") throw new TypeError('times must be "isostring"');

  return (type, { upsert, wants }) => {
    const readRow = rowReader<ColumnHint>(type, debeziumSpelling);
    return (message): Changes => {
      const isWrapped = message.members.has("payload") && !message.members.has("op");
      const event = isWrapped ? message.object("payload") : message;
      if (!event) return [];
      const source = sourceOf(event);
      const op = event.value("op");
      if (op === undefined && !isNotice(event)) {
        event.lacks("op", "Debezium's operation", "a flattened row is for JsonDeserializationSchema");
      }
      if (!wants(source.db, source.table) || op === "m") return [];
      if (op === undefined) return changesOfStatement(event.value("ddl"), source);
      if (op === "t") return truncation(source);

      const columns = isWrapped ? columnsOf(message) : undefined;
      const hintFor = (name: string): ColumnHint => ({
        schema: columns?.get(name),
        timeUnit: units.get(name) ?? usualUnit,
        decimals,
        times,
      });
      const change = (kind: RowKind, image: "before" | "after", advice?: string) => {
        const row = event.object(image) ?? event.lacks(image, "a row", advice);
        dropPlaceholders(row, type);
        return { kind, value: readRow(row, hintFor, advice), source };
      };
      if (op === "c" || op === "r") return [change("INSERT", "after")];
      if (op === "d") return [change("DELETE", "before", NEEDS_FULL_IDENTITY)];
      if (op !== "u") throw event.error(new Mismatch("c, r, u, d, t or m", show(op)).under("op"));
      if (upsert) return [change("UPDATE_AFTER", "after")];
      return [
        change("UPDATE_BEFORE", "before", `${NEEDS_FULL_IDENTITY}, or set the upsert option`),
        change("UPDATE_AFTER", "after"),
      ];
    };
  };
}

function sourceOf(event: Envelope): ChangeSource {
  const source = event.value("source") ?? {};
  if (typeof source === "object" && !Array.isArray(source)) return source as ChangeSource;
  throw event.error(new Mismatch("an object", show(source)).under("source"));
}

/** Whether it is a schema change, the mark of a transaction's start or end, or a heartbeat. */
function isNotice(event: Envelope): boolean {
  const { members } = event;
  if (members.has("source")) return members.has("ddl") || members.has("tableChanges");
  if (members.has("event_count")) return /^(BEGIN|END)$/.test(event.text("status") ?? "");
  return members.size > 0 && [...members.keys()].every((name) => /^ts_[mun]s$/.test(name));
}
