// Random types, each with long and untidy streams of it, for comparing the kernels with the plain decoders.
import { assertEquals } from "@std/assert";
import {
  CsvDeserializationSchema,
  type DeserializationSchema,
  Framing,
  JsonDeserializationSchema,
  type TypeInformation,
  Types,
} from "../../../mod.ts";
import { withoutGeneration } from "../../fuzz/generation.ts";
import type { Random } from "../../fuzz/random.ts";
import { watchKernel, withoutKernel } from "../../support/kernel.ts";
import { cut, read, summary } from "../../support/streams.ts";

/** A type, and what spells one of its values in JSON. */
type Plan = readonly [type: TypeInformation, spell: () => string];

const ALPHABETS = ["abc xyz019", 'ab"\\/\n\t,;', "aé日本🍷 \ufeff"].map((letters) => [...letters]);
const KEYS = ["a", "id", "ab", "é", "name", "__proto__", "0", "a key that is longer than one step", 'q"q'];

function times<T>(count: number, each: (n: number) => T): T[] {
  return Array.from({ length: count }, (_, n) => each(n));
}

function shuffled<T>(random: Random, items: readonly T[]): T[] {
  return items.map((item) => [random.below(1000), item] as const).sort(([a], [b]) => a - b).map(([, item]) =>
    item
  );
}

function scalars(random: Random): Plan[] {
  const digits = (most: number) =>
    `${1 + random.below(9)}${times(random.below(most), () => random.below(10)).join("")}`;
  const integer = (most: number) => () => random.pick(["", "", "-"]) + (random.oneIn(9) ? "0" : digits(most));
  const decimal = () => `${integer(8)()}.${"0".repeat(random.size(4) - 1)}${digits(18)}`;
  const float = () =>
    random.pick([integer(18), decimal, decimal, () => `${decimal()}e${random.below(80) - 40}`])();
  // Strings are cut from copies of 1 KiB, so some records must span several of those.
  const usual = random.pick([20, 60, 900]);
  const text = () => {
    const letters = random.pick(ALPHABETS);
    const json = JSON.stringify(
      times(random.size(random.oneIn(40) ? 3000 : usual) - 1, () => random.pick(letters)).join(""),
    );
    return random.oneIn(5)
      ? json.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      : json;
  };
  const names = ["a", "ab", "é", "longer than sixteen bytes"];
  const name = () => JSON.stringify(random.pick(names));
  const time = () => JSON.stringify(new Date(random.below(2 ** 31) * 1000 + random.below(2) * 123));
  return [
    ...times(4, (): Plan => [Types.STRING, text]),
    [Types.INT, integer(9)],
    [Types.SHORT, integer(4)],
    [Types.LONG, integer(18)],
    [Types.SAFE_LONG, integer(15)],
    [Types.DOUBLE, float],
    [Types.FLOAT, decimal],
    [Types.BIG_DEC, decimal],
    [Types.BOOLEAN, () => `${random.oneIn(2)}`],
    [Types.ENUM(names), name],
    [Types.ENUM(["a", "é"], { other: "a" }), name],
    [Types.DATE, time],
    [Types.GENERIC, () => random.pick([text, float, integer(22)])()],
  ];
}

