// Prints how much memory each kept error holds, when each comes from a stream of its own.
import {
  AbstractDeserializationSchema,
  CsvDeserializationSchema,
  decode,
  Framing,
  JsonDeserializationSchema,
  Types,
} from "../../mod.ts";

const STREAMS = 300;
const type = Types.POJO({ n: Types.INT, note: Types.STRING });
const note = "x".repeat(500);
const good = `{"n":1,"note":"${note}"}\n`.repeat(100);

class Throwing extends AbstractDeserializationSchema<string> {
  readonly framing = Framing.lines();
  deserialize(message: Uint8Array): string {
    if (message.length < 10) throw new RangeError("too short");
    return "long";
  }
}

const scenarios = {
  invalid: [new JsonDeserializationSchema(type), `${good}{"n":"a value that is quoted"}\n${good}`],
  malformed: [new JsonDeserializationSchema(type), `${good}{"n":oops}\n${good}`],
  csv: [new CsvDeserializationSchema(type), `n,note\n${`1,${note}\n`.repeat(200)}a value that is quoted,x\n`],
  thrown: [new Throwing(), `${good}short\n${good}`],
};

async function usedBytes(): Promise<number> {
  for (let i = 0; i < 3; i++) {
    await new Promise((resolve) => setTimeout(resolve));
    globalThis.gc();
  }
  const { heapUsed, external } = Deno.memoryUsage();
  return heapUsed + external;
}

const held: Record<string, number> = {};
for (const [name, [schema, text]] of Object.entries(scenarios)) {
  const input = new TextEncoder().encode(text);
  const kept: unknown[] = [];
  const keep = (error: unknown) => kept.push(error);
  for (let i = 0; i < STREAMS; i++) {
    // An error that held its stream would hold this too.
    const options = { onError: i % 2 ? keep : "fail", ballast: new Uint8Array(1 << 18) } as const;
    await Array.fromAsync(decode(input, schema, options).batches()).catch(keep);
  }
  if (kept.length !== STREAMS) throw new Error(`${name} gave ${kept.length} errors`);
  const withErrors = await usedBytes();
  kept.length = 0;
  held[name] = (withErrors - await usedBytes()) / STREAMS;
}
console.log(JSON.stringify(held));
