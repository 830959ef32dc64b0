import { DeserializationError } from "../../errors.ts";
import { Types } from "../../types/types.ts";
import type { GenericCodec } from "../generic/codec.ts";
import { Fault, misfit } from "./faults.ts";
import type { Serializer } from "./slot.ts";
import { readString, writeString } from "./strings.ts";

/**
 * Kryo's bytes open with a class's number. This one is past two million, so no job writes it, and a job that
 * is given it fails instead of reading something else.
 */
const MARK = [0xff, 0xff, 0x7f];

const AVOID_KRYO = "only a JVM can read those. In the Flink job, make the class a POJO or declare the " +
  "field's type with Types or @TypeInfo; pipeline.generic-types: false finds every such field";

/** The mark, and then the codec's text as a `STRING`. Null is the same as Kryo's. */
export function genericSerializer(codec: GenericCodec): Serializer {
  return {
    nullBytes: [0],
    read(input) {
      for (const byte of MARK) {
        if (input.byte() !== byte) throw new Fault("unsupported", "GENERIC", "Kryo's bytes", AVOID_KRYO);
      }
      try {
        return codec.parse(readString(input));
      } catch (error) {
        if (!(error instanceof DeserializationError)) throw error;
        throw new Fault(error.code, "GENERIC", "a value that cannot be read", error.reason);
      }
    },
    write(output, value) {
      output.raw(MARK);
      try {
        writeString(output, codec.stringify(value));
      } catch (error) {
        if (!(error instanceof TypeError)) throw error;
        throw misfit(Types.GENERIC, value, error.message.replace("Cannot serialize: ", ""));
      }
    },
  };
}
