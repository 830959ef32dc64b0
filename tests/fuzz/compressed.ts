import { decompress } from "../../adapters/compression/mod.ts";
import { joinBytes } from "../../src/bytes/join.ts";
import { bytes, cut, drain } from "../support/streams.ts";
import { assertSame, refusal } from "./oracles.ts";
import type { Outcome, Subject } from "./subject.ts";
import { BINARY } from "./words.ts";

/** One that compresses, one that does not, and nothing. */
export const CONTENTS = ["abc abc abc abc abc abc\n".repeat(4), "xyz", ""].map(bytes);

/**
 * The input is compressed. How much comes out ahead of an error is up to the engine, so only the verdict must
 * be the same for every chunking. What is accepted must be what `reference` makes of it, where that takes it.
 */
export function compressed(
  encoding: string | undefined,
  seeds: Uint8Array[],
  reference?: (input: Uint8Array) => Uint8Array,
): Subject {
  async function read(chunks: Uint8Array[]): Promise<Outcome> {
    const { records, error } = await drain(decompress(chunks, encoding));
    return error ? { records: [], errors: [refusal(error)] } : { records: [joinBytes(records)], errors: [] };
  }
  const verdict = ({ records, errors }: Outcome) => errors[0]?.code ?? records[0];
  return {
    name: encoding ?? "known by its first bytes",
    seeds,
    words: BINARY,
    async check(input, random) {
      const outcome = await read([input]);
      // Each chunk is a trip to the engine's thread, so there are only a few.
      const chunks = cut(input, random.size(input.length), 1, random.size(input.length), input.length);
      assertSame("another chunking changes the outcome", verdict(outcome), verdict(await read(chunks)));
      for (const output of reference ? outcome.records : []) {
        assertSame("zlib gives other bytes", output, new Uint8Array(reference!(input)));
      }
      return outcome;
    },
  };
}
