import { defaultStringifyOperations, DevalueError, stringify, unflatten } from "devalue";
import { clip, DeserializationError, messageOf } from "../../errors.ts";
import { tooDeep } from "../../limits.ts";
import { show } from "../../types/mismatch.ts";
import type { ClassRegistry } from "../../types/type_json.ts";
import { addToSet, putInMap } from "../../types/keyed.ts";
import { onScale, Scale } from "../../weight.ts";
import { type Carrier, carriersOf } from "./carriers.ts";
import { parseWithinLimits } from "./limits.ts";

const VERSION = "v1:";

/**
 * Any structured value as text and back: `v1:`, and then devalue's JSON. It keeps `Map`, `Set`, `Date`, bigint,
 * bytes, `Temporal`, shared and cyclic references, tuples, rows, and instances of the registered classes.
 */
export class GenericCodec {
  readonly #carriers: Readonly<Record<string, Carrier>>;
  readonly #reducers: Record<string, Carrier["partsOf"]> = {};

  /** Only these classes are ever constructed. Throws a TypeError for one whose state cannot be carried. */
  constructor(classes: ClassRegistry = {}) {
    this.#carriers = carriersOf(classes);
    for (const [tag, { partsOf }] of Object.entries(this.#carriers)) this.#reducers[tag] = partsOf;
  }

  /** The text is well-formed Unicode, and `parse` takes it. Throws a TypeError for what it cannot hold. */
  stringify(value: unknown): string {
    try {
      const json = stringify(value, this.#reducers, { operations: { viewInfo } });
      onScale(new Scale(Infinity), () => parseWithinLimits(json, this.#carriers));
      return VERSION + json.replace(/\p{Surrogate}/gu, (lone) => JSON.stringify(lone).slice(1, -1));
    } catch (cause) {
      throw new TypeError(`Cannot serialize: ${whyNotWritten(cause)}`, { cause });
    }
  }

  /** Throws a {@link DeserializationError}: `unsupported` for a later version, `invalid` for an unknown class. */
  parse(text: string): unknown {
    if (!text.startsWith(VERSION)) throw wrongVersion(text);
    try {
      return this.#revive(parseWithinLimits(text.slice(VERSION.length), this.#carriers));
    } catch (cause) {
      if (cause instanceof DeserializationError) throw cause;
      const reason = `the GENERIC value is damaged: ${clip(messageOf(cause), 160)}`;
      throw new DeserializationError("malformed", reason, { cause });
    }
  }

  /** Each carried value starts empty and is filled at the end, so that a cycle may pass through it. */
  #revive(flattened: number | unknown[]): unknown {
    const made = new Map<unknown[], [Carrier, object]>();
    const revivers = Object.entries(this.#carriers).map(([tag, carrier]) => [tag, (parts: unknown[]) => {
      if (!Array.isArray(parts)) throw new Error(`a ${tag} has no parts`);
      if (!made.has(parts)) made.set(parts, [carrier, carrier.create(parts)]);
      return made.get(parts)![1];
    }]);
    const value = unflatten(flattened, Object.fromEntries(revivers), {
      operations: { addValue: addToSet, addEntry: putInMap },
    });
    for (const [parts, [carrier, target]] of made) carrier.fill(target as never, parts);
    return value;
  }
}

/** devalue would write the whole buffer behind a view, with whatever else lies in it. */
function viewInfo(view: ArrayBufferView) {
  const { buffer } = new Uint8Array(view.buffer, view.byteOffset, view.byteLength).slice();
  const info = defaultStringifyOperations.viewInfo(view);
  return { ...info, buffer, byteOffset: 0, bufferByteLength: buffer.byteLength };
}

function wrongVersion(text: string): DeserializationError {
  const version = /^v(\d{1,9}):/.exec(text)?.[1];
  return version
    ? new DeserializationError(
      "unsupported",
      `the GENERIC value has version ${version}; this release reads 1`,
    )
    : new DeserializationError("malformed", `expected a GENERIC value, got ${show(text)}`);
}

function whyNotWritten(error: unknown): string {
  if (error instanceof DeserializationError) return error.reason;
  if (error instanceof RangeError && /call stack/i.test(error.message)) return tooDeep().reason;
  if (!(error instanceof DevalueError)) return messageOf(error);
  if (!error.message.includes("non-POJO")) return `GENERIC cannot hold this value: ${error.message}`;
  return `the class ${show(error.value)} is not registered: add it to the option "classes"`;
}