function planOf(random: Random, depth: number, isRecord = false): Plan {
  const space = () => random.oneIn(8) ? random.pick([" ", "  ", "\t"]) : "";
  const join = (parts: string[]) => parts.map((part) => space() + part + space()).join(",");
  const member = (key: string, value: string) => `${JSON.stringify(key)}${space()}:${space()}${value}`;
  const inner = (): Plan => {
    const [type, spell] = planOf(random, depth - 1);
    const wrong = random.pick(scalars(random))[1];
    return [type, () => random.oneIn(600) ? wrong() : spell()];
  };
  function record(tag?: string): Plan {
    const fields = shuffled(random, KEYS).slice(0, random.size(KEYS.length)).map((key) => {
      const [[type, spell], optional] = [inner(), random.oneIn(3)];
      return { key, spell, optional, type: optional ? Types.OPTIONAL(type) : type };
    });
    const [, unknown] = planOf(random, depth - 1);
    const declared = fields.map(({ key, type }) =>
      random.oneIn(6) ? [`_${key}`, Types.NAMED(key, type)] : [key, type]
    );
    const type = Types.POJO(Object.fromEntries(declared), { rest: random.oneIn(8) ? "keep" : "ignore" });
    return [type, () => {
      const present = fields.filter(({ optional }) => !optional || random.oneIn(2));
      const members = [...present, ...random.oneIn(30) ? present.slice(-1) : []].map(({ key, spell }) =>
        member(key, spell())
      );
      if (tag) members.unshift(member("type", `"${tag}"`));
      if (random.oneIn(3)) members.push(member("other", unknown()));
      return `{${join(random.oneIn(2) ? members : shuffled(random, members))}}`;
    }];
  }
  if (isRecord) return record();
  if (depth <= 0 || random.oneIn(2)) return random.pick(scalars(random));
  const [type, spell] = inner();
  const some = () => random.size(6) - 1;
  return random.pick<() => Plan>([
    record,
    () => [Types.NULLABLE(type), () => random.oneIn(3) ? "null" : spell()],
    () => [random.pick([Types.LIST, Types.SET])(type), () => `[${join(times(some(), spell))}]`],
    () => [Types.TUPLE(type, Types.STRING), () => `[${join([spell(), scalars(random)[0][1]()])}]`],
    () => [
      random.oneIn(2) ? Types.RECORD(type) : Types.MAP(Types.STRING, type),
      () => `{${join(times(some(), () => member(random.pick(KEYS), spell())))}}`,
    ],
    () => [Types.ANY_OF(Types.BOOLEAN, type), spell],
    () => [Types.CHECKED(type, (value) => value !== 0, "no zero"), spell],
    () => {
      const [a, b, c] = ["a", "b", "new"].map((tag) => record(tag));
      const union = Types.UNION("type", { a: a[0], b: b[0], unknown: Types.POJO({}) } as never, {
        other: "unknown" as never,
      });
      return [union, () => random.pick([a, b, c])[1]()];
    },
  ])();
}

/** Returns how many records were read. */
async function compare(
  random: Random,
  make: () => DeserializationSchema<unknown>,
  input: string,
  framing?: Framing,
) {
  using _ = random.oneIn(3) ? withoutGeneration() : undefined;
  const schema = make();
  const chunks = cut(input, random.pick([997, 4096, 65_536, 1 << 24]));
  const outcome = async () => summary(await read(chunks, schema, { framing, setAside: true }));
  using kernel = watchKernel();
  const fast = await outcome();
  using __ = withoutKernel();
  const plain = await outcome();
  fast.records.forEach((record, i) => {
    assertEquals(record, plain.records[i], `record ${i} of ${schema.getProducedType()}`);
    assertEquals(Object.keys(Object(record)), Object.keys(Object(plain.records[i])));
  });
  assertEquals(fast, plain);
  return { records: fast.records.length, byKernel: kernel.decoded };
}

export function compareJson(random: Random) {
  const [type, spell] = planOf(random, 3, true);
  const texts = times(random.size(700), spell);
  const [framing, input] = random.pick(
    [
      [Framing.lines(), texts.join("\n")],
      [Framing.json(), `[${texts.join(",\n")}]`],
      [Framing.sse(), texts.map((text) => `${random.oneIn(9) ? "id: 1\n" : ""}data: ${text}\n\n`).join("")],
    ] as const,
  );
  return compare(random, () => new JsonDeserializationSchema(type), input, framing);
}

export function compareCsv(random: Random) {
  const columns = times(1 + random.size(9), (n) => {
    const [[type, spell], nullable] = [random.pick(scalars(random)), random.oneIn(3)];
    const cell = () => {
      const json = spell();
      const text = json.startsWith('"') ? JSON.parse(json) as string : json;
      return /[",\n\ufeff]/.test(text) || random.oneIn(9) ? `"${text.replaceAll('"', '""')}"` : text;
    };
    return {
      name: `c${n}`,
      type: nullable ? Types.NULLABLE(type) : type,
      cell: () => nullable && random.oneIn(4) ? "" : cell(),
    };
  });
  const fields = shuffled(random, columns).slice(random.below(2)).map(({ name, type }) => [name, type]);
  const rows = [
    columns.map(({ name }) => name),
    ...times(random.size(700), () => columns.map(({ cell }) => cell())),
  ];
  const input = rows.map((row) => row.join(",")).join(random.pick(["\n", "\r\n"]));
  return compare(random, () => new CsvDeserializationSchema(Types.POJO(Object.fromEntries(fields))), input);
}
