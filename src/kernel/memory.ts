// The one memory that every kernel and stream shares. It never grows, so its views stay valid.
import { fromByteText } from "./byte_text.ts";
import { MAX_POWER, PAGES, POWERS, SCALES } from "./layout.ts";

/** A kernel's one function: reads the input as the table at `root` directs, and returns how many messages. */
export type Kernel = (root: number, length: number, layout: number, maxBytes: number, most: number) => number;

let memory: WebAssembly.Memory;
const buffer = /* @__PURE__ */ allocate();
export const bytes: Uint8Array = /* @__PURE__ */ new Uint8Array(buffer);
export const words: Int32Array = /* @__PURE__ */ new Int32Array(buffer);
export const doubles: Float64Array = /* @__PURE__ */ new Float64Array(buffer);
export const longs: BigInt64Array = /* @__PURE__ */ new BigInt64Array(buffer);

function allocate(): ArrayBufferLike {
  try {
    return (memory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES })).buffer;
  } catch {
    // The runtime has no Wasm.
    return new ArrayBuffer(0);
  }
}

/** Call it at module level: Workers compile nothing later. It gives `undefined` where Wasm is refused. */
export function compileKernel(text: string): Kernel | undefined {
  const code = fromByteText(text);
  try {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(code), { env: { memory } });
    writeConstants();
    return exports.read as Kernel;
  } catch {
    // The plain decoders then do all.
  }
}

export function writeConstants(): void {
  // Ten to the MAX_POWER, with enough bits after the point to leave the smallest power more than 64.
  let scaled = 10n ** BigInt(MAX_POWER) << 300n;
  for (let power = MAX_POWER; power >= -MAX_POWER; power--, scaled /= 10n) {
    const at = POWERS / 8 + 2 * (MAX_POWER + power);
    longs[at] = scaled >> BigInt(300 + Math.floor(power * Math.log2(10)) + 1 - 64);
    doubles[at + 1] = +`1e${power}`;
  }
  words.set([1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8], SCALES / 4);
}
