// A container brings its own schema, so what is built from one is weighed too, apart from any message.
import { DeserializationError } from "../../errors.ts";
import { onScale, Scale, TooHeavy } from "../../weight.ts";

/** For each of parsing a schema and planning its decoder. It holds a schema of some 20,000 fields. */
const MAX_SCHEMA_WEIGHT = 24 << 20;

export function withinSchemaLimit<R>(build: () => R): R {
  try {
    return onScale(new Scale(MAX_SCHEMA_WEIGHT), build);
  } catch (error) {
    if (!(error instanceof TooHeavy)) throw error;
    const reason = `the Avro schema would take more memory than the limit of ${MAX_SCHEMA_WEIGHT} bytes`;
    throw new DeserializationError("too_large", reason);
  }
}
