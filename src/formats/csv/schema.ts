import { DeserializationError, type MessageContext } from "../../errors.ts";
import { LF } from "../../bytes/ascii.ts";
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { Finder } from "../../framing/finder.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Framing } from "../../framing/framer.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema, type SchemaOptions } from "../../schema/format_schema.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { validatorOf } from "../../types/wrappers.ts";
import { rowFinder } from "./fast.ts";
import { CsvFormat } from "./format.ts";
import { CsvFramer } from "./framer.ts";
import type { CsvReadingOptions } from "./options.ts";
import { RowDetails, tableBehind, tableUnderHeader } from "./row_details.ts";
import { split } from "./scanner.ts";

/** A shorter message has too few rows to pay for a table of its columns. */
const MIN_KERNEL_BYTES = 1024;

/** Options for {@link CsvDeserializationSchema}. */
export interface CsvSchemaOptions<T> extends SchemaOptions<T>, CsvReadingOptions {}

/**
 * Reads CSV as people and programs save it. With its own framing it reads a file, whose header is matched to
 * the type's fields. With any other, and in `deserialize`, each message stands alone and is usually one row.
 * On Workers, it is fastest when constructed at module level.
 */
export class CsvDeserializationSchema<T> extends FormatSchema<T> {
  /** A row each, below any header. A row's context has the header's cells as `header`. */
  readonly framing: Framing = {
    createFramer: (options) => new CsvFramer(this.#format, options),
  };
  readonly #format: CsvFormat;

  /** Throws a TypeError for a type that CSV cannot hold, and for options that cannot work. */
  constructor(type: TypeLike<T>, options: CsvSchemaOptions<NoInfer<T>> = {}) {
    super(type, options);
    this.#format = new CsvFormat(super.getProducedType(), { ...options });
  }

  /** @internal The code of the delimiter that a row's stream was found to have. */
  static delimiterOf({ header }: MessageContext): number | undefined {
    return tableUnderHeader(header)?.dialect.delimiter;
  }

  /** @internal */
  protected override createFinder(maxMessageBytes: number): Finder | undefined {
    const { decodeFrame, emit } = CsvDeserializationSchema.prototype;
    // A subclass may keep or change its frame, and a finder has only one.
    if (this.decodeFrame !== decodeFrame) return;
    const onlyDecodes = this.emit === emit && !this.#format.refine &&
      !validatorOf(super.getProducedType());
    return rowFinder(this.#format, maxMessageBytes, onlyDecodes);
  }

  /** Emits the record of each row in the frame. */
  protected decodeFrame(frame: Frame, out: Collector<T>): void | Promise<void> {
    const details = frame.details as Partial<RowDetails> | undefined;
    if (!details?.isFrom?.(this.#format)) return this.#emitAll(this.#readCopy(frame), 0, out);
    const record = details.decode!(frame);
    if (record !== undefined) return this.emit(record, out);
  }

  #readCopy(frame: Frame): unknown[] {
    const table = tableBehind(frame, this.#format);
    const records = table
      ? [new RowDetails(this.#format, table, split(frame, table.dialect)).decode(frame)]
      : this.#readMessage(frame);
    return records.filter((record) => record !== undefined);
  }

  /** A message is a small file. It gives all of its records or none, since it is set aside whole. */
  #readMessage({ buffer, start, end }: Frame): unknown[] {
    const input = new ByteBuffer();
    // An empty message is a blank line, which is the null of a single column.
    const isBlank = start === end && this.#format.encoding.step === 1;
    input.append(isBlank ? Uint8Array.of(LF) : buffer.bytes.subarray(start, end));
    const framer = new CsvFramer(this.#format, { maxMessageBytes: Infinity, isMessage: true });
    const finder = input.length >= MIN_KERNEL_BYTES ? rowFinder(this.#format, Infinity, false) : undefined;
    if (finder) framer.useFinder(finder);
    try {
      return this.#readRows(framer, input);
    } finally {
      finder?.close();
    }
  }

  #readRows(framer: CsvFramer, input: ByteBuffer): unknown[] {
    const records = [];
    for (let row; (row = framer.next(input, "end"));) {
      try {
        if (row.error) throw row.error;
        records.push((row.details as RowDetails).decode(row));
      } catch (error) {
        throw error instanceof DeserializationError ? inMessage(error, row) : error;
      }
    }
    if (input.length === 0) return records;
    throw new DeserializationError("malformed", "the text stops inside a character", { incomplete: true });
  }

  #emitAll(records: unknown[], from: number, out: Collector<T>): void | Promise<void> {
    for (let i = from; i < records.length; i++) {
      const pending = this.emit(records[i], out);
      if (pending instanceof Promise) return pending.then(() => this.#emitAll(records, i + 1, out));
    }
  }
}

/** The stream knows only where the message is, so the reason says where the row is within it. */
function inMessage({ code, reason, path, cause, incomplete }: DeserializationError, row: Frame): Error {
  const where = row.line > 1 ? ` (line ${row.line} of the message)` : "";
  return new DeserializationError(code, reason + where, {
    path,
    cause,
    incomplete: incomplete && row.unterminated,
  });
}
