import { CsvDeserializationSchema, decode, type TypeInformation, Types } from "../../mod.ts";
import { joinBytes } from "../../src/bytes/join.ts";
import { type Contestant, repeatTo, streamOf, suite, type Workload } from "../workload.ts";
import { Order, orderRows } from "./csv/orders.ts";
import { papaParse, udsv } from "./csv/peers.ts";

const { STRING, DOUBLE, DATE, SAFE_LONG, POJO, NULLABLE } = Types;
const RECORDS = 100_000;
const CORPUS_BYTES = 8e6;
const LF = 0x0a;

type Schema = CsvDeserializationSchema<unknown>;

function batches(input: Uint8Array, schema: Schema): Contestant {
  return async (consume) => {
    for await (const batch of decode(streamOf(input), schema).batches()) {
      for (const record of batch) consume(record);
    }
  };
}

/** A file's rows over and over, under one header. */
function lengthen(file: Uint8Array): Uint8Array {
  const body = file.indexOf(LF) + 1;
  const rows = joinBytes([file.subarray(body), file.at(-1) === LF ? new Uint8Array() : Uint8Array.of(LF)]);
  return joinBytes([file.subarray(0, body), repeatTo(rows, CORPUS_BYTES)]);
}

/** uDSV generates code for each file, which Workers refuse, so Papa Parse is the peer there. */
function contests(
  name: string,
  typeOf: TypeInformation | ((header: string) => TypeInformation),
  source: string | (() => Uint8Array),
  udsvFloor = 1.6,
): Workload[] {
  const early = typeof typeOf === "function" ? undefined : new CsvDeserializationSchema(typeOf);
  return (["deno", "workerd"] as const).map((only) => ({
    name: `${name} (${only})`,
    only,
    corpus: typeof source === "string" ? `csv/real/${source}` : undefined,
    prepare(file) {
      const input = typeof source === "string" ? lengthen(file) : source();
      const header = new TextDecoder().decode(input.subarray(0, input.indexOf(LF)));
      const schema = early ??
        new CsvDeserializationSchema((typeOf as (h: string) => TypeInformation)(header));
      const type = schema.getProducedType();
      const [peer, run, floor] = only === "deno"
        ? ["uDSV", udsv, udsvFloor] as const
        : ["Papa Parse", papaParse, 3] as const;
      return {
        contestants: { "batches()": batches(input, schema), [peer]: run(input, type) },
        ratios: [{ subject: "batches()", peer, floor }],
      };
    },
  }));
}

const place = { latitude: DOUBLE, longitude: DOUBLE, city: STRING, state: STRING };
const weather = { precipitation: DOUBLE, temp_max: DOUBLE, temp_min: DOUBLE, wind: DOUBLE, weather: STRING };

/** The survey's type is made from its header of questions. On workerd, that is too late to generate code. */
function survey(header: string): TypeInformation {
  const cells = new CsvDeserializationSchema(Types.LIST(STRING)).deserialize(
    new TextEncoder().encode(header),
  )!;
  return POJO(Object.fromEntries(cells.map((title, i) => [title, i === 0 ? SAFE_LONG : NULLABLE(STRING)])));
}

export default suite([
  ...contests("orders", Order, () => orderRows(RECORDS, "plain")),
  ...contests("orders, all quoted", Order, () => orderRows(RECORDS, "quoted")),
  ...contests("orders, with accents", Order, () => orderRows(RECORDS, "accents")),
  ...contests("zip codes", POJO({ zip_code: STRING, ...place, county: STRING }), "zipcodes.csv"),
  ...contests("airports", POJO({ iata: STRING, name: STRING, country: STRING, ...place }), "airports.csv"),
  ...contests("weather", POJO({ date: DATE, ...weather }), "seattle-weather.csv"),
  ...contests("survey", survey, "flying-etiquette.csv", 1.1),
]);
