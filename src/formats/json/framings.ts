import type { Framing } from "../../framing/framer.ts";
import { json, jsonSeq } from "../../framing/json.ts";
import { jsonByLayout } from "../../framing/json_layout.ts";
import { lines } from "../../framing/lines.ts";
import { otherFormat } from "../../framing/refusal.ts";
import type { DeserializationSchema } from "../../schema/deserialization_schema.ts";
import { isScalar } from "../../types/kinds.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { unwrap, validatorOf } from "../../types/wrappers.ts";
import { mayTakeArrays } from "../../validators/derived_type.ts";
import { isWrittenAsArray } from "./arrays.ts";

/** The framing of every JSON schema, unless a subclass names another. */
export const JSON_LINES: Framing = /* @__PURE__ */ lines();

/** What clients and stores call a body when they are told nothing. Compressed input is refused by its first bytes. */
const UNLABELLED = /^(text\/plain|.*\/(x-www-form-urlencoded|octet-stream|(x-)?gzip|zstd))?$/;

/** The framing for a source of this media type, where that is not the schema's own. */
export function jsonFramingFor<T>(schema: DeserializationSchema<T>, mediaType: string): Framing | undefined {
  if (/[/+]json$/.test(mediaType)) return json();
  if (/[/+]json-seq$/.test(mediaType)) return jsonSeq();
  if (schema.framing !== JSON_LINES || mediaType.includes("json")) return;
  const type = schema.getProducedType();
  const mayBeJson = UNLABELLED.test(mediaType) || isScalar(unwrap(type).shape);
  return jsonByLayout({
    mayBeArray: () => mayBeArray(type),
    otherwise: mayBeJson ? undefined : otherFormat(mediaType, "JSON"),
  });
}

function mayBeArray(type: TypeInformation): boolean {
  const validator = validatorOf(type);
  if (validator) return mayTakeArrays(validator);
  const { shape } = unwrap(type);
  if (shape.kind === "ANY_OF") return shape.options.some(mayBeArray);
  return isWrittenAsArray(type) || shape.kind === "GENERIC";
}
