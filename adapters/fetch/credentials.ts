// The one rule for what an error may quote: anything but a credential.
import { encodeUtf8 } from "../../src/bytes/utf8.ts";
import { DeserializationError } from "../../src/errors.ts";
import type { DeserializationSchema } from "../../src/schema/deserialization_schema.ts";
import type { Batch } from "../../src/stream/batch.ts";
import { Driver } from "../../src/stream/driver.ts";
import type { DriverOptions } from "../../src/stream/driver_options.ts";
import { released } from "../../src/stream/rejection.ts";
import type { Source } from "../../src/stream/source.ts";

const NAMES =
  "auth|authorization|token|secret|key|pass|password|pwd|sig|signature|cookie|credential|session|jwt";
const CREDENTIAL_NAME = /* @__PURE__ */ RegExp(`(${NAMES})(.?id)?$`, "i");
/** Letters and digits mixed as in a generated key, and as in no word, number or ticker. */
const GENERATED = /\d[a-z]+\d+[a-z]+\d|(?=\d{0,15}[a-z])(?=[a-z]{0,15}\d)[a-z\d]{16}/i;
/** A value that the text itself calls a credential, as in `Bearer x`, `"token":"x"` and `API key provided: x`. */
const LABELLED = /* @__PURE__ */ RegExp(
  `((?:bearer|basic|${NAMES})(?: \\w{1,9}:)?[\\\\"':= ]{1,6})((?=[\\w.~+/%-]{0,15}\\d)[\\w.~+/%-]{8,}|[\\w.~+/%-]{16,})(?!\\w)`,
  "gi",
);
/** How the keys of OpenAI, Anthropic, Stripe, GitHub, Slack and Google begin, and every JWT. */
const PREFIXED = /\b(?:sk[-_]|gh[pousr]_|xox.-|AIza|eyJ)[\w.-]{8,}/g;
/** A shorter credential turns up inside other words by chance. */
const DISTINCT_LENGTH = 8;

/** The credentials that a request is known to have carried. */
export class Credentials {
  /** Credentials by their name. */
  readonly #named: string[] = [];
  /** Credentials by their look. Data may hold these for good reason, as the id of what was asked for. */
  readonly #generated: string[] = [];

  add(name: string, value: string): void {
    const isNamed = CREDENTIAL_NAME.test(name);
    if (!value || !(isNamed || GENERATED.test(value))) return;
    (isNamed ? this.#named : this.#generated).push(value, encodeURIComponent(value.toWellFormed()));
  }

  addFrom(url: URL | null): this {
    for (const [name, value] of url?.searchParams ?? []) {
      this.add(name, value || (GENERATED.test(name) ? name : ""));
    }
    for (const segment of url?.pathname.split("/") ?? []) this.add("", segment);
    return this;
  }

  /** An error in a server's or a runtime's words, which may also quote credentials that are not known here. */
  maskReport(error: DeserializationError): DeserializationError {
    const known = [...this.#named, ...this.#generated];
    return rewrite(error, (text) =>
      maskKnown(text, known).replace(PREFIXED, "***")
        .replace(LABELLED, (all, label, value) => /[a-z]/i.test(value) ? `${label}***` : all));
  }

  /** A bad message may be stored and read again, so it is changed only for a credential that is beyond doubt. */
  mask(error: DeserializationError): DeserializationError {
    if (error.code === "remote") return this.maskReport(error);
    const known = this.#named.filter(({ length }) => length >= DISTINCT_LENGTH);
    return known.length ? rewrite(error, (text) => maskKnown(text, known)) : error;
  }
}

/** A driver whose errors hold no credential. */
export class MaskingDriver<T> extends Driver<T> {
  readonly #credentials: () => Credentials;

  constructor(
    source: Source,
    schema: DeserializationSchema<T>,
    options: DriverOptions<T> = {},
    credentials: () => Credentials,
  ) {
    const { onError } = options;
    const masked = typeof onError === "function" &&
      ((error: DeserializationError) => onError(credentials().mask(error)));
    super(source, schema, masked ? { ...options, onError: masked } : options);
    this.#credentials = credentials;
  }

  override read(): Promise<Batch<T> | undefined> {
    return super.read().catch((error) => {
      throw error instanceof DeserializationError ? this.#credentials().mask(error) : error;
    });
  }
}

function maskKnown(text: string, secrets: string[]): string {
  for (const secret of secrets) {
    const escape = (part: string) => part.replace(/\W/g, "\\$&");
    const start = escape(secret.slice(0, DISTINCT_LENGTH));
    const rest = secret.slice(DISTINCT_LENGTH);
    // A quotation may be clipped inside the secret, with dots or at the end of the text.
    const clipped = RegExp(`${start}(\\S{0,${rest.length}}?)(?=\\.\\.\\.|$)`, "g");
    text = secret.length < DISTINCT_LENGTH
      ? text.replace(RegExp(`(?<!\\w)${start}(?!\\w)`, "g"), "***")
      : text.replaceAll(secret, "***").replace(clipped, (all, more) => rest.startsWith(more) ? "***" : all);
  }
  return text;
}

function rewrite(error: DeserializationError, change: (text: string) => string): DeserializationError {
  const { code, path, incomplete, context, bytes } = error;
  const text = new TextDecoder().decode(bytes);
  const [reason, body] = [error.reason, text].map(change);
  if (reason === error.reason && body === text) return error;
  // The cause is left out, since it was made from the same text.
  return released(
    new DeserializationError(code, reason, {
      path: path && change(path),
      bytes: body === text ? bytes : encodeUtf8(body),
      incomplete,
      context,
    }),
  );
}
