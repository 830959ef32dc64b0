// Streams of every sample in every layout, with the kernel and without it.
import { Framing, JsonDeserializationSchema, Types } from "../../../mod.ts";
import { withoutGeneration } from "../generation.ts";
import { fastStream } from "../fast_stream.ts";
import { SAMPLES } from "../samples.ts";
import { JSON_WORDS, words } from "../words.ts";

const { DOUBLE, GENERIC, INT, LIST, LONG, NULLABLE, OPTIONAL, POJO, SAFE_LONG, STRING } = Types;
const LONG_KEY = "a key that is longer than thirty-two bytes";

function withoutCode() {
  using _ = withoutGeneration();
  const type = POJO({
    [LONG_KEY]: LIST(NULLABLE(STRING)),
    by: OPTIONAL(Types.RECORD(Types.MAP(STRING, INT))),
    é: OPTIONAL(LIST(DOUBLE)),
    n: Types.TUPLE(INT, LONG, SAFE_LONG, Types.FLOAT, GENERIC),
  });
  new JsonDeserializationSchema(type);
  const texts = [
    String.raw`{"${LONG_KEY}":["\ud83d\ude00\u00e9/\/","日本語😀 and ASCII text",null],"n":[1,-2,3,4.5,6]}`,
    `{"n":[-0,9007199254740993,-0,1e3,-0],"é":[0.30000000000000004,-1.5e-7],"by":{"a":{"b":1,"é":2},"7":{}},"x":[{"y":-1E+2}],"${LONG_KEY}":[]}`,
  ];
  return { name: "no generated code", type, texts };
}

const LAYOUTS: [string, Framing, (texts: string[]) => string][] = [
  ["lines", Framing.lines(), (texts) => `${texts.join("\r\n")}\n`],
  ["array", Framing.json({ unwrap: true }), (texts) => `[${texts.join(",\n")}]`],
  ["values", Framing.json({ unwrap: false }), (texts) => texts.join("\n")],
  [
    "events",
    Framing.sse(),
    (texts) => texts.map((text, i) => `${i ? "" : "event: a\nid: 1\n"}data: ${text}\n\n`).join(""),
  ],
];

export default [withoutCode(), ...SAMPLES].flatMap(({ name, type, texts }) =>
  LAYOUTS.map(([layout, framing, join]) =>
    fastStream({
      name: `${name}, ${layout}`,
      schema: new JsonDeserializationSchema(type),
      framing,
      seeds: [join([texts[0], ...texts])],
      words: [...JSON_WORDS, ...words("data: event: id: error")],
    })
  )
);
