// Small types that between them have every kind, each with values as JSON. Other formats write these anew.
import { JsonDeserializationSchema, type TypeInformation, Types } from "../../mod.ts";
import { bytes } from "../support/streams.ts";

const { BOOLEAN, DOUBLE, GENERIC, INT, LAZY, LIST, LONG, MAP, NULLABLE, OPTIONAL, POJO, STRING } = Types;

export class Point {
  x = 0;
  label = "";
}

const Tree: TypeInformation = POJO({ n: INT, kids: LIST(LAZY(() => Tree)) });
const Shape: TypeInformation = Types.UNION("is", {
  dot: POJO({}),
  ring: POJO({ r: DOUBLE }),
  box: POJO({ in: LAZY(() => Shape) }),
});

const Content: TypeInformation = Types.ANY_OF(
  STRING,
  LIST(LAZY(() => Content)),
  Types.UNION("t", {
    one: POJO({ t: Types.LITERAL(1), in: LAZY(() => Content) }),
    else: POJO({}, { rest: "keep" }),
  }, { other: "else" }),
  POJO({ in: LAZY(() => Content), n: INT }),
);

export const isEven = (value: number) => value % 2 === 0;

function sample(name: string, type: TypeInformation, ...texts: string[]) {
  const schema = new JsonDeserializationSchema(type);
  const values = texts.map((text) => schema.deserialize(bytes(text)));
  // A self-describing sample needs data that says what it holds, which Flink's bytes do not.
  return { name, type, texts, values, selfDescribing: false };
}

export const SAMPLES = [
  sample(
    "flat record",
    POJO({ id: INT, name: STRING, ok: BOOLEAN, tier: Types.ENUM(["a", "ab", "é"]), note: NULLABLE(STRING) }),
    '{"id":7,"name":"Fred","ok":true,"tier":"ab","note":null}',
    String
      .raw`{ "note": "a longer \"note\"\n\u00e9 €😀", "tier": "é", "ok": false, "n\u0061me": "", "id": -12 }`,
  ),
  sample(
    "numbers",
    Types.TUPLE(Types.BYTE, Types.SHORT, LONG, Types.SAFE_LONG, Types.FLOAT, DOUBLE, Types.BIG_INT),
    "[1,-300,9007199254740993,42,0.5,-12.25,10]",
    '[-128,1e2,"-5","9007199254740991",1e-3,"NaN",123456789012345678901234567890]',
  ),
  sample(
    "decimals and bytes",
    Types.ROW_NAMED({ any: Types.BIG_DEC, price: Types.DECIMAL(7, 2), raw: Types.BYTES, c: Types.CHAR }),
    '{"any":-12.500,"price":"19.9","raw":"AQID","c":"é"}',
    '{"any":"1E+5","price":0,"raw":[1,-2,255],"c":"a"}',
  ),
  sample(
    "times",
    Types.ROW(
      Types.DATE,
      Types.INSTANT,
      Types.LOCAL_DATE,
      Types.LOCAL_TIME,
      Types.LOCAL_DATE_TIME,
      Types.EPOCH("us"),
    ),
    '["2026-01-31T10:00:00.5Z","1969-12-31T23:59:59.123456789+01:00","2024-02-29","23:59:01","2026-01-31 10:00",17]',
  ),
  sample(
    "collections",
    POJO({
      set: Types.SET(NULLABLE(STRING)),
      ints: Types.PRIMITIVE_ARRAY(INT),
      byId: MAP(LONG, Types.OBJECT_ARRAY(BOOLEAN)),
      byPair: MAP(Types.TUPLE(INT, INT), Types.VOID),
    }),
    '{"set":["a",null],"ints":[1,-2],"byId":{"1":[true],"-2":[]},"byPair":[[[1,2],null]]}',
    '{"set":[],"ints":[],"byId":{},"byPair":[]}',
  ),
  sample(
    "absent and untyped fields",
    POJO({
      n: OPTIONAL(INT, 5),
      at: OPTIONAL(POJO(Point)),
      or: Types.EITHER(INT, STRING),
      any: GENERIC,
      ["__proto__"]: OPTIONAL(STRING),
    }),
    '{"or":{"left":1},"any":[1,{"a":null},"x"]}',
    '{"n":1,"at":{"x":1.5,"label":"p"},"or":{"right":"r"},"any":12345678901234567890}',
  ),
  sample(
    "renamed, literal and open fields",
    POJO({
      userId: Types.NAMED("user_id", OPTIONAL(Types.CHECKED(INT, isEven, "even"))),
      v: Types.LITERAL(2),
      hash: Types.HEX,
      level: Types.ENUM(["low", "else"], { other: "else" }),
      tags: Types.RECORD(LONG),
      exact: POJO({ a: INT }, { rest: "refuse" }),
    }),
    '{"user_id":4,"v":2,"hash":"0x0aFF","level":"high","tags":{"a":1,"7":2},"exact":{"a":1}}',
  ),
  {
    ...sample(
      "untagged and open choices",
      LIST(Content),
      '["a",[["b"]],{"t":1,"in":"c"},{"t":"new","x":[1]},{"in":{"in":"d","n":1},"n":2}]',
    ),
    selfDescribing: true,
  },
  sample("tree", Tree, '{"kids":[{"n":2,"kids":[]},{"n":3,"kids":[{"n":4,"kids":[]}]}],"n":1}'),
  sample(
    "unions",
    LIST(Shape),
    '[{"is":"dot"},{"r":1.5,"is":"ring"},{"is":"box","in":{"in":{"is":"dot"},"is":"box"}}]',
    `[${'{"in":'.repeat(20)}{"is":"dot"}${',"is":"box"}'.repeat(20)}]`,
  ),
];

export const UNTYPED_JSON = [
  String.raw`{"a":[1,-2.5e3,true,false,null],"b":{"c":"d\n\u00e9\ud83d\ude00","":{}},"é":[[]]}`,
  '[ 9007199254740993 , 0.1 ,\r\n\t"a string of more than thirteen bytes €😀" , -0 ]',
  '{"a":1,"a":2,"__proto__":{"7":1,"3":2}}',
  '"text"',
  "12",
];
