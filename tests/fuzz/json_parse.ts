// `JSON.parse` as the judge of what is JSON.
import { assertSame } from "./oracles.ts";
import type { Outcome } from "./subject.ts";

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** The input as text, without the byte-order mark that we allow before a message, and with 0 for a bare NaN or infinity. */
export function textOf(input: Uint8Array): string | undefined {
  try {
    const text = decoder.decode(input).replace(/^[ \t\r\n]*\ufeff/, "");
    return text.replace(/("(?:[^"\\]|\\.)*")|-?Infinity|NaN/g, (_, string) => string ?? " 0 ");
  } catch {
    return undefined;
  }
}

export function parsed(text?: string): { value: unknown } | undefined {
  try {
    return { value: JSON.parse(text!) };
  } catch {
    return undefined;
  }
}

/** A message is malformed just when `JSON.parse` says so. A blank one, and one past a limit, are neither. */
export function assertValidity(input: Uint8Array, { errors: [error] }: Outcome): void {
  const text = textOf(input);
  if (error?.code === "too_large" || /^[ \t\r\n]*$/.test(text ?? "not text")) return;
  assertSame("JSON.parse disagrees about what is valid", error?.code !== "malformed", Boolean(parsed(text)));
}

/** What `JSON.parse` would have made of an untyped value. */
export function rounded(value: unknown): unknown {
  if (typeof value === "bigint") return Number(value);
  if (typeof value === "number" && !Number.isFinite(value)) return 0;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(rounded);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, rounded(each)]));
}

/** Whether the text is JSON values back to back. `JSON.parse` says where the first one ends. */
function isSequence(text: string): boolean {
  while (!/^[ \t\r\n\ufeff]*$/.test(text)) {
    try {
      JSON.parse(text = text.replace(/^[ \t\r\n\ufeff]+/, ""));
      return true;
    } catch (error) {
      const end = /after JSON at position (\d+)/.exec((error as Error).message);
      if (!end) return false;
      text = text.slice(Number(end[1]));
    }
  }
  return true;
}

/** A JSON document is never malformed or cut to `Framing.json()`, and what that accepts is JSON. */
export function assertFramedValidity(input: Uint8Array, { errors }: Outcome): void {
  const text = textOf(input);
  const broken = errors.some(({ code }) => code === "malformed" || code === "truncated");
  if (broken && parsed(text)) throw new Error("JSON.parse takes what the framing refuses");
  if (!errors.length && !isSequence(text ?? "not text")) {
    throw new Error("JSON.parse refuses what the framing takes");
  }
}
