// Reads the same records in each layout, with a schema made at startup and one made later.
import { probe } from "../external/install/wasm_probe.mjs";
import { decode, Framing, JsonDeserializationSchema, Types } from "../../mod.ts";

const schemaOf = () =>
  new JsonDeserializationSchema(Types.POJO({ text: Types.STRING, floats: Types.LIST(Types.DOUBLE) }));
const early = schemaOf();
const records = ["plain text, long enough to share", 'é "日本語" 😀', "\ufeff\n"].map((text, n) => ({
  text,
  floats: [n / 3, -1e-30 / (n + 7)],
}));
const texts = records.map((record) => JSON.stringify(record));
const inputs = [
  [texts.map((text) => `${text}\n`).join(""), Framing.lines()],
  [texts.map((text) => `data: ${text}\n\n`).join(""), Framing.sse()],
  [`[${texts}]`, Framing.json()],
];

/** Whether all was read rightly, and how many of the 18 messages the kernel read. */
export async function report() {
  let right = true;
  for (const schema of [early, schemaOf()]) {
    for (const [input, framing] of inputs) {
      const read = await Array.fromAsync(decode(new Response(input), schema, { framing }));
      right &&= JSON.stringify(read) === JSON.stringify(records);
    }
  }
  return { right, byKernel: probe.messages };
}

export default { fetch: async () => Response.json(await report()) };
