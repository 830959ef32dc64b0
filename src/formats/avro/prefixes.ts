// The ways in which a datum comes wrapped. Reading one as another is the commonest mistake, so errors name them.
import { DeserializationError } from "../../errors.ts";
import type { Frame } from "../../framing/frame.ts";
import { CONFLUENT_PREFIX_BYTES } from "../confluent/schema_id.ts";

export const CONTAINER_MAGIC: readonly number[] = [0x4f, 0x62, 0x6a, 1];
const SINGLE_OBJECT_MAGIC = [0xc3, 1];

/** What a message that could not be read seems to be instead. */
export function guessWrapping({ buffer, start, end }: Frame): string | undefined {
  if (buffer.startsWith(CONTAINER_MAGIC, start, end)) {
    return "it starts like an Avro container file, which AvroFileDeserializationSchema reads";
  }
  if (buffer.startsWith(SINGLE_OBJECT_MAGIC, start, end) && end - start >= 10) {
    return "it starts like Avro's single-object encoding, whose datum follows 10 bytes of header";
  }
  // Ids are small, so a real prefix has a second zero.
  if (buffer.startsWith([0, 0], start, end) && end - start >= CONFLUENT_PREFIX_BYTES) {
    return "it starts like Confluent's wire format, which ConfluentRegistryAvroDeserializationSchema reads";
  }
  if (buffer.startsWith([0x7b, 0x22], start, end)) return "it starts like JSON";
}

/** The error of a bare datum, with what its message seems to be instead. */
export function withGuess(error: unknown, frame: Frame): unknown {
  const guess = guessWrapping(frame);
  if (!guess || !(error instanceof DeserializationError)) return error;
  const { code, reason, path, cause, incomplete } = error;
  // The other guesses rest on two bytes, which a datum may well start with.
  const certain = frame.buffer.startsWith(CONTAINER_MAGIC, frame.start, frame.end);
  return new DeserializationError(certain ? "malformed" : code, `${reason}; ${guess}`, {
    path,
    cause,
    incomplete: incomplete && !certain,
  });
}
