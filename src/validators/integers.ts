// With no type, an integer is read as a number while that is safe, and as a bigint beyond. A validator says which
// of the two it wants, and gets that wherever it is exact. So it does a `Date`.
import { Mismatch } from "../types/mismatch.ts";
import { isTemporal } from "../types/times.ts";
import {
  type ContainerForm,
  containersFor,
  type Form,
  formsAt,
  hasType,
  type Outline,
  presentForms,
  type ValueForm,
} from "./outline.ts";

/** The value with its integers as `forms` want them, or a mismatch. What changes is copied. */
export function fitIntegers(value: unknown, forms: readonly Form[]): unknown {
  if (typeof value === "number") {
    return Number.isSafeInteger(value) && wantsBigInt(forms) ? BigInt(value) : value;
  }
  if (typeof value === "bigint") return fitBigInt(value, forms);
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  return isFlatAndFit(value, forms) ? value : fitParts(value, forms);
}

/** The usual record, which this tells with nothing allocated. */
function isFlatAndFit(value: object, forms: readonly Form[]): boolean {
  const form = forms[0];
  if (forms.length !== 1 || form.is !== "object" || Array.isArray(value) || holdsBigInt(form)) return false;
  for (const key in value) if (mayChange((value as Record<string, unknown>)[key], true)) return false;
  return true;
}

function fitParts(value: object, forms: readonly Form[]): unknown {
  const containers = containersFor(value, forms);
  if (!containers.length) return hasType(forms, "date") ? fitTime(value) : value;
  const keepsNumbers = !containers.some(holdsBigInt);
  let fitted = value as Record<string, unknown>;
  const fitPart = (key: string | number, part: unknown): void => {
    if (fitted instanceof Mismatch) return;
    const made = fitIntegers(part, formsAt(containers, `${key}`));
    if (made instanceof Mismatch) fitted = made.under(key) as never;
    else if (!Object.is(made, part)) {
      if (fitted === value) fitted = Array.isArray(value) ? [...value] as never : { ...value };
      fitted[key] = made;
    }
  };
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) if (mayChange(value[i], keepsNumbers)) fitPart(i, value[i]);
  } else {
    for (const key in value) {
      const part = (value as Record<string, unknown>)[key];
      if (mayChange(part, keepsNumbers)) fitPart(key, part);
    }
  }
  return fitted;
}

const numbers: Outline = { forms: () => NUMBERS };
const NUMBERS: readonly Form[] = [
  { is: "value", type: "number" },
  { is: "array", parts: /* @__PURE__ */ new Map(), rest: numbers },
  { is: "object", parts: /* @__PURE__ */ new Map(), rest: numbers },
];

/** The value with a number for each bigint that one holds exactly. */
export function withExactNumbers(value: unknown): unknown {
  return fitIntegers(value, NUMBERS);
}

function mayChange(part: unknown, keepsNumbers: boolean): boolean {
  if (typeof part === "number") return !keepsNumbers;
  return typeof part === "object" ? part !== null : typeof part === "bigint";
}

function holdsBigInt(container: ContainerForm): boolean {
  return container.holdsBigInt ??= [...container.parts.values(), container.rest]
    .some((part) => part && hasType(part.forms(), "bigint"));
}

function wantsBigInt(forms: readonly Form[]): boolean {
  return hasType(forms, "bigint") && !hasType(forms, "number") && !hasType(forms, "anything");
}

function fitBigInt(value: bigint, forms: readonly Form[]): unknown {
  if (!hasType(forms, "number") || hasType(forms, "bigint")) return value;
  const number = Number(value);
  if (Number.isFinite(number) && BigInt(number) === value) return number;
  // A validator that coerces would round it.
  const onlyNumbers = presentForms(forms).every((form) => (form as ValueForm).type === "number");
  return onlyNumbers ? new Mismatch("a number", `${value}`, "it would be rounded, so take a bigint") : value;
}

/** The binary formats read a time that has no type as an instant. */
function fitTime(value: object): unknown {
  if (!isTemporal(value, "INSTANT")) return value;
  const { epochMilliseconds, epochNanoseconds } = value as Temporal.Instant;
  return epochNanoseconds % 1_000_000n === 0n ? new Date(epochMilliseconds) : value;
}
