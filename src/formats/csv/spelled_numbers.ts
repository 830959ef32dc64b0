// Numbers as people and spreadsheets spell them, brought into the one spelling that the exact parsers take.
import { COMMA, DOT } from "../../bytes/ascii.ts";
import { textParser } from "../../types/from_text.ts";
import { MAX_DIGITS, tooManyDigits } from "../../limits.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { type Column, DECIMAL_COMMA, DECIMAL_POINT, type Shown } from "./column.ts";
import { SEMICOLON } from "./dialect.ts";

const NUMBER = /^([+-]?)([\d.,' ]+)(e[+-]?\d+)?$/i;
/** In threes, or in twos and a last three as in India. */
const GROUPED = /^[1-9]\d{0,2}(\D)(?:\d{3}\1)*\d{3}$|^[1-9]\d?(?:,\d\d)+,\d{3}$/;
/** A spreadsheet rounds a whole number to `1.23457E+11` from this exponent on. */
const SHORTENED_FROM = 11;

/** Returns what reads a number of `type` from text that has no space around it. */
export function numberReader(
  type: TypeInformation,
  decimalMark?: "." | ",",
): (text: string, column: Column) => unknown {
  const { kind } = type.shape;
  const parse = textParser(type)!;
  const floating = kind === "FLOAT" || kind === "DOUBLE";
  const whole = /BYTE|SHORT|INT|LONG/.test(kind);
  const given = decimalMark && (decimalMark === "." ? DECIMAL_POINT : DECIMAL_COMMA);

  return (text, column) => {
    const refuse = (advice?: string) => new Mismatch(String(type), show(text), advice);
    if (text.length > 2 * MAX_DIGITS) throw tooManyDigits();
    const [, sign, body, exponent = ""] = NUMBER.exec(plainSigns(text)) ?? [];
    if (!body) return (floating ? nonFinite(text) : undefined) ?? refuse(adviceFor(text));

    // No one groups the digits before an exponent.
    const read = (mark: "." | ",") =>
      exponent && /\D/.test(body.replace(mark, "")) ? undefined : readWith(mark, body);
    const withPoint = read(".");
    const withComma = read(",");
    if (!withPoint && !withComma) return refuse();
    const ambiguous = !given && withPoint !== withComma && withPoint !== undefined && withComma !== undefined;
    const mark = given ??
      (ambiguous ? chooseMark(body, column, whole) : withPoint ? DECIMAL_POINT : DECIMAL_COMMA);
    if (!mark) return refuse(`it could be ${withPoint} or ${withComma}: set decimalMark to "." or ","`);
    const digits = mark === DECIMAL_POINT ? withPoint : withComma;
    if (!digits) return refuse(`decimalMark is "${decimalMark}"`);
    if (column.habits.assumedPoint && mark === DECIMAL_COMMA) {
      return refuse("an earlier number such as 1.234 was read with a decimal point: set decimalMark");
    }
    const power = Number(exponent.slice(1));
    if (whole && power >= SHORTENED_FROM && digits.replace(".", "").length <= power) {
      return refuse("a spreadsheet may have rounded it; save the column as text");
    }

    const value = parse(sign + digits + exponent);
    if (value instanceof Mismatch) {
      return refuse(ambiguous ? "if that is grouped, set decimalMark" : undefined);
    }
    const tells = withPoint !== withComma && !(ambiguous && whole);
    if (tells && !(column.marks & mark)) learn(column, mark, ambiguous);
    return value;
  };
}

/** An amount's value, whatever its unit, or NaN. It guesses at `1,234`, so it must never become a record's. */
export function roughAmount(text: string, likelyMark: "." | ","): number {
  if (text.length > MAX_DIGITS) return NaN;
  const [, sign, body, exponent = ""] = NUMBER.exec(plainSigns(text.replace(/[\p{Sc}%]/gu, "").trim())) ?? [];
  const digits = body && (readWith(likelyMark, body) ?? readWith(likelyMark === "." ? "," : ".", body));
  return digits ? Number(sign + digits + exponent) : NaN;
}

function plainSigns(text: string): string {
  if (/^-?[\d.,]+$/.test(text)) return text;
  return text
    .replace(/[\uff01-\uff5e]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/[\u00a0\u2009\u202f]/g, " ")
    .replaceAll("\u2019", "'")
    .replace(/[\u200e\u200f]/g, "")
    .replace(/[\u2013\u2212]/g, "-")
    // In a price such as `12,-` the dash is no sign: it stands for the cents.
    .replace(/(?<=\d[.,])--?$/, "00")
    .replace(/^\(([\d.,].*)\)$/, "-$1")
    .replace(/^([\d.,](?:.*\d)?) ?([+-])$/, "$2$1")
    .replace(/^([+-]) /, "$1");
}

/** The digits, with a point before any fraction, if `mark` can be the decimal mark. */
function readWith(mark: string, body: string): string | undefined {
  const [whole, fraction, more] = body.split(mark);
  if (more !== undefined || /\D/.test(fraction ?? "") || (/\D/.test(whole) && !GROUPED.test(whole))) return;
  return whole.replace(/\D/g, "") + (fraction === undefined ? "" : `.${fraction}`);
}

/** For a number such as `1,234` or `1.234`: the mark that the stream so far makes certain enough, or 0. */
function chooseMark(body: string, { marks, habits }: Column, whole: boolean): Shown {
  const own = body.includes(".") ? DECIMAL_POINT : DECIMAL_COMMA;
  // Semicolons are what spreadsheets write where the decimal mark is a comma.
  const pointIsUsual = habits.delimiter !== SEMICOLON;
  const isOne = (shown: Shown) => shown === DECIMAL_POINT || shown === DECIMAL_COMMA;
  if (isOne(marks)) return marks;
  if (marks) return pointIsUsual && own === DECIMAL_POINT ? own : 0;
  if (whole) {
    if (isOne(habits.marks)) return habits.marks;
    if (pointIsUsual && own === DECIMAL_COMMA) return DECIMAL_POINT;
    if (body.endsWith("000")) return 0; // Both readings are whole numbers.
    return pointIsUsual || own === DECIMAL_COMMA ? DECIMAL_POINT : DECIMAL_COMMA;
  }
  // Columns can differ, so another one is not trusted to make this number a thousand times larger,
  // unless the delimiter says the same.
  if (habits.marks === own) return own;
  if (habits.marks & DECIMAL_COMMA) return 0;
  if (own === DECIMAL_POINT) return pointIsUsual ? own : 0;
  return habits.delimiter === COMMA ? habits.marks : 0;
}

function learn(column: Column, mark: Shown, assumed: boolean): void {
  column.habits.assumedPoint ||= assumed && column.habits.marks === 0;
  column.marks |= mark;
  if (!assumed) column.habits.marks |= mark;
  column.settledMark = column.marks === DECIMAL_POINT ? DOT : column.marks === DECIMAL_COMMA ? COMMA : -1;
}

function nonFinite(text: string): number | undefined {
  if (/^nan$/i.test(text)) return NaN;
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
}

function adviceFor(text: string): string | undefined {
  if (/\d/.test(text) && /[\p{Sc}%]|\d\s+\p{L}/u.test(text)) return "its unit would be lost";
}
