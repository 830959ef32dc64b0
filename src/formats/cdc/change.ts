import type { SchemaOptions } from "../../schema/format_schema.ts";
import type { RowKind } from "../../types/row.ts";

/** Where a change comes from, as its sender wrote it: Debezium's `source`, or the rest of the message. */
export interface ChangeSource {
  /** The table's name. */
  readonly table?: string;
  /** Whatever else the sender wrote, such as `db`, `database` or `ts_ms`. */
  readonly [detail: string]: unknown;
}

/** Where a change stands in its transaction, as Debezium writes it with `provide.transaction.metadata`. */
export interface ChangeTransaction {
  /** The transaction's id. */
  readonly id?: string;
  /** Whatever else the connector wrote, such as `total_order` and `data_collection_order`. */
  readonly [detail: string]: unknown;
}

/** What Debezium's envelope says about its event. Canal and Maxwell have all that they say in `source`. */
export interface ChangeEnvelope {
  /** When the connector handled the event, in milliseconds since 1970. The database's time is in `source`. */
  readonly timestamp?: number;
  /** The transaction that it is part of. */
  readonly transaction?: ChangeTransaction;
}

/** One row of a changelog. An update is two: the row before it, and then the row after it. */
export interface Change<T> extends ChangeEnvelope {
  /** What happened to the row. */
  readonly kind: RowKind;
  /** The row. */
  readonly value: T;
  /** Where it comes from. */
  readonly source: ChangeSource;
}

/** Every row of a table was removed. */
export interface Truncation extends ChangeEnvelope {
  /** Tells it from a {@link Change}. */
  readonly kind: "TRUNCATE";
  /** There is no row. */
  readonly value: null;
  /** Names the table. */
  readonly source: ChangeSource;
}

/** What a schema emits, going by its `emitTruncates` option. */
export type ChangeOf<T, Truncates extends boolean> =
  | Change<T>
  | (Truncates extends true ? Truncation : never);

/** The options of every change-data schema. */
export interface ChangeOptions<T, Truncates extends boolean = false>
  extends SchemaOptions<ChangeOf<T, NoInfer<Truncates>>> {
  /** Keeps only the changes in this database. A pattern must match the whole name. */
  readonly database?: string | RegExp;
  /** Keeps only the changes to this table. A pattern must match the whole name. */
  readonly table?: string | RegExp;
  /** Whether an update gives its `UPDATE_AFTER` alone, so that the old row is not needed. */
  readonly upsert?: boolean;
  /** Whether a truncate is a {@link Truncation} among the changes. Otherwise it is an `unsupported` error. */
  readonly emitTruncates?: Truncates;
}
