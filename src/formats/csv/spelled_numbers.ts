// Numbers as people and spreadsheets spell them, brought into the one spelling that the exact parsers take.
import { COMMA, DOT } from "../../bytes/ascii.ts";
import { textParser } from "../../types/from_text.ts";
import { MAX_DIGITS, tooManyDigits } from "../../limits.ts";
import { TRAITS } from "../../types/kinds.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import { TypeInformation } from "../../types/type_information.ts";
import { NONE, SEMICOLON } from "./dialect.ts";
import { Doubt, type Habits } from "./habits.ts";
import type { CsvReadingOptions } from "./options.ts";

const NUMBER = /^([+-]?)([\d.,' ]+)(e[+-]?\d+)?$/i;
const UNIT = /[\p{Sc}%]|\d\s+\p{L}/u;
/** In threes, or in twos and a last three as in India. */
const GROUPED = /^[1-9]\d{0,2}(\D)(?:\d{3}\1)*\d{3}$|^[1-9]\d?(?:,\d\d)+,\d{3}$/;
/** A spreadsheet rounds a whole number to `1.23457E+11` from this exponent on. */
const SHORTENED_FROM = 11;
/** A fraction that is a whole number in groups too, where the decimal mark is a comma. */
const PLAIN_OR_GROUPED = /^-?[1-9]\d{0,2}\.\d{3}$/;

/**
 * Whether a number such as `1.234` needs proof that its point is a decimal one. Programs write it so, and
 * between commas they also pad it, as in `2.500`. Semicolons are the sign of a spreadsheet with a decimal comma.
 */
export function isDoubtful(text: string, delimiter: number): boolean {
  return delimiter !== COMMA && PLAIN_OR_GROUPED.test(text) &&
    (delimiter === SEMICOLON || text.endsWith("0"));
}

/** A `DOUBLE` that refuses a whole number which it would round, as a validator's `number` must. */
export const UNROUNDED: TypeInformation = /* @__PURE__ */ new TypeInformation({ kind: "DOUBLE" });

/** Where a number stands. In a list it has no groups, and alone in one its comma may part two elements. */
export type Place = "cell" | "element" | "only element";

/** Returns what reads a number of `type` from text that has no space around it. */
export function numberReader(
  type: TypeInformation,
  { decimalMark }: CsvReadingOptions,
  place: Place,
): (text: string, habits: Habits) => unknown {
  const { number } = TRAITS[type.shape.kind];
  const whole = number === "integer";
  const parse = textParser(type)!;
  const name = String(type);
  const listAdvice = place === "cell" ? undefined : "see arrayDelimiter, which parts the elements of a list";

  /** The mark that a number with two readings has whatever the rest of the file says, if it has one. */
  const ownMark = (text: string, body: string, { delimiter }: Habits): number => {
    const isPlain = PLAIN_OR_GROUPED.test(text);
    if (!whole) return isPlain && !isDoubtful(text, delimiter) ? DOT : NONE;
    // A program's `1.234` is a fraction in the wrong column, and `1,000` is whole both ways.
    if ((isPlain && delimiter !== SEMICOLON) || body.endsWith("000")) return NONE;
    return body.includes(",") ? DOT : COMMA;
  };

  return (text, habits) => {
    const refuse = (advice = listAdvice) => new Mismatch(name, show(text), advice);
    const doubt = (advice: string) => new Doubt(name, show(text), advice);
    if (text.length > 2 * MAX_DIGITS) throw tooManyDigits();
    if (!/[\d０-９]/.test(text)) return (number === "float" ? nonFinite(text) : undefined) ?? refuse();
    const [, sign, body, exponent = ""] = NUMBER.exec(plainSigns(text)) ?? [];
    if (!body) return refuse(UNIT.test(text) ? "its unit would be lost" : undefined);

    const grouped = place === "cell" && !exponent;
    const withPoint = readWith(".", body, grouped);
    const withComma = readWith(",", body, grouped);
    if (!withPoint && !withComma) return refuse();
    let mark = withPoint === withComma ? NONE : withPoint ? DOT : COMMA;
    const mayBeTwo = place === "only element" && mark === COMMA;
    if (mayBeTwo || (withPoint && withComma && mark !== NONE)) {
      mark = decimalMark || mayBeTwo ? NONE : ownMark(text, body, habits);
      if (mark === NONE) mark = habits.mark;
      if (mark === NONE && habits.onTrial) mark = withPoint && !(whole && body.includes(".")) ? DOT : COMMA;
      if (mark === NONE) {
        habits.wantsMark = true;
        if (mayBeTwo) return doubt("it could be one number or two: set arrayDelimiter or decimalMark");
        return doubt(`it could be ${withPoint} or ${withComma}: set decimalMark to "." or ","`);
      }
    }
    const digits = mark === COMMA ? withComma : withPoint;
    if (!digits) return refuse();
    const power = Number(exponent.slice(1));
    if (whole && power >= SHORTENED_FROM && digits.replace(".", "").length <= power) {
      return refuse("a spreadsheet may have rounded it; save the column as text");
    }

    const value = parse(sign + digits + exponent);
    if (value instanceof Mismatch) return refuse();
    if (
      type === UNROUNDED && /^\d{16,}$/.test(digits + exponent) &&
      BigInt(sign + digits) !== BigInt(value as number)
    ) {
      return refuse("a number would round it; take a bigint");
    }
    if (mark === NONE || mark === habits.mark) return value;
    if (habits.mark === NONE) {
      habits.mark = mark;
      return value;
    }
    const other = `"${String.fromCharCode(habits.mark)}"`;
    return doubt(
      decimalMark ? `decimalMark is ${other}` : `other cells have ${other} as decimal mark: set decimalMark`,
    );
  };
}

function plainSigns(text: string): string {
  if (/^-?[\w.,]+$/.test(text)) return text;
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
function readWith(mark: string, body: string, grouped: boolean): string | undefined {
  const [whole, fraction, more] = body.split(mark);
  if (more !== undefined || /\D/.test(fraction ?? "")) return;
  if (/\D/.test(whole) && !(grouped && GROUPED.test(whole))) return;
  return whole.replace(/\D/g, "") + (fraction === undefined ? "" : `.${fraction}`);
}

function nonFinite(text: string): number | undefined {
  if (/^nan$/i.test(text)) return NaN;
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
}
