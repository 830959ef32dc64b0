// A request's compression, undone within limits. A few bytes can stand for any amount of memory and work.
import { DeserializationError } from "../../src/errors.ts";
import type { ByteSource } from "../../src/stream/source.ts";
import { type Coding, decompressSource } from "../compression/codings.ts";
import { DEFAULT_MAX_WINDOW_BYTES, type Window } from "../compression/window.ts";
import { isWorkerd } from "../runtime/detect.ts";
import type { Share } from "../server/budget.ts";
import type { Intake } from "../server/intake.ts";

/** The most that a body may inflate, once it is past its first bytes. */
const LIMIT = { fold: 1000, freeBytes: 16 << 20 };
/**
 * What a message that gives no record counts for, beside its bytes. Over HTTP/1.1 no runtime tells that an upload's
 * sender has left, and a megabyte of gzip could otherwise stand for 500 million bad lines.
 */
const FRUITLESS_BYTES = 100;
/** A body is inflated further than this only while its sender waits for the answer. */
const UNATTENDED_BYTES = 1 << 20;
/** Deno prints a warning once a request's signal has been looked at, so a prompt request is spared that. */
const PROMPT_MS = 250;

/** What undoes each of the codings, in turn. Every layer is measured against the bytes that were sent. */
export function inflaters(
  request: Request,
  codings: readonly Coding[],
  intake: Intake,
): ((outer: ByteSource) => ByteSource)[] {
  if (codings.length === 0) return [];
  const windows = windowsWithin(intake.share, codings.length);
  const start = Date.now();
  const hasLeft = () => (isWorkerd() || Date.now() - start > PROMPT_MS) && request.signal.aborted;
  let sent = 0;
  return codings.map((coding, layer) => (outer) => {
    const input = layer === 0 ? counting(outer, (total) => sent = total) : outer;
    return counting(decompressSource(input, coding, windows[layer]), (made) => {
      if (made > LIMIT.freeBytes) checkFold(made, sent, intake.reader?.stats);
      if (made > UNATTENDED_BYTES && hasLeft()) {
        throw new DeserializationError("truncated", "the sender has left");
      }
    });
  });
}

function checkFold(made: number, sent: number, { rejected, skipped } = { rejected: 0, skipped: 0 }): void {
  const most = sent * LIMIT.fold;
  if (made + (rejected + skipped) * FRUITLESS_BYTES <= most) return;
  const how = made > most
    ? ""
    : `, if each message that gave no record counts for ${FRUITLESS_BYTES} bytes more`;
  throw new DeserializationError("too_large", `the body inflates more than ${LIMIT.fold}-fold${how}`);
}

/** The layers divide the largest window among them. */
function windowsWithin(share: Share, layers: number): Window[] {
  const sizes = new Array<number>(layers).fill(0);
  return sizes.map((_, layer) => {
    const totalWith = (bytes: number) => {
      sizes[layer] = bytes;
      return sizes.reduce((sum, size) => sum + size);
    };
    return {
      maxBytes: Math.floor(DEFAULT_MAX_WINDOW_BYTES / layers),
      willHold: (bytes) => share.reserve("windows", totalWith(bytes)),
      holds(bytes) {
        if (!share.tryToHold("windows", totalWith(bytes))) throw share.refusal();
      },
    };
  });
}

function counting(source: ByteSource, onTotal: (bytes: number) => unknown): ByteSource {
  let total = 0;
  return {
    ...source,
    async read() {
      const chunk = await source.read();
      if (chunk) onTotal(total += chunk.length);
      return chunk;
    },
  };
}
