import { DeserializationError } from "../../errors.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { RowKind } from "../../types/row.ts";
import type { TypeLike } from "../../types/type_like.ts";
import type { Envelope } from "../json/envelope.ts";
import type { ChangeEnvelope, ChangeOptions } from "./change.ts";
import {
  type Changes,
  changesOfStatement,
  checkChoice,
  type Dialect,
  JsonChangeSchema,
  truncation,
} from "./change_schema.ts";
import { columnsOf } from "./connect_schema.ts";
import { type ColumnHint, debeziumSpelling } from "./debezium_encodings.ts";
import type { TimeUnit } from "./debezium_times.ts";
import { NEEDS_FULL_IDENTITY, Placeholders } from "./placeholders.ts";
import { rowReader } from "./rows.ts";

/** Options for {@link DebeziumJsonDeserializationSchema}. A message's own schema overrules those below. */
export interface DebeziumOptions<T, Truncates extends boolean = false> extends ChangeOptions<T, Truncates> {
  /** The unit of times and timestamps that come as numbers: for all columns, or by column. */
  readonly timeUnit?: TimeUnit | Readonly<Record<string, TimeUnit>>;
  /** The connector's `decimal.handling.mode`. It settles text such as `"1234"`, which is also base64. */
  readonly decimals?: "precise" | "string";
  /** Says that this is the connector's `time.precision.mode`, in which a local time ends in a Z too. */
  readonly times?: "isostring";
  /** The connector's `binary.handling.mode`. It settles text such as `"cafe"`, which is both base64 and hex. */
  readonly binary?: "base64" | "hex";
  /** The connector's `unavailable.value.placeholder`, if it has one of its own. */
  readonly unavailableValue?: string;
}

/** Reads Debezium's JSON change events, with or without the schema wrapper. */
export class DebeziumJsonDeserializationSchema<T, Truncates extends boolean = false>
  extends JsonChangeSchema<T, Truncates> {
  /** Takes the type of the table's rows. */
  constructor(type: TypeLike<T>, options: DebeziumOptions<NoInfer<T>, Truncates> = {}) {
    super(debezium(options), type, options);
  }
}

type Encodings = Omit<DebeziumOptions<unknown>, keyof ChangeOptions<unknown>>;

export function debezium({ timeUnit, decimals, times, binary, unavailableValue }: Encodings): Dialect {
  const units = new Map(typeof timeUnit === "object" ? Object.entries(timeUnit) : []);
  const usualUnit = typeof timeUnit === "object" ? undefined : timeUnit;
  for (const unit of [usualUnit, ...units.values()]) checkChoice("timeUnit", unit, ["ms", "us", "ns"]);
  checkChoice("decimals", decimals, ["precise", "string"]);
  checkChoice("times", times, ["isostring"]);
  checkChoice("binary", binary, ["base64", "hex"]);
  if (unavailableValue === "") throw new TypeError("unavailableValue must not be empty");
  const placeholders = new Placeholders(unavailableValue);

  return (type, { upsert, wants }) => {
    const readRow = rowReader<ColumnHint>(type, debeziumSpelling);
    return (message, described): Changes => {
      const isWrapped = message.members.has("payload") && !message.members.has("op");
      const event = isWrapped ? message.object("payload") : message;
      if (!event) return [];
      if (event.members.has("specversion")) throw notRead("CloudEvents");
      const source = objectIn(event, "source") ?? {};
      const op = event.value("op");
      if (op === undefined && !isNotice(event)) {
        event.lacks("op", "Debezium's operation", "a flattened row is for JsonDeserializationSchema");
      }
      if (!wants(source.db, source.table) || op === "m") return [];
      if (source.connector === "mongodb") throw notRead("MongoDB's events");
      const envelope = envelopeOf(event);
      if (op === undefined || op === "t") {
        const changes = op ? truncation(source) : changesOfStatement(event.value("ddl"), source);
        return changes.map((change) => ({ ...change, ...envelope }));
      }

      const columns = isWrapped ? columnsOf(message) : described;
      const hintFor = (name: string): ColumnHint => ({
        schema: columns?.get(name),
        timeUnit: units.get(name) ?? usualUnit,
        decimals,
        times,
        binary,
      });
      const change = (kind: RowKind, image: "before" | "after", advice?: string) => {
        const row = event.object(image) ?? event.lacks(image, "a row", advice);
        const value = readRow(row, { hintFor, advice, refuseAbsent: placeholders.dropFrom(row) });
        return { kind, value, source, ...envelope };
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

function notRead(what: string): DeserializationError {
  return new DeserializationError(
    "unsupported",
    `${what} are not read as changes: use JsonDeserializationSchema`,
  );
}

function objectIn(event: Envelope, name: string): Record<string, unknown> | undefined {
  const value = event.value(name);
  if (value === undefined || (typeof value === "object" && !Array.isArray(value))) {
    return value as Record<string, unknown>;
  }
  throw event.error(new Mismatch("an object", show(value)).under(name));
}

function envelopeOf(event: Envelope): ChangeEnvelope {
  const timestamp = event.value("ts_ms");
  const transaction = objectIn(event, "transaction");
  return {
    ...Number.isSafeInteger(timestamp) && { timestamp: timestamp as number },
    ...transaction && { transaction },
  };
}

/** Whether it is a schema change, the mark of a transaction's start or end, or a heartbeat. */
function isNotice(event: Envelope): boolean {
  const { members } = event;
  if (members.has("source")) return members.has("ddl") || members.has("tableChanges");
  if (members.has("event_count")) return /^(BEGIN|END)$/.test(event.text("status") ?? "");
  return members.size > 0 && [...members.keys()].every((name) => /^ts_[mun]s$/.test(name));
}
