// A stream that is read with the kernel and without it.
import { decode, type DeserializationSchema, type Framing } from "../../mod.ts";
import { HAS_KERNEL, watchKernel, withoutKernel } from "../support/kernel.ts";
import { cut, drain } from "../support/streams.ts";
import { assertSame, refusal } from "./oracles.ts";
import type { Subject } from "./subject.ts";

interface Plan extends Omit<Subject, "check"> {
  readonly schema: DeserializationSchema<unknown>;
  readonly framing?: Framing;
}

/** If the kernel reads nothing in this many inputs, the comparison shows nothing. */
const LONGEST_IDLE = 100;
const kernel = watchKernel();

export function kernelStream({ schema, framing, ...subject }: Plan): Subject {
  async function read(chunks: Uint8Array[], maxMessageBytes?: number) {
    const errors: unknown[] = [];
    const stream = decode(chunks, schema, {
      framing,
      maxMessageBytes,
      onError: (error) => errors.push(error),
    });
    const { records: entries, error } = await drain(stream.entries());
    if (error) errors.push(error);
    const { messages, skipped } = stream.stats;
    return { records: entries, errors: errors.map(refusal), messages, skipped };
  }
  let idle = 0;
  return {
    ...subject,
    async check(input, random) {
      const chunks = random.oneIn(2) ? [input] : cut(input, random.size(input.length), 20 + random.size(99));
      const limit = random.oneIn(8) ? random.size(200) : undefined;
      const before = kernel.decoded;
      const outcome = await read(chunks, limit);
      idle = kernel.decoded > before ? 0 : idle + 1;
      if (!HAS_KERNEL || idle > LONGEST_IDLE) throw new Error("the kernel did not run");
      using _ = withoutKernel();
      assertSame("the kernel and the plain decoder disagree", outcome, await read(chunks, limit));
      return outcome;
    },
  };
}
