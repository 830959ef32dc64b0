/**
 * Hono handlers that take typed records from uploads and WebSockets, and stream them out, on Deno and on
 * Workers. Only types are imported from Hono, and versions 4 and 5 both work.
 *
 * @module
 */

export type { BatchOptions, Counts, Progress, ResumePoint } from "../../src/stream/sink.ts";
export { deserializer, type DeserializerOptions } from "./deserializer.ts";
export {
  type Answer,
  type Answered,
  ingest,
  type IngestOptions,
  type IngestOutcome,
  type IngestResponse,
} from "./ingest.ts";
export { ingestWebSocket, type IngestWebSocketOptions, type UpgradeResponse } from "./ingest_websocket.ts";
export type { BodyOptions, DeadLetterPolicy, HandlerOptions, SinkOptions } from "../server/options.ts";
export { type MemoryBudget, memoryBudget } from "../server/budget.ts";
export type { SocketSinkOptions } from "../socket/options.ts";
export type { Peer } from "../socket/replies.ts";
export type { OriginPolicy } from "../socket/origin.ts";
export type { IngestResult, Problem, ProblemResponse, ProblemStatus } from "../server/problem.ts";
export { relay } from "./relay.ts";
export type { RelayEnd, RelayOptions } from "./relay/options.ts";
export type { OpenRecords } from "./response_body.ts";
export type { Records } from "./response_chunks.ts";
export type { EventOptions, RecordsFormat } from "./response_formats.ts";
export type { StreamProblem } from "./response_problem.ts";
export { type RecordsResponse, streamRecords, type StreamRecordsOptions } from "./stream_records.ts";
