// MySQL's log holds an ENUM as its position and a SET as its bits. Canal passes those on, with the names beside them.
import { Mismatch, show } from "../../types/mismatch.ts";
import { charge, ELEMENT, STRING } from "../../weight.ts";
import { Unsettled } from "./columns.ts";

/** An ENUM or SET column. TiCDC leaves the names out unless it is asked for them. */
export interface Choices {
  readonly isSet: boolean;
  readonly names?: readonly string[];
  /** It is an ENUM such as `enum('0','1')`. */
  readonly namesAreNumbers: boolean;
}

const DECLARATION = /^(enum|set)\s*(\(|$)/i;
const ESCAPES: Readonly<Record<string, string>> = {
  "''": "'",
  "\\\\": "\\",
  "\\n": "\n",
  "\\r": "\r",
  "\\0": "\0",
};
/** JDBC's CHAR and VARCHAR. Under these, a number that could be one of the names is that name. */
const TEXT_TYPES: readonly unknown[] = [1, 12];

/** What a column's entries in `mysqlType` and `sqlType` say, if it comes as numbers that stand for names. */
export function choicesOf(mysqlType: unknown, sqlType: unknown): Choices | undefined {
  if (typeof mysqlType !== "string") return;
  const [, kind, hasNames] = DECLARATION.exec(mysqlType) ?? [];
  if (!kind) return;
  const isSet = kind.toLowerCase() === "set";
  const names = hasNames ? namesIn(mysqlType) : undefined;
  const hasNumbers = names?.some((name) => /^-?\d+$/.test(name));
  if (hasNumbers !== false && TEXT_TYPES.includes(sqlType)) return;
  return { isSet, names, namesAreNumbers: !isSet && !!hasNumbers };
}

function namesIn(declaration: string): string[] {
  const names = [];
  for (let open = declaration.indexOf("'"); open >= 0;) {
    let close = declaration.indexOf("'", open + 1);
    while (close >= 0 && declaration[close + 1] === "'") close = declaration.indexOf("'", close + 2);
    if (close < 0) break;
    charge(ELEMENT + STRING + close - open);
    names.push(declaration.slice(open + 1, close).replace(/''|\\[\\nr0]/g, (escape) => ESCAPES[escape]));
    open = declaration.indexOf("'", close + 1);
  }
  return names;
}

/** The names that a value stands for: one for an ENUM, and any number for a SET. */
export function namesOf(sent: string, { isSet, names }: Choices): string[] | Mismatch {
  const asNames = () => !isSet ? [sent] : sent ? sent.split(",") : [];
  if (!/^-?\d{1,20}$/.test(sent)) return asNames();
  if (!names) {
    const advice =
      "mysqlType lacks the names: set TiCDC's content-compatible=true, or read the number as an integer";
    return new Unsettled(isSet ? "the names in a SET" : "the name in an ENUM", show(sent), advice);
  }
  // Java's long is negative if the last of 64 names is in the set.
  const number = isSet && names.length === 64 ? BigInt.asUintN(64, BigInt(sent)) : BigInt(sent);
  if (isSet && number >> BigInt(names.length) === 0n) return names.filter((_, i) => number >> BigInt(i) & 1n);
  // Position 0 is the empty text that MySQL stores for a name that it does not know.
  if (!isSet && number >= 0 && number <= names.length) return [names[Number(number) - 1] ?? ""];
  return names.includes(sent)
    ? [sent]
    : new Mismatch(`a number for some of ${names.length} names`, show(sent));
}
