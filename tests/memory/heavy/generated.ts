// generated.ts FORMAT WEIGHED SENT: weighs the lists of the first WEIGHED seeds against the memory that they really
// take, sends those of the first SENT to a server at their heaviest, and prints what went wrong.
import { Framing } from "../../../mod.ts";
import { DEFAULT_MAX_DECODED_BYTES, onScale, Scale } from "../../../src/weight.ts";
import { concat } from "../../support/streams.ts";
import { MIB } from "../inputs.ts";
import { heaviestList } from "./generator.ts";
import { int32, type List } from "./lists.ts";
import { send } from "./server.ts";

declare const gc: () => void;

/** A heap of 128 MB holds a message at the limit, with the program, only if the estimate is no further off than this. */
const MAX_UNDERESTIMATE = 1.4;

function weigh({ schema, message }: List, count: number): { weight: number; records: unknown[] } {
  const scale = new Scale(Infinity);
  const records: unknown[] = [];
  onScale(scale, () => schema.collect!(message(count), { collect: (record) => records.push(record) }));
  return { weight: scale.weight, records };
}

function heapUsed(): number {
  gc();
  return Deno.memoryUsage().heapUsed;
}

/** What an item weighs, and how many times that it really takes. */
function calibrate(list: List): { each: number; ratio: number } {
  const count = Math.ceil(2 * MIB / (weigh(list, 200).weight / 200 + 8));
  const before = heapUsed();
  const { weight, records } = weigh(list, count);
  const taken = heapUsed() - before;
  return { each: weight / count, ratio: records.length > 0 ? taken / weight : Infinity };
}

const [format, weighed, sent] = Deno.args;
const wrong: string[] = [];
for (let seed = 1; seed <= Number(weighed); seed++) {
  const list = await heaviestList(format, seed);
  const { each, ratio } = calibrate(list);
  if (!(ratio <= MAX_UNDERESTIMATE)) {
    wrong.push(`${seed} ${list.name}: takes ${ratio.toFixed(2)} times its weight`);
  }
  if (seed > Number(sent)) continue;

  // Two messages that are just within the limits, and then one that is as long as may be.
  const itemBytes = list.message(2).length - list.message(1).length;
  const most = Math.floor(itemBytes ? 15 * MIB / itemBytes : 2 ** 30);
  const within = Math.min(most, Math.floor(0.9 * DEFAULT_MAX_DECODED_BYTES / each));
  const body = concat(
    ...[within, within, most].map(list.message).flatMap((bytes) => [int32(bytes.length), bytes]),
  );
  const answer = await send(body, list.schema, Framing.lengthPrefixed());
  const survived = [200, 413].includes(answer.status) && answer.accepted >= 2 && answer.next === 200;
  if (!survived) wrong.push(`${seed} ${list.name}: ${JSON.stringify(answer)}`);
}
console.log(JSON.stringify(wrong));
