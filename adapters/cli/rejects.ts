import { closeSync, fstatSync, openSync, statSync, writeFileSync } from "node:fs";
import { isUtf8 } from "node:buffer";
import type { DeserializationError } from "../../mod.ts";
import { decodeUtf8 } from "../../src/bytes/utf8.ts";
import { toBase64 } from "../../src/text/base64.ts";
import { type Arguments, asUsage, UsageError } from "./arguments.ts";

/** The file that keeps bad messages, a line of JSON each. */
export class Rejects {
  readonly #file: number;

  constructor(path: string, { source, type }: Arguments) {
    const there = asUsage(() => statSync(path, { bigint: true, throwIfNoEntry: false }));
    const isThere = (other?: string) => {
      if (other === undefined || /^https?:/i.test(other)) return false;
      const stats = other === "-" ? fstatSync(0, { bigint: true }) : statSync(other, { bigint: true });
      return stats.dev === there?.dev && stats.ino === there.ino;
    };
    if (there?.isFile() && [source, type].some(isThere)) {
      throw new UsageError(`--rejects would overwrite ${path}, which is being read`);
    }
    this.#file = asUsage(() => openSync(path, "w"));
  }

  keep({ index, offset, line, code, path, reason, bytes }: DeserializationError): void {
    const content = bytes && { text: isUtf8(bytes) ? decodeUtf8(bytes) : undefined, bytes: toBase64(bytes) };
    writeFileSync(this.#file, JSON.stringify({ index, offset, line, code, path, reason, ...content }) + "\n");
  }

  close(): void {
    closeSync(this.#file);
  }
}
