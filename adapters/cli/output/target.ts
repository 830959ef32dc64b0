import {
  type Framing,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  type SerializationSchema,
  type TypeInformation,
} from "../../../mod.ts";
import { VERBATIM } from "../../../src/formats/json/verbatim.ts";
import type { Source } from "../source.ts";

export type Adapt = (record: unknown) => unknown;

/** How one source's records are written. */
export interface Writing {
  readonly schema: SerializationSchema<unknown>;
  readonly framing?: Framing;
  /** Makes what the schema takes of a record. */
  readonly adapt?: Adapt;
  /** What the user should know about the output, once it is written. */
  notes?(): string[];
}

/** A format that `--to` can name. */
export interface Target {
  /** The names of the options that it takes. */
  readonly options?: readonly string[];
  readonly isBinary?: boolean;
  /** It may survey the source, and may give it a type. */
  prepare(source: Source, options: Record<string, unknown>): Writing | Promise<Writing>;
  /** What to add, in the command's terms, to the error of a record that cannot be written. */
  hintFor?(message: string): string | undefined;
}

/** Returns what turns a record of one type into one of another, by way of its JSON. */
export function throughJson(from: TypeInformation, to: TypeInformation = VERBATIM): Adapt {
  const [writer, reader] = [new JsonSerializationSchema(from), new JsonDeserializationSchema(to)];
  return (record) => reader.deserialize(writer.serialize(record));
}
