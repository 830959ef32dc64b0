// A stream that is read by a fast path and without it.
import { decode, type DeserializationSchema, type Framing } from "../../mod.ts";
import { watchKernel, withoutKernel } from "../support/kernel.ts";
import { cut, drain } from "../support/streams.ts";
import { assertSame, refusal } from "./oracles.ts";
import type { Subject } from "./subject.ts";

interface Plan extends Omit<Subject, "check"> {
  readonly schema: DeserializationSchema<unknown>;
  readonly framing?: Framing;
}

/** If the fast path reads nothing in this many inputs, the comparison shows nothing. */
const LONGEST_IDLE = 100;
const kernel = watchKernel();

interface FastPath {
  /** How many messages it has read so far. */
  count(): number;
  turnOff(): Disposable;
}

const KERNEL: FastPath = { count: () => kernel.decoded, turnOff: withoutKernel };

export function fastStream({ schema, framing, ...subject }: Plan, path = KERNEL): Subject {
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
      const before = path.count();
      const outcome = await read(chunks, limit);
      idle = path.count() > before ? 0 : idle + 1;
      if (idle > LONGEST_IDLE) throw new Error("the fast path did not run");
      using _ = path.turnOff();
      assertSame("the fast and plain decoders disagree", outcome, await read(chunks, limit));
      return outcome;
    },
  };
}
