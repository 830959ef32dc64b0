import { MessagePackSerializationSchema } from "../../../src/formats/msgpack/mod.ts";
import { isRawJson } from "../../../src/text/raw_json.ts";
import { isPlainObject, survivesDouble } from "../values.ts";
import type { Target } from "./target.ts";

export const msgpack: Target = {
  isBinary: true,
  prepare: ({ recordType, given }) => ({
    schema: new MessagePackSerializationSchema(recordType),
    adapt: given.type ? undefined : withPackableNumbers,
  }),
};

/** MessagePack has no decimals, so a number that it would round goes as text, as a typed one does. It changes `value`. */
function withPackableNumbers(value: unknown): unknown {
  if (typeof value === "bigint") return value >= -(2n ** 63n) && value < 2n ** 64n ? value : String(value);
  if (isRawJson(value)) return survivesDouble(value.rawJSON) ? Number(value.rawJSON) : value.rawJSON;
  if (Array.isArray(value) || isPlainObject(value)) {
    const parts = value as Record<string, unknown>;
    for (const key of Object.keys(parts)) parts[key] = withPackableNumbers(parts[key]);
  }
  return value;
}
