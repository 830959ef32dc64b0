import { decode, Framing, type TypeInformation, Types } from "../../../mod.ts";
import { TypeInformationSerializationSchema } from "../../../src/formats/flink/mod.ts";
import { type Chunk, concat, hex } from "../../support/streams.ts";
import type { Cases } from "../format_limits.ts";
import { copies, MIB } from "../inputs.ts";

const Nested: TypeInformation = Types.LIST(Types.LAZY(() => Nested));

function read(type: TypeInformation, ...parts: Chunk[]) {
  return decode(concat(...parts), new TypeInformationSerializationSchema(type), { framing: Framing.whole() });
}

/** A GENERIC value is a mark, and then its text as a STRING. */
function generic(json: string) {
  const text = new TypeInformationSerializationSchema(Types.STRING).serialize(`v1:${json}`);
  return read(Types.GENERIC, hex("ffff7f"), text);
}

export default {
  "a message of 17 MiB": ["maxMessageBytes", () => read(Types.BYTES, hex("01100000"), copies("x", 17 * MIB))],
  "nesting": ["1000 levels", () => read(Nested, copies(hex("00000001"), 2 * MIB))],
  "nesting whose every level claims the rest": [
    "1000 levels",
    () => read(Nested, copies(hex("00700000"), 2 * MIB)),
  ],
  "a claimed array": [
    "more bytes",
    () => read(Types.PRIMITIVE_ARRAY(Types.LONG), hex("7fffffff")),
    "truncated",
  ],
  "a claimed string": ["more bytes", () => read(Types.STRING, hex("ffffffff07")), "truncated"],
  "a million digits": ["4096 digits", () => read(Types.BIG_INT, hex("00100004"), copies("7", MIB))],
  "a huge scale": ["4096 digits", () => read(Types.BIG_DEC, hex("00000002 7fffffff"))],
  "nesting in GENERIC": [
    "1000 levels",
    () => generic(JSON.stringify(Array.from({ length: 100_000 }, (_, i) => [i + 1]))),
  ],
  "nesting in GENERIC's own JSON": ["not flat", () => generic("[".repeat(4 * MIB)), "malformed"],
  "a million digits in GENERIC": ["4096 digits", () => generic(`[["BigInt","${"7".repeat(MIB)}"]]`)],
  "a sparse array": ["maxDecodedBytes", () => generic("[[-7,4000000000]]")],
} satisfies Cases;
