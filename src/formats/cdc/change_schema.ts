import { clip, DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Framing } from "../../framing/framer.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema } from "../../schema/format_schema.ts";
import { Row, RowKind } from "../../types/row.ts";
import type { StandardResult } from "../../types/standard_schema.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { type TypeLike, typeOf } from "../../types/type_like.ts";
import { Types } from "../../types/types.ts";
import { validatorOf } from "../../types/wrappers.ts";
import { valueOf } from "../../validators/result.ts";
import { forDecoded, typeToDecode, type ValidateDecoded } from "../../validators/reading.ts";
import { Cursor } from "../json/cursor.ts";
import { Envelope } from "../json/envelope.ts";
import { JSON_LINES, jsonFramingFor } from "../json/framings.ts";
import type { ChangeEnvelope, ChangeOf, ChangeOptions, ChangeSource } from "./change.ts";
import type { ConnectColumns } from "./connect_schema.ts";

/** The changes in one message, before they are validated. */
export type Changes =
  (ChangeEnvelope & { kind: RowKind | "TRUNCATE"; value: unknown; source: ChangeSource })[];

/** Reads one message. `columns` describes them, if a schema outside the message does. */
type ReadChanges = (message: Envelope, columns?: ConnectColumns) => Changes;

/** What is particular to one sender. It is given the row's type. */
export type Dialect = (type: TypeInformation, rules: Rules) => ReadChanges;

/** What the options ask of every sender. */
export interface Rules {
  readonly upsert: boolean;
  /** Whether the changes to this table are wanted. */
  wants(database: unknown, table: unknown): boolean;
}

/** The base of the change-data schemas. A message gives all of its changes or, if one is bad, none. */
export abstract class ChangeSchema<T, Truncates extends boolean>
  extends FormatSchema<ChangeOf<T, Truncates>> {
  readonly #read: ReadChanges;
  readonly #validate?: ValidateDecoded<unknown>;
  readonly #emitTruncates: boolean;

  /** @internal */
  constructor(dialect: Dialect, type: TypeLike<T>, options: ChangeOptions<T, Truncates>) {
    const row = typeOf(type);
    const emitTruncates = options.emitTruncates ?? false;
    const validator = validatorOf(row);
    // A validator says what a column must become, and not how it is sent.
    const sent = validator ? Types.GENERIC : typeToDecode(row);
    super(changeType(sent, emitTruncates) as TypeInformation<ChangeOf<T, Truncates>>, options);
    const isDatabase = nameTest(options.database);
    const isTable = nameTest(options.table);
    this.#read = dialect(sent, {
      upsert: options.upsert ?? false,
      wants: (database, table) => isDatabase(database) && isTable(table),
    });
    this.#validate = validator && forDecoded(validator);
    this.#emitTruncates = emitTruncates;
  }

  /** @internal Emits the changes in a message of JSON. */
  protected emitChanges(
    frame: Frame,
    out: Collector<ChangeOf<T, Truncates>>,
    columns?: ConnectColumns,
  ): void | Promise<void> {
    const changes = this.#changesIn(frame, columns);
    const emitAll = () => {
      for (const change of changes) {
        if (change.value instanceof Row) change.value.kind = change.kind as RowKind;
        out.collect(change as ChangeOf<T, Truncates>);
      }
    };
    const validate = this.#validate;
    if (!validate) return emitAll();
    const results = changes.map(({ value }) => {
      const result = value === null ? { value } : validate(value);
      // Stopping at the first bad row spares the memory of all the others' issues.
      return "then" in result ? result : { value: valueOf(result) };
    });
    const emitValid = (settled: StandardResult<unknown>[]) => {
      settled.forEach((result, i) => changes[i].value = valueOf(result));
      emitAll();
    };
    if (results.some((result) => "then" in result)) return Promise.all(results).then(emitValid);
    emitValid(results as StandardResult<unknown>[]);
  }

  #changesIn(frame: Frame, columns?: ConnectColumns): Changes {
    const cursor = new Cursor(frame);
    let changes;
    try {
      const message = Envelope.of(cursor);
      changes = message ? this.#read(message, columns) : [];
    } finally {
      cursor.close();
    }
    if (changes[0]?.kind !== "TRUNCATE" || this.#emitTruncates) return changes;
    const { table } = changes[0].source;
    const subject = typeof table === "string" && table ? `the table ${clip(table)}` : "the table";
    throw new DeserializationError(
      "unsupported",
      `${subject} was truncated, which no row kind can say: set emitTruncates and handle it`,
    );
  }
}

/** The base of the schemas whose messages are JSON. */
export abstract class JsonChangeSchema<T, Truncates extends boolean> extends ChangeSchema<T, Truncates> {
  /** A message a line. */
  readonly framing: Framing = JSON_LINES;
  /** A source's declared charset is honoured. */
  readonly readsUtf8 = true;

  /** As for any JSON. */
  framingFor(mediaType: string): Framing | undefined {
    return jsonFramingFor(this, mediaType);
  }

  /** Emits the message's changes. */
  protected decodeFrame(frame: Frame, out: Collector<ChangeOf<T, Truncates>>): void | Promise<void> {
    return this.emitChanges(frame, out);
  }
}

/** Throws a TypeError for an option that is given, and is none of `choices`. */
export function checkChoice(option: string, value: unknown, choices: readonly string[]): void {
  if (value === undefined || choices.includes(value as string)) return;
  throw new TypeError(`${option} must be ${choices.map((choice) => `"${choice}"`).join(" or ")}`);
}

export function truncation(source: ChangeSource): Changes {
  return [{ kind: "TRUNCATE", value: null, source }];
}

const TRUNCATE_TABLE = /^truncate\b/i;
const TRUNCATE_PARTITION = /^alter\s+table\s.*\struncate\s+(sub)?partition\s/is;
const LEADING_COMMENTS = /^\s*(?:(?:\/\*.*?\*\/|(?:--|#)[^\n]*)\s*)*/s;

/** What a DDL statement does to rows: nothing, unless it truncates. */
export function changesOfStatement(sql: unknown, source: ChangeSource): Changes {
  const statement = typeof sql === "string" ? sql.replace(LEADING_COMMENTS, "").replace(/\s+/g, " ") : "";
  if (TRUNCATE_TABLE.test(statement)) return truncation(source);
  if (!TRUNCATE_PARTITION.test(statement)) return [];
  throw new DeserializationError(
    "invalid",
    `a partition was truncated, and the message does not say which rows it held: ${clip(statement, 200)}`,
  );
}

function changeType(value: TypeInformation, emitTruncates: boolean): TypeInformation {
  return Types.POJO({
    kind: Types.ENUM([...Object.values(RowKind), ...emitTruncates ? ["TRUNCATE"] : []]),
    value: emitTruncates ? Types.NULLABLE(value) : value,
    source: Types.GENERIC,
    timestamp: Types.OPTIONAL(Types.SAFE_LONG),
    transaction: Types.OPTIONAL(Types.GENERIC),
  });
}

function nameTest(wanted?: string | RegExp): (name: unknown) => boolean {
  if (wanted === undefined) return () => true;
  if (typeof wanted === "string") return (name) => name === wanted;
  const whole = new RegExp(`^(?:${wanted.source})$`, wanted.flags.replace(/[gmy]/g, ""));
  return (name) => typeof name === "string" && whole.test(name);
}
