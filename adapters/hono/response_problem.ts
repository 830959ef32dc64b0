// What a client is told when the records that it asked for fail. Nothing here comes from the source's text.
import type { Context, TypedResponse } from "hono";
import { DeserializationError, type ErrorCode } from "../../src/errors.ts";

/** Why a response has no records, or no more of them: problem details, as in RFC 9457. */
export interface StreamProblem {
  /** Always `about:blank`: `code` says which problem it is. */
  readonly type: "about:blank";
  /** The status's name. */
  readonly title: string;
  /** The HTTP status. In an `error` event, the one that it would have been. */
  readonly status: 406 | 429 | 500 | 502 | 503 | 504;
  /** What went wrong, for a person. It never quotes the source. */
  readonly detail: string;
  /** What went wrong, for a program. */
  readonly code: ErrorCode;
}

const TITLES = {
  406: "Not Acceptable",
  429: "Too Many Requests",
  500: "Internal Server Error",
  502: "Bad Gateway",
  503: "Service Unavailable",
  504: "Gateway Timeout",
};

export const NOT_ACCEPTABLE: StreamProblem = /* @__PURE__ */ problem(
  406,
  "unsupported",
  "the records come as application/x-ndjson, text/event-stream, application/json or, if flat, text/csv",
);

export const UPSTREAM_FAILED: StreamProblem = /* @__PURE__ */ problem(
  502,
  "remote",
  "the source of the records failed",
);

export function streamProblemOf(error: unknown): StreamProblem {
  if (!(error instanceof DeserializationError)) return problem(500, "unavailable", "the server failed");
  const { code, context } = error;
  // Only "try later" is passed on. An upstream 401, say, is about this server's key and not the client's.
  const status = context?.status;
  if (status === 429) return problem(429, code, "the source of the records is limiting requests");
  if (status === 503 || code === "unavailable") {
    return problem(503, code, "the source of the records is down");
  }
  if (code === "timeout") return problem(504, code, "the source of the records fell silent");
  return { ...UPSTREAM_FAILED, code };
}

function problem(status: StreamProblem["status"], code: ErrorCode, detail: string): StreamProblem {
  return { type: "about:blank", title: TITLES[status], status, detail, code };
}

export function answerStreamProblem(c: Context, problem: StreamProblem, retryAfter?: unknown) {
  const isSecondsOrDate = /^(\d{1,9}|\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT)$/.test(String(retryAfter));
  return c.newResponse(JSON.stringify(problem), problem.status, {
    "Content-Type": "application/problem+json",
    ...isSecondsOrDate && { "Retry-After": String(retryAfter) },
  }) as Response & TypedResponse<StreamProblem, StreamProblem["status"], "json">;
}
