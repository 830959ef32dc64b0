// What a bad record costs, beside a good one. A row's ratio is the good records' time over the bad ones'.
import { decode, JsonDeserializationSchema, Types } from "../../mod.ts";
import type { ErrorPolicy } from "../../src/stream/options.ts";
import { Delivery } from "../../src/stream/sink.ts";
import { streamSource } from "../../src/stream/source.ts";
import { type Contestant, streamOf, suite, type Workload } from "../workload.ts";

const COUNT = 20_000;
const schema = new JsonDeserializationSchema(Types.POJO({
  id: Types.INT,
  customer: Types.STRING,
  sku: Types.STRING,
  qty: Types.INT,
  price: Types.DOUBLE,
  paid: Types.BOOLEAN,
}));

function linesWith(qty: string): Uint8Array {
  const line = (_: unknown, id: number) =>
    `{"id":${id},"customer":"customer-${id % 977}","sku":"A-${
      id % 89
    }","qty":${qty},"price":19.5,"paid":true}\n`;
  return new TextEncoder().encode(Array.from({ length: COUNT }, line).join(""));
}

/** Each reads the input, and gives how many messages it dealt with. */
const WAYS = {
  async decode(input: Uint8Array, onError: ErrorPolicy): Promise<number> {
    const records = decode(streamOf(input), schema, { onError });
    for await (const _ of records.batches());
    return records.stats.records + records.stats.rejected;
  },
  async "a sink"(input: Uint8Array, onError: ErrorPolicy): Promise<number> {
    const delivery = new Delivery(streamSource(streamOf(input)), schema, { onError, sink() {} });
    const { accepted, rejected } = await delivery.run();
    return accepted + rejected;
  },
};

function workloadOf([way, read]: [string, typeof WAYS.decode]): Workload {
  const reading = (input: Uint8Array, onError: ErrorPolicy): Contestant => async (consume) =>
    consume(await read(input, onError));
  return {
    name: `bad records through ${way}`,
    prepare() {
      const contestants: Record<string, Contestant> = { good: reading(linesWith("3"), "fail") };
      const ratios = [];
      for (const [fault, input] of Object.entries({ invalid: linesWith('"x"'), malformed: linesWith("x") })) {
        contestants[`${fault}, skipped`] = reading(input, "skip");
        contestants[`${fault}, dead letter`] = reading(input, () => {});
        ratios.push({ subject: `${fault}, skipped`, peer: "good", floor: 0.1 });
        ratios.push({ subject: `${fault}, dead letter`, peer: "good", floor: 0.033 });
      }
      return { contestants, ratios };
    },
  };
}

export default suite(Object.entries(WAYS).map(workloadOf));
