import { type TypeInformation, Types } from "../../../mod.ts";
import { MAX_DIGITS } from "../../../src/limits.ts";
import { survivesDouble } from "../values.ts";
import { noted } from "./notes.ts";

const WHOLE_TYPES: TypeInformation[] = [Types.INT, Types.LONG, Types.BIG_INT];
/** What databases commonly hold. A precision that only just fits would refuse the next file. */
const USUAL_PRECISIONS = [18, 38];
/** More places than these are those of a float, where they can be. */
const MAX_FIXED_PLACES = 6;
/** In place of a count of places, for a number that no `DECIMAL` gives back as it is. */
const UNEVEN = -1;

/** What is known of the numbers in one place. */
export class Numbers {
  /** How many digits follow each one's point. */
  #places?: number;
  #wholeDigits = 0;
  /** The position in `WHOLE_TYPES` of the first that holds all whole ones. */
  #width = 0;
  #allDoubles = true;
  #allFinite = true;

  /** Takes a number as JSON spells it, or `NaN` or an infinity. */
  add(text: string): void {
    const sign = text[0] === "-" ? 1 : 0;
    if (text[sign] > "9") {
      this.#allFinite = false;
      return;
    }
    const point = text.indexOf(".");
    const isUneven = /e|^-[0.]+$/i.test(text);
    const places = isUneven ? UNEVEN : point < 0 ? 0 : text.length - point - 1;
    const wholeDigits = (point < 0 ? text.length : point) - sign;
    this.#addPlaces(places);
    this.#wholeDigits = Math.max(this.#wholeDigits, wholeDigits);
    if (places !== 0) this.#allDoubles &&= isSpelledAsDouble(text);
    else if (wholeDigits > 9) this.#addLong(BigInt(text));
  }

  absorb(other: Numbers): void {
    if (other.#places !== undefined) this.#addPlaces(other.#places);
    this.#wholeDigits = Math.max(this.#wholeDigits, other.#wholeDigits);
    this.#width = Math.max(this.#width, other.#width);
    this.#allDoubles &&= other.#allDoubles;
    this.#allFinite &&= other.#allFinite;
  }

  /** The type that holds them with every digit. Where a fraction was never text, it is a float. */
  type(areText: boolean): TypeInformation {
    const places = this.#places ?? UNEVEN;
    if (places === 0 && this.#allFinite) return WHOLE_TYPES[this.#width];
    if (!areText) return this.#allDoubles ? Types.DOUBLE : Types.GENERIC;
    if (!this.#allFinite) return this.#allDoubles ? Types.DOUBLE : Types.ANY_OF(Types.BIG_DEC, Types.DOUBLE);
    if (this.#allDoubles && (places === UNEVEN || places > MAX_FIXED_PLACES)) return Types.DOUBLE;
    const digits = this.#wholeDigits + places;
    if (places === UNEVEN || digits > MAX_DIGITS) return Types.BIG_DEC;
    return Types.DECIMAL(USUAL_PRECISIONS.find((usual) => usual >= digits) ?? digits, places);
  }

  /** The same beside text, from which a record cannot tell a decimal, since that is a string too. */
  typeBesideText(areText: boolean): TypeInformation {
    const type = this.type(areText);
    if (type === Types.GENERIC || WHOLE_TYPES.includes(type)) return type;
    return this.#allDoubles
      ? Types.DOUBLE
      : noted(type, "In a record, these numbers are strings, as the text is.");
  }

  #addPlaces(places: number): void {
    this.#places = places === (this.#places ?? places) ? places : UNEVEN;
  }

  #addLong(value: bigint): void {
    const width = BigInt.asIntN(32, value) === value ? 0 : BigInt.asIntN(64, value) === value ? 1 : 2;
    this.#width = Math.max(this.#width, width);
    this.#allDoubles &&= Number.isSafeInteger(Number(value));
  }
}

/** Whether a program may have printed it from a double: no zero ends its fraction, but for that of `5.0`. */
function isSpelledAsDouble(text: string): boolean {
  if (/\.\d+0(e|$)/i.test(text)) return false;
  if (/e/i.test(text)) return survivesDouble(text);
  return text.length <= 15 || (survivesDouble(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER);
}
