import { DeserializationError } from "../errors.ts";
import type { Framing } from "./framer.ts";

/** Ends the stream as `unsupported`. Under another framing, `onError` would set all of the input aside. */
export function refusal(reason: string): Framing {
  return {
    createFramer: () => ({
      next() {
        throw new DeserializationError("unsupported", reason);
      },
    }),
  };
}

/** The refusal of a source that is labelled as some other format. */
export function otherFormat(mediaType: string, format: string): Framing {
  return refusal(`the input is ${mediaType}: if it is ${format} all the same, pass the framing option`);
}

/** For a binary format, the refusal of a source that is labelled as a text one. */
export function refusalOfText(mediaType: string, format: string): Framing | undefined {
  return /json|xml|html|csv|-text/.test(mediaType) ? otherFormat(mediaType, format) : undefined;
}
