// What the cells of one CSV column can be read as. Only spellings that are surely numbers or times count as such.
import { type TypeInformation, Types } from "../../../mod.ts";
import { noted } from "./notes.ts";
import { Numbers } from "./numbers.ts";
import { Times } from "./times.ts";

/** A file has one decimal mark and one date order. These are the two that it may have of each. */
export const HABITS = { decimalMark: [".", ","], dateOrder: ["dmy", "mdy"] } as const;
export type Habit = keyof typeof HABITS;

/** With no plus and no leading zero, which a number would drop, and no exponent that may be part of an id. */
const numberPattern = (mark: string, other: string) =>
  new RegExp(
    `^(-?)(?:(0|[1-9]\\d{0,999})|([1-9]\\d{0,2}(?:([${other} '’\u00a0\u202f])\\d{3})(?:\\4\\d{3}){0,9}))` +
      `(?:[${mark}](\\d{1,999}))?((?<=[${mark}]\\d+)[eE]\\d\\d?|[eE][+-][0-3]?\\d?\\d)?$`,
  );
const NUMBERS = [numberPattern(".", ","), numberPattern(",", ".")];
const WHOLE = /^(0|-?[1-9]\d{0,999})$/;
const FRACTION_OR_THOUSANDS = /^-?[1-9]\d{0,2}\.\d{3}$/;
const IP_ADDRESS = /^\d{1,3}(\.\d{3}){3}$/;
const YEAR_LAST = /^(?:[a-z]+,? )?(\d\d?)([-/. ]+)(\d\d?)[-/. ]+\d{4}/i;
const NULL_WORD = /^(null|none|nil|#?n\/?a|nan|\\N|-)$/i;

/** How a column reads under each of the two values of one habit. */
export interface Readings<Summary> {
  /** For each value, the summary, as long as every cell reads with it. */
  readonly under: (Summary | undefined)[];
  /** Where the first cell is that reads in only one way, and the first that needs such proof. */
  proofAt?: number;
  doubtAt?: number;
  /** It has a cell that proves its own reading only while no other in the file goes against it. */
  isWeak?: boolean;
}

export class Column {
  readonly decimalMark: Readings<Numbers> = { under: [new Numbers(), new Numbers()] };
  readonly dateOrder: Readings<Times> = { under: [new Times(), new Times()] };
  #hasValue = false;
  #hasGap = false;
  #hasNullWord = false;
  #hasSqlNull = false;
  #allBooleans = true;
  /** The delimiter by which the reader judges a cell's spelling. */
  readonly #delimiter?: string;

  constructor(delimiter?: string) {
    this.#delimiter = delimiter;
  }

  /** Takes a cell, which is null under `nullLiteral`, and its row's offset. */
  add(cell: string | null, offset: number): void {
    const text = cell?.trim();
    if (!text) return void (this.#hasGap = true);
    if (text.length <= 4 && NULL_WORD.test(text)) {
      this.#hasNullWord = true;
      this.#hasSqlNull ||= text === "\\N";
      return;
    }
    this.#hasValue = true;
    this.#allBooleans &&= /^(true|false)$/i.test(text);
    if (this.decimalMark.under.some(Boolean)) this.#addNumber(text, offset);
    if (this.dateOrder.under.some(Boolean)) this.#addTime(text, offset);
  }

  /** Whether its cells can have a say in the file's habits. */
  get isTyped(): boolean {
    return this.#hasValue && !this.#hasNullWord;
  }

  /** `choose` gives the summary that holds under the file's habits, if one does. */
  type(choose: <Summary>(readings: Readings<Summary>, habit: Habit) => Summary | undefined): TypeInformation {
    const type = this.#valueType(choose);
    // Where null is allowed, the reader takes `\N` for one that lacks its option.
    return this.#hasGap && !this.#hasSqlNull ? Types.NULLABLE(type) : type;
  }

  #valueType(choose: Parameters<Column["type"]>[0]): TypeInformation {
    if (!this.#hasValue) {
      return this.#hasNullWord ? Types.STRING : noted(Types.STRING, "Always empty, so its type is a guess.");
    }
    const open = (["decimalMark", "dateOrder"] as const).find((habit) => this[habit].under.some(Boolean));
    if (this.#hasNullWord) {
      const advice =
        "It has a word such as NA or NULL. If that means null, infer again with --option nullLiteral=WORD.";
      return open || this.#allBooleans ? noted(Types.STRING, advice) : Types.STRING;
    }
    if (this.#allBooleans) return Types.BOOLEAN;
    const type = choose(this.decimalMark, "decimalMark")?.type(true) ??
      choose(this.dateOrder, "dateOrder")?.type();
    if (type || !open) return type ?? Types.STRING;
    const choices = HABITS[open].map((value) => `${open}=${value}`).join(" or ");
    return noted(
      Types.STRING,
      `The file does not settle how to read it: infer again with --option ${choices}`,
    );
  }

  #addNumber(text: string, offset: number): void {
    const readings = this.decimalMark;
    const { under } = readings;
    if (WHOLE.test(text)) return under.forEach((numbers) => numbers?.add(text));
    const matches = NUMBERS.map((pattern) => IP_ADDRESS.test(text) ? null : pattern.exec(text));
    matches.forEach((match, i) => {
      if (!match || (match[3] && match[6])) return void (under[i] = undefined);
      const [, sign, plain, grouped, , fraction, exponent = ""] = match;
      under[i]?.add(
        sign + (plain ?? grouped.replace(/\D/g, "")) + (fraction ? `.${fraction}` : "") + exponent,
      );
    });
    const [withPoint, withComma] = matches;
    if (withPoint?.[6] && !withPoint[5]) return;
    if (this.#isOwnProof(text)) {
      readings.isWeak = true;
      readings.proofAt ??= offset;
    } else if (!withPoint !== !withComma && (withPoint ?? withComma)![5]) readings.proofAt ??= offset;
    // Digits in groups may as well be a list or a telephone number.
    else readings.doubtAt ??= offset;
  }

  /** As the reader has it: programs write `1.234`, and between commas they pad it too. */
  #isOwnProof(text: string): boolean {
    if (!FRACTION_OR_THOUSANDS.test(text)) return false;
    return this.#delimiter === "," || (this.#delimiter !== ";" && !text.endsWith("0"));
  }

  #addTime(text: string, offset: number): void {
    const readings = this.dateOrder;
    const { under } = readings;
    const [, first, separator, second] = YEAR_LAST.exec(text) ?? [];
    under.forEach((times, i) => {
      times?.add(text, HABITS.dateOrder[i]);
      if (times?.isRuledOut) under[i] = undefined;
    });
    if (!first || +first === +second) return;
    if (+first > 12 || +second > 12) readings.proofAt ??= offset;
    else if (separator.startsWith(".") && this.#delimiter === ";") {
      readings.isWeak = true;
      readings.proofAt ??= offset;
    } else readings.doubtAt ??= offset;
  }
}
