import { badMessage, DeserializationError } from "../../errors.ts";
import { OPEN_BRACE, OPEN_BRACKET, showByte } from "../../bytes/ascii.ts";
import type { Frame } from "../../framing/frame.ts";
import { decodeLeniently, decodeUtf8, preview } from "../../bytes/utf8.ts";

export const USE_JSON_FRAMING =
  "use Framing.json() for arrays of records and for JSON that is not one value a line";

/** The error for a message that stops being JSON at `at`. It names the likely cause where one shows. */
export function syntaxError(frame: Frame, at: number): DeserializationError {
  const { bytes } = frame.buffer;
  const message = bytes.subarray(frame.start, frame.end);
  if (message[0] === 0 && message[1] === 0 && (message[5] === OPEN_BRACE || message[5] === OPEN_BRACKET)) {
    const reason = "the 5 bytes of Confluent's prefix seem to stand before the JSON";
    return new DeserializationError("malformed", `${reason}: use ConfluentJsonDeserializationSchema`);
  }
  const text = decodeLeniently(bytes, frame.start, frame.end);
  try {
    if (text.includes("\ufffd")) decodeUtf8(message);
  } catch (error) {
    return error as DeserializationError;
  }
  const incomplete = at >= frame.end;
  const before = preview(bytes.subarray(Math.max(frame.start, at - 30), at));
  const problem = incomplete
    ? "the JSON ends too soon"
    : `unexpected ${showByte(bytes[at])} at byte ${at - frame.start} of the JSON`;
  // What one line of a pretty-printed file looks like, or a second value on the same line.
  const fragment = incomplete
    ? !frame.unterminated && /[[{,]$/.test(before)
    : /^("[^"]*" ?:|[\]}])/.test(text.slice(0, 300).trim()) ||
      /[\]}],?$/.test(before) && /[[{,]/.test(showByte(bytes[at]));
  const advice = fragment
    ? USE_JSON_FRAMING
    : !incomplete && notJson(before, preview(bytes.subarray(at, frame.end), 3));
  const reason = `${problem}${before && `, after ${before}`}${advice ? `; ${advice}` : ""}`;
  return badMessage("malformed", reason, { incomplete });
}

/** Names what other languages allow and JSON does not. */
function notJson(before: string, rest: string): string | undefined {
  if (rest.startsWith("```")) return "remove the Markdown fence around it";
  if (/^\/[/*]/.test(rest)) return "JSON has no comments";
  if (before.endsWith(",") && /^[\]}]/.test(rest)) return "JSON has no trailing comma";
}
