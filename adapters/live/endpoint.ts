import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import { isWorkerd } from "../runtime/detect.ts";

/** Headers, or a function that makes them anew for each connection. */
export type HeaderSource = HeadersInit | (() => HeadersInit | Promise<HeadersInit>);

/** Where one connection goes. */
export interface Endpoint {
  readonly url: URL;
  readonly headers: Headers;
}

// The platform's own errors quote the URL or the header that it refuses, so they are replaced below.

/** The URL, as http or https: `WebSocket` and `fetch` both take those. */
export function parseUrl(url: string | URL): URL {
  const base = (globalThis as { location?: { href: string } }).location?.href;
  const parsed = URL.parse(String(url).replace(/^ws(s?):/i, "http$1:"), base);
  if (!parsed || !/^https?:$/.test(parsed.protocol)) {
    throw new TypeError("Expected a URL that begins with https://, http://, wss:// or ws://");
  }
  parsed.hash = "";
  return parsed;
}

export function parseHeaders(headers: HeadersInit | undefined): Headers {
  try {
    return new Headers(headers);
  } catch {
    throw new TypeError("A header's name or value holds a character that HTTP forbids, such as a line break");
  }
}

export async function resolveEndpoint(url: string | URL, headers?: HeaderSource): Promise<Endpoint> {
  return {
    url: parseUrl(url),
    headers: parseHeaders(typeof headers === "function" ? await headers() : headers),
  };
}

/** `fetch` refuses a user and password in the URL, so they move to the header that they stand for. */
export function moveLoginToHeader({ url, headers }: Endpoint): void {
  if (!url.username && !url.password) return;
  if (!headers.has("authorization")) headers.set("authorization", `Basic ${basicToken(url)}`);
  url.username = url.password = "";
}

export function basicToken({ username, password }: URL): string {
  return btoa(unescapeBytes(`${username}:${password}`));
}

/** Percent-encoded text as a string with a character for each byte. */
export function unescapeBytes(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

/** Text as a header's value in UTF-8. workerd encodes a header itself; the others take a byte a character. */
export function headerText(text: string): string {
  return isWorkerd() ? text : Array.from(encodeUtf8(text), (byte) => String.fromCharCode(byte)).join("");
}
