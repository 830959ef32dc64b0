export type { ReconnectOptions } from "./backoff.ts";
export { type EventSourceOptions, fromEventSource } from "./event_source.ts";
export type { FeedOptions } from "./feed.ts";
export type { FeedCursor as Cursor, ReplayPolicy } from "./position.ts";
export { fromWebSocket, type SendOptions, type TwoWayStream, type WebSocketOptions } from "./web_socket.ts";
