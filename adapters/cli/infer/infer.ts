// Finds the type of a source's records, in one pass.
import { type TypeInformation, Types } from "../../../mod.ts";
import { type AvroHeader, typeFromAvroSchema } from "../../avro/mod.ts";
import { FORMATS } from "../formats.ts";
import type { Pass, Source } from "../source.ts";
import { noted } from "./notes.ts";
import { Survey } from "./survey.ts";
import { TableSurvey } from "./table.ts";

export interface Inference {
  readonly type: TypeInformation;
  /** How many records it rests on. */
  readonly records: number;
  /** Whether a time is finer than a microsecond. */
  readonly hasNanoseconds?: boolean;
}

/** The type to give the source's format, which reads the same records as it does with none. */
export async function infer(source: Source, pass: Pass): Promise<Inference> {
  const { format } = source;
  if (format === "avro") return await inferFromHeaders(source, pass);
  if (format === "csv" || format === "tsv") return await inferFromCells(source, pass);
  // A truncate has no row.
  const rowOf = (change: unknown) => (change as { value: unknown }).value ?? undefined;
  const found = await inferFromValues(source, pass, FORMATS[format].givesChanges ? rowOf : undefined);
  if (format === "text") return { ...found, type: Types.STRING };
  return found.records > 0 ? found : { ...found, type: noted(Types.GENERIC, "There is no record to go by.") };
}

/** The type of what `valueOf` makes of each record, unless that is `undefined`. */
export async function inferFromValues(
  source: Source,
  pass: Pass,
  valueOf?: (record: unknown) => unknown,
): Promise<Inference> {
  const survey = new Survey();
  let records = 0;
  for await (const batch of source.batches(pass)) {
    for (const value of valueOf ? batch.map(valueOf) : batch) {
      if (value === undefined) continue;
      survey.add(value);
      records++;
    }
  }
  return { ...survey.result(source.format !== "msgpack" || valueOf !== undefined), records };
}

async function inferFromCells(source: Source, pass: Pass): Promise<Inference> {
  const survey = new TableSurvey(source.options);
  let records = 0;
  for await (const [entry] of source.entries(pass)) {
    survey.add(entry);
    records++;
  }
  return { ...survey.result(), records };
}

/** A container says what it holds, but files joined end to end may each say something else. */
async function inferFromHeaders(source: Source, pass: Pass): Promise<Inference> {
  const { avroSchema } = source.input;
  let records = 0;
  let agree = true;
  for await (const [{ context }] of source.entries(pass)) {
    agree &&= (context.avroHeader as AvroHeader).schema === avroSchema;
    records++;
  }
  const type = agree
    ? typeFromAvroSchema(avroSchema!)
    : noted(Types.GENERIC, "The file has several schemas.");
  return { type, records };
}
