// Writes a source's records in the format that `--to` names.
import { Framing, JsonSerializationSchema } from "../../../mod.ts";
import { joinBytes } from "../../../src/bytes/join.ts";
import { messageOf } from "../../../src/errors.ts";
import { type Arguments, optionsOf, type TargetName, UsageError } from "../arguments.ts";
import type { Source } from "../source.ts";
import type { Terminal } from "../terminal.ts";
import { avro } from "./avro.ts";
import { csv } from "./csv.ts";
import { msgpack } from "./msgpack.ts";
import type { Target } from "./target.ts";

const json = (framing: Framing): Target => ({
  prepare: ({ recordType }) => ({ schema: new JsonSerializationSchema(recordType), framing }),
});

const TARGETS: Record<TargetName, Target> = {
  ndjson: json(Framing.lines()),
  json: json(Framing.json({ unwrap: true })),
  csv,
  avro,
  msgpack,
};

export async function convert(source: Source, args: Arguments, terminal: Terminal): Promise<void> {
  const target = TARGETS[args.to];
  const options = optionsOf(`--to ${args.to}`, target.options ?? [], args.toOptions);
  if (target.isBinary && terminal.printsToScreen) {
    throw new UsageError(`${args.to} is binary: send it to a file, as with > out.${args.to}`);
  }
  const { schema, framing = schema.framing!, adapt, notes } = await target.prepare(source, options);
  const writer = framing.createWriter!(schema);

  let written = 0;
  const pieces: Uint8Array[] = [];
  let failed = true;
  try {
    for await (const batch of source.batches("final")) {
      try {
        for (const record of batch) {
          pieces.push(...writer.write(schema.serialize(adapt ? adapt(record) : record)));
          written++;
        }
      } catch (cause) {
        const hint = target.hintFor?.(messageOf(cause)) ?? "";
        throw new Error(`record ${written}: ${messageOf(cause)}${hint}`, { cause });
      }
      await terminal.print(joinBytes(pieces.splice(0)));
    }
    failed = false;
  } finally {
    // The records before an error are written too, but JSON's bracket would make them look like all.
    if (!failed || (written > 0 && args.to !== "json")) pieces.push(...writer.end?.() ?? []);
    await terminal.print(joinBytes(pieces));
    for (const note of notes?.() ?? []) terminal.report(note);
  }
}
