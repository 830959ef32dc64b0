// A model's tool call of 100 KB, arriving 20 bytes at a time. Each contestant makes a value at every step.
import { parsePartialJson } from "ai";
import { parse } from "jsonriver";
import { partials, type TypeLike, Types } from "@decant/streams";
import { suite, type Workload } from "../workload.ts";

const CALL_BYTES = 100_000;
const DELTA_BYTES = 20;

const lineOf = (n: number) => `  const total${n} = items.filter((item) => item.kind === "k${n % 7}").length;`;
const rowOf = (n: number) => ({
  id: n,
  title: `Task ${n}: check the "totals" of batch ${n * 7}`,
  state: n % 3 ? "open" : "done",
  hours: n % 40 / 4,
  tags: ["billing", `team-${n % 9}`],
});

function upTo<T>(each: (n: number) => T): T[] {
  const all = [];
  for (let bytes = 0; bytes < CALL_BYTES; bytes += JSON.stringify(all.at(-1)).length) {
    all.push(each(all.length));
  }
  return all;
}

function workload(name: string, call: object, type: TypeLike): Workload[] {
  const pieces = JSON.stringify(call).match(new RegExp(`.{1,${DELTA_BYTES}}`, "g"))!;
  async function* deltas() {
    yield* pieces;
  }
  async function last(values: AsyncIterable<unknown>): Promise<unknown> {
    let value;
    for await (value of values);
    return value;
  }
  async function* reparsed() {
    let text = "";
    for await (const delta of deltas()) yield (await parsePartialJson(text += delta)).value;
  }
  const contestants = {
    partials: () => partials(deltas(), type),
    jsonriver: () => parse(deltas()),
    parsePartialJson: reparsed,
  };
  const against = (peer: "jsonriver" | "parsePartialJson", floor: number) => ({
    contestants: Object.fromEntries((["partials", peer] as const).map((each) => {
      return [each, async (consume: (record: unknown) => void) => consume(await last(contestants[each]()))];
    })),
    ratios: [{ subject: "partials", peer, floor }],
  });
  return [
    { name: `${name}, against jsonriver`, prepare: () => against("jsonriver", 1) },
    // It takes seconds a round.
    {
      name: `${name}, against the AI SDK`,
      prepare: () => ({ ...against("parsePartialJson", 50), rounds: 1 }),
    },
  ];
}

const Row = Types.POJO({
  id: Types.INT,
  title: Types.STRING,
  state: Types.ENUM(["open", "done"]),
  hours: Types.DOUBLE,
  tags: Types.LIST(Types.STRING),
});

export default suite([
  ...workload(
    "a tool call that writes a file",
    { path: "a.ts", text: upTo(lineOf).join("\n") },
    Types.POJO({ path: Types.STRING, text: Types.STRING }),
  ),
  ...workload(
    "a tool call with a list of records",
    { rows: upTo(rowOf) },
    Types.POJO({ rows: Types.LIST(Row) }),
  ),
]);
