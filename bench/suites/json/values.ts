// Small records that each hold one kind of value with a reader of its own, and seeded input for them.
import Type from "typebox";
import { Compile } from "typebox/compile";
import { JsonDeserializationSchema, type TypeInformation, Types } from "../../../mod.ts";
import { floorOn } from "../../workload.ts";
import { userId } from "./orders.ts";
import { checkedBy } from "./peers.ts";

const { DATE, DOUBLE, INSTANT, INT, LIST, POJO, STRING, UNION } = Types;
const INPUT_BYTES = 8e6;

interface Kind {
  readonly name: string;
  readonly ours: TypeInformation;
  readonly theirs: Type.TSchema;
  readonly floor?: number;
  /** The value in the JSON, from numbers between 0 and 1. */
  sample(random: () => number): unknown;
  /** What the hand-written loop does to get the same value. */
  convert?(text: string): unknown;
}

const isoTime = (random: () => number) => new Date(1.8e12 + Math.floor(random() * 1e10)).toISOString();

const KINDS: Kind[] = [
  {
    name: "a time as a Date",
    ours: DATE,
    theirs: Type.String(),
    sample: isoTime,
    convert: (text) => new Date(text),
  },
  {
    name: "a time as an Instant",
    ours: INSTANT,
    theirs: Type.String(),
    sample: isoTime,
    convert: (text) => Temporal.Instant.from(text),
  },
  {
    name: "two floats of 17 digits",
    ours: POJO({ x: DOUBLE, y: DOUBLE }),
    theirs: Type.Object({ x: Type.Number(), y: Type.Number() }),
    sample: (random) => ({ x: random() * 180 - 90, y: random() * 360 - 180 }),
  },
  {
    name: "32 floats of 17 digits",
    floor: floorOn(2, 1.25),
    ours: LIST(DOUBLE),
    theirs: Type.Array(Type.Number()),
    sample: (random) => Array.from({ length: 32 }, () => random() - 0.5),
  },
  {
    name: "a union whose tag comes last",
    ours: UNION("is", { circle: POJO({ radius: INT }), square: POJO({ side: INT }) }),
    theirs: Type.Union([
      Type.Object({ is: Type.Literal("circle"), radius: Type.Integer() }),
      Type.Object({ is: Type.Literal("square"), side: Type.Integer() }),
    ]),
    sample: (random) => random() < 0.5 ? { radius: 12, is: "circle" } : { side: 7, is: "square" },
  },
  {
    name: "500 bytes of text with escapes",
    floor: floorOn(1.6, 1.3),
    ours: STRING,
    theirs: Type.String(),
    sample: (random) => `She said "${random().toFixed(3)}" and left it at that, for now.\n`.repeat(10),
  },
  {
    name: "250 bytes of Japanese",
    floor: floorOn(1.1, 2.8),
    ours: STRING,
    theirs: Type.String(),
    sample: (random) => `今日は天気がいいので、散歩に行きましょう${random().toFixed(1)}`.repeat(4),
  },
];

export const valueKinds = KINDS.map(({ name, ours, theirs, sample, convert, floor }) => {
  const check = checkedBy(Compile(Type.Object({ id: Type.Integer(), user: Type.String(), value: theirs })));
  return {
    name,
    floor,
    schema: new JsonDeserializationSchema(POJO({ id: INT, user: STRING, value: ours })),
    accept(parsed: unknown): unknown {
      const record = check(parsed) as { value: unknown };
      if (convert) record.value = convert(record.value as string);
      return record;
    },
    lines(): Uint8Array {
      let seed = 1;
      const random = () => (seed = seed * 48271 % 0x7fffffff) / 0x7fffffff;
      let text = "";
      for (let id = 0; text.length < INPUT_BYTES; id++) {
        text += `${JSON.stringify({ id, user: userId(id % 5000), value: sample(random) })}\n`;
      }
      return new TextEncoder().encode(text);
    },
  };
});
