import { Types } from "../../../mod.ts";
import { FlinkTypes, TypeInformationSerializationSchema } from "../../../src/formats/flink/mod.ts";
import { SAMPLES } from "../samples.ts";
import { message } from "../subjects.ts";
import { BINARY } from "../words.ts";

const { INT, NULLABLE, STRING } = Types;
const { FLAGGED_ARRAY, NULLABLE_LIST, NULLABLE_MAP, NULLABLE_SET, OPTION, SQL_DATE, SQL_TIMESTAMP } =
  FlinkTypes;

const ownLayouts = {
  name: "Flink's own layouts",
  type: Types.POJO({
    list: NULLABLE_LIST(NULLABLE(NULLABLE_SET(INT))),
    map: NULLABLE_MAP(NULLABLE(STRING), OPTION(INT)),
    array: FLAGGED_ARRAY(STRING),
    at: SQL_TIMESTAMP,
    day: SQL_DATE,
  }),
  values: [{
    list: [new Set([1, 2]), null],
    map: new Map([["a", 1], [null, null]]),
    array: ["é"],
    at: new Temporal.Instant(1_500_000_001n),
    day: new Date(0),
  }],
};

export default [...SAMPLES.filter((sample) => !sample.selfDescribing), ownLayouts].map(
  ({ name, type, values }) => {
    const schema = () => new TypeInformationSerializationSchema<unknown>(type);
    return message({ name, schema, seeds: values.map((value) => schema().serialize(value)), words: BINARY });
  },
);
