import { type TypeInformation, Types } from "../../../mod.ts";
import type { DateOrder } from "../../../src/text/spelled_times.ts";
import { textParser } from "../../../src/types/from_text.ts";
import { Mismatch } from "../../../src/types/mismatch.ts";
import { noted } from "./notes.ts";

type TimeKind = "INSTANT" | "LOCAL_DATE" | "LOCAL_TIME" | "LOCAL_DATE_TIME";

/** The usual spelling on a day that every month has, which needs no parser to be sure of. */
const SURE =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])([T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(Z)?)?$/;
/** `12:30` may be minutes and seconds, or a score. */
const TIME_OF_DAY = /^\d\d:\d\d:\d\d([.,]\d+)?$|^\d\d?:\d\d(:\d\d)?\s?[AP]M$/i;
/** `20260314` may be an id, and `1.2.2026` a version. */
const LIKE_OTHER = /^\d+$|^(?!\d\d\.\d\d\.\d{4}$)[\d. ,]+$/;
const IN_UTC = /[:T][\d:.,]+\s?([AP]M )?(Z|UTC|GMT|(UTC|GMT)?[+-]00(:?00)?)( UTC| \d{4})?$/i;
const NANOSECONDS = /:\d\d[.,]\d{6}0*[1-9]/;

/** Whether the texts in one place are all times of one kind. */
export class Times {
  /** `null` once they are not. */
  #kind?: TimeKind | null;
  #hasZones = false;
  #hasNanoseconds = false;

  get areTimes(): boolean {
    return !!this.#kind && !this.#hasZones;
  }

  get isRuledOut(): boolean {
    return this.#kind === null;
  }

  get hasNanoseconds(): boolean {
    return this.#hasNanoseconds && this.areTimes;
  }

  add(text: string, order?: DateOrder): void {
    if (this.#kind === null) return;
    const sure = SURE.exec(text);
    const kind = !sure
      ? kindOf(text, order)
      : sure[2]
      ? "INSTANT"
      : sure[1]
      ? "LOCAL_DATE_TIME"
      : "LOCAL_DATE";
    this.#addKind(kind);
    this.#hasZones ||= !sure && kind === "INSTANT" && !IN_UTC.test(text);
    this.#hasNanoseconds ||= NANOSECONDS.test(text);
  }

  absorb(other: Times): void {
    if (other.#kind !== undefined) this.#addKind(other.#kind);
    this.#hasZones ||= other.#hasZones;
    this.#hasNanoseconds ||= other.#hasNanoseconds;
  }

  /** `STRING`, unless a type for times would lose nothing. */
  type(): TypeInformation {
    if (!this.#kind) return Types.STRING;
    if (!this.#hasZones) return Types[this.#kind];
    return noted(Types.STRING, "Times with a zone, which Types.INSTANT would read but not keep.");
  }

  #addKind(kind: TimeKind | null): void {
    this.#kind = this.#kind === undefined || this.#kind === kind ? kind : null;
  }
}

function kindOf(text: string, order?: DateOrder): TimeKind | null {
  if (text.length > 100 || !/\d/.test(text) || LIKE_OTHER.test(text)) return null;
  const candidates: TimeKind[] = TIME_OF_DAY.test(text)
    ? ["LOCAL_TIME"]
    : /:|\dT\d/i.test(text)
    ? ["LOCAL_DATE_TIME", "INSTANT"]
    : ["LOCAL_DATE"];
  return candidates.find((kind) => !(textParser(Types[kind], order)!(text) instanceof Mismatch)) ?? null;
}
