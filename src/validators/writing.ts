// Standard Schema says how to read a value, not how to write one. Where a validator's output is also good
// input, running it again still checks a record, and drops the fields that would otherwise leave by accident.
import type { DeserializationError } from "../errors.ts";
import { refuseToWait, valueOf } from "./result.ts";
import type { StandardSchema } from "../types/standard_schema.ts";

/** Returns what gives a record as it is to be written, or throws a TypeError. */
export function checkerToWrite(validator: StandardSchema): (record: unknown) => unknown {
  if (transforms(validator, new Set())) return (record) => record;
  return (record) => {
    const result = validator["~standard"].validate(record);
    try {
      return "then" in result ? refuseToWait(result) : valueOf(result);
    } catch (cause) {
      const reason = "then" in result
        ? "the validator is asynchronous"
        : (cause as DeserializationError).reason;
      throw new TypeError(`Cannot serialize: ${reason}; Types.GENERIC writes a record unchecked`, { cause });
    }
  };
}

/** Whether any part of a Zod or Valibot schema makes output that need not pass as its input. */
function transforms(part: unknown, seen: Set<unknown>): boolean {
  if (typeof part !== "object" || part === null || seen.has(part)) return false;
  seen.add(part);
  const { _zod, type, kind } = part as { _zod?: { def: object }; type?: unknown; kind?: unknown };
  // Valibot counts trimming and changing case as transformations, but their output passes.
  return type === "pipe" || (kind === "transformation" && !/^trim|_case$/.test(String(type))) ||
    Object.values(_zod?.def ?? part).some((each) => transforms(each, seen));
}
