// The serializer of each type that holds no other.
import { Mismatch, show } from "../../types/mismatch.ts";
import type { Literal, ScalarKind, ScalarShape } from "../../types/shape.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { BIG_INT, decimalSerializer } from "./big_numbers.ts";
import { BYTES } from "./collections.ts";
import { misfit } from "./faults.ts";
import {
  BOOLEAN,
  BYTE,
  CHAR,
  DOUBLE,
  enumSerializer,
  FLOAT,
  INT,
  LONG,
  SAFE_LONG,
  SHORT,
  VOID,
} from "./primitives.ts";
import type { Serializer } from "./slot.ts";
import { STRING } from "./strings.ts";
import {
  DATE,
  epochSerializer,
  INSTANT,
  LOCAL_DATE,
  LOCAL_DATE_TIME,
  LOCAL_TIME,
  SQL_TIMESTAMP,
} from "./times.ts";

const NUMBERS = { BYTE, SHORT, INT, LONG, SAFE_LONG, FLOAT, DOUBLE, BIG_INT };
const TIMES = { DATE, INSTANT, LOCAL_DATE, LOCAL_TIME, LOCAL_DATE_TIME };
const WITHOUT_PARAMETERS: Readonly<Record<Exclude<ScalarKind, "BIG_DEC">, Serializer>> = {
  STRING,
  CHAR,
  BOOLEAN,
  VOID,
  BYTES,
  HEX: BYTES,
  ...NUMBERS,
  ...TIMES,
};

export function scalarSerializer(type: TypeInformation, shape: ScalarShape): Serializer {
  if (shape.kind === "BIG_DEC" || shape.kind === "DECIMAL") return decimalSerializer(type);
  if (shape.kind === "EPOCH") return epochSerializer(type, shape.unit);
  if (shape.kind === "ENUM") return enumSerializer(type, shape);
  if (shape.kind === "LITERAL") return literalSerializer(type, shape.value);
  return shape.layout === "SQL_TIMESTAMP" ? SQL_TIMESTAMP : WITHOUT_PARAMETERS[shape.kind];
}

/** It has the bytes of the same literal in Java: a `String`, `boolean`, `int` or `double`. */
function literalSerializer(type: TypeInformation, literal: Literal): Serializer {
  const number = literal === (+literal | 0) ? INT : DOUBLE;
  const { read, write, nullBytes } = typeof literal === "string"
    ? STRING
    : typeof literal === "boolean"
    ? BOOLEAN
    : number;
  return {
    nullBytes,
    read(input) {
      const value = read(input);
      if (value !== literal) throw new Mismatch(String(type), show(value));
      return literal;
    },
    write(output, value) {
      if (value !== literal) throw misfit(type, value);
      write(output, value);
    },
  };
}
