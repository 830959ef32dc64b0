import { ByteBuffer } from "../bytes/byte_buffer.ts";
import { Frame } from "../framing/frame.ts";

/** A copy of `bytes` as a message of its own. */
export function frameOf(bytes: Uint8Array, details?: Frame["details"]): Frame {
  const buffer = new ByteBuffer();
  buffer.append(bytes);
  const frame = new Frame(buffer, buffer.start, buffer.end);
  frame.details = details;
  return frame;
}
