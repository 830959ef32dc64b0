export function isWorkerd(): boolean {
  return "WebSocketPair" in globalThis;
}
