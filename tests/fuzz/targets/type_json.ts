import { DeserializationError, typeFromJson, type TypeInformation, Types, typeToJson } from "../../../mod.ts";
import { parsed, textOf } from "../json_parse.ts";
import { assertSame, outcomeOf } from "../oracles.ts";
import { isEven, Point, SAMPLES } from "../samples.ts";
import type { Subject } from "../subject.ts";
import { JSON_WORDS, words } from "../words.ts";

const classes = { Point, isEven };
const WORDS = [
  ...JSON_WORDS,
  ...Object.keys(Types).map((kind) => `"${kind}"`),
  ...words(
    '{"kind":"LAZY","index":0} "fallback" "layout":"OPTION", "class":"Point", "subclass":"a", "subclasses":[],',
  ),
];

export default SAMPLES.map(({ name, type, values }): Subject => ({
  name,
  seeds: [type, Types.OPTIONAL(type, values[0])].map((each) => JSON.stringify(typeToJson(each, classes))),
  words: WORDS,
  check(input) {
    const json = parsed(textOf(input));
    if (!json) return { records: [], errors: [new DeserializationError("malformed", "no JSON")] };
    const outcome = outcomeOf(() => typeFromJson(json.value, classes));
    for (const type of outcome.records as TypeInformation[]) {
      const written = typeToJson(type, classes);
      assertSame("the type does not read back", typeToJson(typeFromJson(written, classes), classes), written);
    }
    return outcome;
  },
}));
