// kawanet/msgpack-test-suite: every encoding of each value, whole and a byte at a time.
import { assert, assertEquals } from "@std/assert";
import { Types } from "@decant/streams";
import { MessagePackDeserializationSchema, MessagePackSerializationSchema } from "@decant/streams/msgpack";
import { narrowInteger } from "../../../src/text/numbers.ts";
import { concat, hex, readAnyCut } from "../../support/streams.ts";
import type { Check } from "../main.ts";

interface Case {
  msgpack: string[];
  bignum?: string;
  binary?: string;
  timestamp?: [number, number];
  ext?: [number, string];
}

const bytesOf = (digits: string) => hex(digits.replaceAll("-", ""));

function valueOf({ msgpack: _, bignum, binary, timestamp, ext, ...plain }: Case): unknown {
  if (bignum) return narrowInteger(BigInt(bignum));
  if (binary !== undefined) return bytesOf(binary);
  if (timestamp) return new Temporal.Instant(BigInt(timestamp[0]) * 1_000_000_000n + BigInt(timestamp[1]));
  return ext ? { type: ext[0], data: bytesOf(ext[1]) } : Object.values(plain)[0];
}

export default function* (corpus: string): Iterable<Check> {
  const suite: Record<string, Case[]> = JSON.parse(
    Deno.readTextFileSync(`${corpus}/msgpack/msgpack-test-suite.json`),
  );
  const reader = new MessagePackDeserializationSchema(Types.GENERIC);
  const writer = new MessagePackSerializationSchema(Types.GENERIC);
  for (const [group, cases] of Object.entries(suite)) {
    for (const each of cases) {
      const value = valueOf(each);
      for (const digits of each.msgpack) {
        yield [`${group}: reads ${digits}`, async () => {
          const { records, error } = await readAnyCut(concat(bytesOf(digits), bytesOf(digits)), reader);
          assertEquals([records, error], [[value, value], undefined]);
        }];
      }
      if (each.ext) continue;
      yield [`${group}: writes ${each.msgpack[0]}`, () => {
        const written = writer.serialize(value).toHex();
        assert(each.msgpack.some((digits) => bytesOf(digits).toHex() === written), `wrote ${written}`);
      }];
    }
  }
}
