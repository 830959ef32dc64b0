// Hot code: what the assembler needs in order to make a row's record from the tape.
import { type Assemble, listAssembler, recordAssembler, scalarAssembler } from "../../kernel/assembler.ts";
import { FLAG_BITS, QUOTED } from "../../kernel/csv_layout.ts";
import { NULL, RAW } from "../../kernel/layout.ts";
import * as memory from "../../kernel/memory.ts";
import { frameOnTape, inBuffer } from "../../kernel/tape_reader.ts";
import { readIsoTime, type TimeForm } from "../../text/iso_times.ts";
import { Mismatch } from "../../types/mismatch.ts";
import type { CollectionShape, CompositeShape } from "../../types/shape.ts";
import { unwrap } from "../../types/wrappers.ts";
import { charge, TIME } from "../../weight.ts";
import { usualShape } from "./columns.ts";
import type { RowDetails } from "./row_details.ts";
import type { FieldReader } from "./row_reader.ts";

const ISO_FORMS = ["DATE", "INSTANT", "LOCAL_DATE", "LOCAL_DATE_TIME"];
/** A row is never RAW. */
const NO_ROW: Assemble = () => undefined;

// V8 treats a module's own constants as known, which it does not do for imports.
const MARKER = RAW;
const NULL_MARKER = NULL;

/** The same as `plainReader`. Without a shape, the record is the value of its one column. */
export function rowAssembler(
  shape: CompositeShape | undefined,
  readers: readonly FieldReader[],
): Assemble | undefined {
  if (readers.length === 0) return;
  const { words } = memory;
  if (!shape) {
    const cell = cellAssembler(readers[0]);
    // A test's answer of `undefined` would be taken for giving up, and it would be asked again.
    return readers[0].isRefined ? undefined : (at) => cell(words[at]);
  }
  const parts = shape.fields.map(({ wireName }, i) =>
    cellAssembler(readers[i], shape.positional ? i : wireName)
  );
  const usual = readers.map((reader) => reader.isRefined ? undefined : usualShape(reader));
  return recordAssembler(shape, parts, usual, NO_ROW);
}

/** The same as `listReader`. */
export function cellsAssembler(shape: CollectionShape, reader: FieldReader): Assemble {
  const usual = reader.isRefined ? undefined : usualShape(reader);
  const list = listAssembler(shape, cellReader(reader), usual, NO_ROW);
  return (at) => orRefuse(list(at));
}

/** It throws what is wrong, so that no later cell is read. */
function cellAssembler(reader: FieldReader, key?: string | number): Assemble {
  const read = cellReader(reader);
  const { words } = memory;
  const any: Assemble = (at) => orRefuse(read(at), key);
  if (reader.isRefined) return any;
  const nullable: Assemble = (at) => words[at + 1] === NULL_MARKER ? null : any(at);
  return usualShape(reader).kind === "DATE" ? dateAssembler(nullable) : nullable;
}

function orRefuse(value: unknown, key?: string | number): unknown {
  if (typeof value !== "object" || !(value instanceof Mismatch)) return value;
  (frameOnTape().details as RowDetails).refuse(key === undefined ? value : value.under(key));
}

function cellReader(reader: FieldReader): Assemble {
  const { words } = memory;
  const raw = rawReader(reader);
  const { finish, isRefined } = reader;
  const marked: Assemble = (at) =>
    words[at + 1] === NULL ? null : words[at + 1] === RAW ? raw(words[at]) : undefined;
  const usual = usualShape(reader);
  const read = usual.kind === "DATE" ? dateAssembler(marked) : scalarAssembler(usual, marked);
  return (at) => {
    const value = read(at);
    return value === undefined || isRefined ? finish(value) : value;
  };
}

function dateAssembler(marked: Assemble): Assemble {
  const { words, doubles } = memory;
  return (at) => words[at + 1] < MARKER ? (charge(TIME), new Date(doubles[at >> 1])) : marked(at);
}

/** Reads the cell whose place and flags are in the slot at `span`. */
function rawReader(reader: FieldReader): (span: number) => unknown {
  const { words } = memory;
  const { kind } = unwrap(reader.type).shape;
  const mayBeIso = ISO_FORMS.includes(kind) && !reader.nulls.some((text) => /^\d/.test(text));
  return (span) => {
    const { buffer, details } = frameOnTape();
    const start = inBuffer(words[span]);
    const end = inBuffer(words[span + 1] >> FLAG_BITS);
    const flags = words[span + 1] & (1 << FLAG_BITS) - 1;
    charge(reader.weight);
    return (mayBeIso && flags <= QUOTED && readIsoTime(kind as TimeForm, buffer.bytes, start, end)) ||
      (details as RowDetails).readCell(reader, start, end, flags);
  };
}
