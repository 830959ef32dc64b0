// What a sender is told about its stream, on any transport.
import type { Context, TypedResponse } from "hono";
import { clip, DeserializationError, type ErrorCode, ForeignError } from "../../src/errors.ts";
import type { Counts, Progress, ResumePoint } from "../../src/stream/sink.ts";
import { ACCEPTED_ENCODINGS } from "../compression/codings.ts";
import { BusyError } from "./budget.ts";

/** The answer to a stream that ended well. */
export interface IngestResult extends Counts {
  /** Whether `isEndOfStream` or an end marker stopped it, so that anything after that was not read. */
  readonly ended: boolean;
}

/** The statuses of a stream that failed. */
export type ProblemStatus = 400 | 408 | 413 | 415 | 422 | 503;

/** The answer to a stream that failed: problem details, as in RFC 9457. The counts stop at `resumeAt`. */
export interface Problem extends Counts {
  /** Always `about:blank`: `code` says which problem it is. */
  readonly type: "about:blank";
  /** The status's name. */
  readonly title: string;
  /** The HTTP status. */
  readonly status: ProblemStatus;
  /** What went wrong, for a person. */
  readonly detail: string;
  /** What went wrong, for a program. */
  readonly code: ErrorCode;
  /** The number of the message at fault, from 0. */
  readonly index?: number;
  /** The offset of its first byte, after decompression. */
  readonly offset?: number;
  /** Its first line, from 1, in text formats. */
  readonly line?: number;
  /** The field at fault. */
  readonly path?: string;
  /** The first message that was not dealt with. */
  readonly resumeAt: ResumePoint;
  /** The Content-Type to send the rest with, where it needs what the earlier part has shown. */
  readonly resumeAs?: string;
}

/** A {@link Problem} as Hono's client sees it. */
export type ProblemResponse = Response & TypedResponse<Problem, ProblemStatus, "json">;

const STATUSES: Readonly<Record<ErrorCode, readonly [ProblemStatus, string]>> = {
  malformed: [400, "Bad Request"],
  truncated: [400, "Bad Request"],
  remote: [400, "Bad Request"],
  timeout: [408, "Request Timeout"],
  too_large: [413, "Content Too Large"],
  unsupported: [415, "Unsupported Media Type"],
  invalid: [422, "Unprocessable Content"],
  unavailable: [503, "Service Unavailable"],
};
const RETRY_AFTER_SECONDS = "1";
const MAX_DETAIL_LENGTH = 1000;

/** Whatever stopped a stream, as its sender may see it. A fault of the server goes to the log instead. */
export function errorForSender(thrown: unknown): DeserializationError {
  if (thrown instanceof ForeignError) {
    console.error(thrown);
    return new DeserializationError("malformed", "the message could not be read", {
      context: thrown.context,
    });
  }
  if (thrown instanceof BusyError) return thrown;
  if (thrown instanceof DeserializationError && thrown.code !== "unavailable") return thrown;
  console.error(thrown);
  const context = thrown instanceof DeserializationError ? thrown.context : undefined;
  return new DeserializationError("unavailable", "the server failed: send again from resumeAt", { context });
}

export function problemOf(
  thrown: unknown,
  { accepted, rejected, resumeAt }: Progress,
  resumeAs?: string,
): Problem {
  const { code, reason, path, context } = errorForSender(thrown);
  const { index, offset, line }: ResumePoint & { line?: number } = context ?? resumeAt;
  const [status, title] = STATUSES[code];
  const detail = clip(reason, MAX_DETAIL_LENGTH);
  return {
    type: "about:blank",
    title,
    status,
    detail,
    code,
    index,
    offset,
    line,
    path,
    accepted,
    rejected,
    resumeAt,
    resumeAs,
  };
}

/** Sets the headers that tell a sender how to try again, for whatever answer `c` goes on to make. */
export function advise(c: Context, { code }: Problem): void {
  if (code === "unavailable") c.header("Retry-After", RETRY_AFTER_SECONDS);
  if (code === "unsupported" && c.req.header("content-encoding")) {
    c.header("Accept-Encoding", ACCEPTED_ENCODINGS);
  }
}

export function answerProblem(c: Context, problem: Problem): ProblemResponse {
  advise(c, problem);
  const headers = { "Content-Type": "application/problem+json" };
  return c.body(JSON.stringify(problem), problem.status, headers) as Response as ProblemResponse;
}
