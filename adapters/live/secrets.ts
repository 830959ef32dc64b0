import { DeserializationError } from "../../src/errors.ts";
import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import { basicToken, type Endpoint, unescapeBytes } from "./endpoint.ts";

const CREDENTIAL_NAME = /auth|token|secret|key|pass|sig(nature)?$|cookie|credential|session|jwt/i;
const PUBLIC_HEADER = /^(accept.*|content-type|last-event-id|origin|user-agent)$/;
/** This much of a secret is hidden wherever it stands, since a quotation may have been clipped. */
const PIECE_LENGTH = 8;
/** A shorter value, such as `limit=100`, would match by chance, and only its name can make it a secret. */
const MIN_SUSPECT_LENGTH = 6;
const MIN_PATH_TOKEN_LENGTH = 16;

/** What a connection's URL and headers hold, to keep it out of errors even when the server quotes it back. */
export class Secrets {
  /** Values that are credentials by their name. */
  readonly #credentials: string[] = [];
  /** Every other value, since any of them may be one. */
  readonly #suspects: string[] = [];

  /** Takes in the values of a URL and its headers. */
  learn({ url, headers }: Endpoint): void {
    if (url.username || url.password) {
      this.add("auth", basicToken(url));
      // A token often stands in the place of the user.
      this.add(url.password ? "user" : "token", unescapeBytes(url.username));
      this.add("password", unescapeBytes(url.password));
    }
    for (const [name, value] of url.searchParams) this.add(name, value || name);
    for (const segment of url.pathname.split("/")) {
      if (segment.length >= MIN_PATH_TOKEN_LENGTH) this.add("path", segment);
    }
    for (const [name, value] of headers) {
      if (PUBLIC_HEADER.test(name)) continue;
      const values = name === "cookie" ? value.split(/(?:^|;)[^=]*=/) : [value.replace(/^[a-z]+ /i, "")];
      for (const each of values) this.add(name, each);
    }
  }

  add(name: string, value: string): void {
    const forms = [value, encodeURIComponent(value.toWellFormed())];
    if (value && CREDENTIAL_NAME.test(name)) this.#credentials.push(...forms);
    else if (value.length >= MIN_SUSPECT_LENGTH) this.#suspects.push(...forms);
  }

  /** An error about the connection or from the server, with every value hidden. */
  hideInReport(error: DeserializationError): DeserializationError {
    return hide(error, [...this.#credentials, ...this.#suspects]);
  }

  /**
   * An error about a bad message. Its bytes may be stored and read again, and often hold what the URL asked
   * for, so they are changed only if a whole credential is in them.
   */
  hideInData(error: DeserializationError): DeserializationError {
    const long = this.#credentials.filter((secret) => secret.length >= MIN_SUSPECT_LENGTH);
    if (long.length === 0) return error;
    const text = error.reason + new TextDecoder().decode(error.bytes);
    const quoted = long.filter((secret) => text.includes(secret));
    return quoted.length ? hide(error, quoted) : error;
  }
}

function hide(error: DeserializationError, secrets: string[]): DeserializationError {
  const text = new TextDecoder().decode(error.bytes);
  const [reason, body] = [error.reason, text].map((each) => mask(each, secrets));
  if (reason === error.reason && body === text) return error;
  const { code, path, incomplete, context } = error;
  // The cause is left out, since it was made from the same text.
  return new DeserializationError(code, reason, {
    path: path && mask(path, secrets),
    bytes: body === text ? error.bytes : encodeUtf8(body),
    incomplete,
    context,
  });
}

function mask(text: string, secrets: string[]): string {
  const pieces = new Set<string>();
  const short = [];
  for (const secret of secrets) {
    if (secret.length < PIECE_LENGTH) short.push(secret.replace(/\W/g, "\\$&"));
    for (let end = PIECE_LENGTH; end <= secret.length; end++) {
      pieces.add(secret.slice(end - PIECE_LENGTH, end));
    }
  }
  let masked = "";
  let shownFrom = 0;
  for (let at = 0; at + PIECE_LENGTH <= text.length; at++) {
    if (!pieces.has(text.slice(at, at + PIECE_LENGTH))) continue;
    if (at >= shownFrom) masked += `${text.slice(shownFrom, at)}***`;
    shownFrom = at + PIECE_LENGTH;
  }
  masked += text.slice(shownFrom);
  return short.length
    ? masked.replace(new RegExp(`(?<!\\w)(${short.join("|")})(?!\\w)`, "g"), "***")
    : masked;
}
