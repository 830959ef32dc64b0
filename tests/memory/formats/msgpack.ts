import { decode, Framing, type TypeInformation, Types } from "../../../mod.ts";
import { MessagePackDeserializationSchema } from "../../../src/formats/msgpack/mod.ts";
import { hex } from "../../support/streams.ts";
import type { Cases } from "../format_limits.ts";
import { endless, joined, MIB, repeated } from "../inputs.ts";

function read(input: Iterable<Uint8Array>, type: TypeInformation = Types.GENERIC, framing?: Framing) {
  return decode(input, new MessagePackDeserializationSchema(type), { framing });
}
const deep = (opening = "") => joined(hex(opening), repeated(hex("91"), 8 * MIB), hex("c0"));
/** An array of eight million of one value. */
const many = (value: string) => joined(hex("dd 00800000"), repeated(hex(value), 8 * MIB * hex(value).length));

export default {
  "a claimed string": ["maxMessageBytes", () => read([hex("db ffffffff")])],
  "a claimed array": ["maxMessageBytes", () => read([hex("dd ffffffff")])],
  "a claimed map": ["maxMessageBytes", () => read([hex("df ffffffff")])],
  "a claimed array in a message": [
    "too soon",
    () => read([hex("dd ffffffff")], Types.GENERIC, Framing.whole()),
    "truncated",
  ],
  "endless nesting": ["maxMessageBytes", () => read(endless("", hex("91")))],
  "nesting": ["1000 levels", () => read(deep())],
  "nesting in a skipped field": ["1000 levels", () => read(deep("81 a161"), Types.POJO({}))],
  "eight million maps": ["maxDecodedBytes", () => read(many("80"))],
  "eight million strings": ["maxDecodedBytes", () => read(many("a0"))],
  "seven million bins": [
    "maxDecodedBytes",
    () => read(joined(hex("dd 00700000"), repeated(hex("c400"), 14 * MIB))),
  ],
  "a million digits": [
    "4096 digits",
    () => read(joined(hex("db 00100000"), repeated("7", MIB)), Types.BIG_INT),
  ],
  "a huge exponent": ["exponent", () => read(joined(hex("ab"), "1e999999999"), Types.BIG_DEC)],
} satisfies Cases;
