import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import type { Credentials } from "../fetch/credentials.ts";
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

/** The endpoint for one connection. `credentials` learns those that it carries. */
export async function resolveEndpoint(
  address: string | URL,
  source: HeaderSource | undefined,
  credentials: Credentials,
): Promise<Endpoint> {
  const url = parseUrl(address);
  const headers = parseHeaders(typeof source === "function" ? await source() : source);
  credentials.addFrom(url);
  if (url.username || url.password) {
    credentials.add("auth", basicToken(url));
    // A token often stands in the place of the user.
    credentials.add(url.password ? "user" : "token", unescapeBytes(url.username));
    credentials.add("password", unescapeBytes(url.password));
  }
  for (const [name, value] of headers) {
    if (name === "cookie") {
      // Most cookies are settings, such as `lang=en`, and a session's may have any name.
      for (const [, key, each] of value.matchAll(/([^=; ]+)=([^;]*)/g)) {
        credentials.add(each.length < 8 ? key : name, each);
      }
    } else if (name !== "last-event-id") credentials.add(name, value.replace(/^[a-z]+ /i, ""));
  }
  return { url, headers };
}

/** `fetch` refuses a user and password in the URL, so they move to the header that they stand for. */
export function moveLoginToHeader({ url, headers }: Endpoint): void {
  if (!url.username && !url.password) return;
  if (!headers.has("authorization")) headers.set("authorization", `Basic ${basicToken(url)}`);
  url.username = url.password = "";
}

function basicToken({ username, password }: URL): string {
  return btoa(unescapeBytes(`${username}:${password}`));
}

/** Percent-encoded text as a string with a character for each byte. */
function unescapeBytes(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

/** Text as a header's value in UTF-8. workerd encodes a header itself; the others take a byte a character. */
export function headerText(text: string): string {
  return isWorkerd() ? text : Array.from(encodeUtf8(text), (byte) => String.fromCharCode(byte)).join("");
}
