import { CsvDeserializationSchema, decode, Framing, type TypeInformation, Types } from "../../../mod.ts";
import type { Cases } from "../format_limits.ts";
import { endless, joined, MIB, repeated } from "../inputs.ts";

const { BIG_DEC, BIG_INT, BYTES, DOUBLE, GENERIC, LIST, LONG, POJO, STRING, TUPLE } = Types;
const Pair = POJO({ a: STRING, b: STRING });

function read(input: Iterable<Uint8Array>, type: TypeInformation, framing?: Framing) {
  return decode(input, new CsvDeserializationSchema(type), { framing });
}
const cell = (type: TypeInformation, ...text: Parameters<typeof joined>) =>
  read(joined("a,b\n1,", ...text), POJO({ b: type }));
const wide = (opening: string) => joined(opening, repeated("x,", 4 * MIB), "\n");

export default {
  "an endless header": ["maxMessageBytes", () => read(endless(""), Pair)],
  "an endless cell": ["maxMessageBytes", () => read(endless("a,b\n1,"), Pair)],
  "a quote that is never closed": ["maxMessageBytes", () => read(endless('a,b\n1,"', "x,y\n"), Pair)],
  "endless doubled quotes": ["maxMessageBytes", () => read(endless('a,b\n1,"', '""'), Pair)],
  "endless cells": ["maxMessageBytes", () => read(endless("a,b\n", ","), Pair)],
  "two million cells in a row": ["100000 cells", () => read(wide("a,b\n"), Pair)],
  "the same in a header": ["100000 cells", () => read(wide("a,b,"), Pair)],
  "the same in an untyped header": ["100000 cells", () => read(wide(""), GENERIC)],
  "the same as a list": ["100000 cells", () => read(wide(""), LIST(STRING))],
  "the same in a message": ["100000 cells", () => read(wide(""), Pair, Framing.lines())],
  "a very long title": ["16000 characters", () => read(joined("a,", "x".repeat(16_388), "\n"), GENERIC)],
  "endless rows above the header": ["no header", () => read(endless("", "x,y\n"), Pair), "invalid"],
  "seven million numbers in a cell": [
    "maxDecodedBytes",
    () => cell(LIST(LONG), repeated("1;", 14 * MIB), "1"),
  ],
  "the same as empty texts": ["maxDecodedBytes", () => cell(LIST(STRING), repeated(";", 14 * MIB))],
  "the same as bytes": ["maxDecodedBytes", () => cell(LIST(BYTES), repeated(";", 14 * MIB))],
  "the same as parts of a tuple": [
    "2 parts",
    () => cell(TUPLE(STRING, STRING), repeated(";", 14 * MIB)),
    "invalid",
  ],
  "the same with large exponents": [
    "maxDecodedBytes",
    () => cell(LIST(Types.DECIMAL(401, 0)), repeated("1e400;", 14 * MIB), "1"),
  ],
  "endless rows that wait for proof": [
    "decimalMark",
    () => read(endless("a;b\n", "1.234;\n"), POJO({ a: DOUBLE })),
    "invalid",
  ],
  "endless blank rows below one that waits": [
    "decimalMark",
    () => read(endless("a;b\n1.234;\n", "\n"), POJO({ a: DOUBLE })),
    "invalid",
  ],
  "an endless row below one that waits": [
    "decimalMark",
    () => read(endless("a;b\n1.234;\n"), POJO({ a: DOUBLE })),
    "invalid",
  ],
  "endless rows of two delimiters": [
    "set delimiter",
    () => read(endless("", "a;b,c\n"), GENERIC),
    "malformed",
  ],
  "a million digits as a BIG_INT": ["4096 digits", () => cell(BIG_INT, repeated("7", MIB))],
  "a million digits as a DOUBLE": ["4096 digits", () => cell(DOUBLE, repeated("7", MIB))],
  "a huge exponent": ["exponent", () => cell(BIG_DEC, "1e999999999")],
} satisfies Cases;
