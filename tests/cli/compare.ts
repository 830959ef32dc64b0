// Compares what two runs printed, without the library's help. It runs on Node too.

/** What a format cannot tell apart. */
export interface Leeway {
  /** Avro has no absent field, and CSV neither that nor null. */
  readonly absentIsNull?: boolean;
  /** A float has no trailing zeros. */
  readonly byValue?: boolean;
  /** A number may be text: in CSV, and where a format has no decimals. */
  readonly numbersAsText?: boolean;
  /** The other side is untyped CSV: an empty cell is null, and what is nested is JSON. */
  readonly cells?: boolean;
}

class Digits {
  readonly text: string;
  constructor(text: string) {
    this.text = text;
  }
}

function parse(json: string): unknown {
  return JSON.parse(
    json,
    (_, value, context?: { source: string }) =>
      typeof value === "number" ? new Digits(context!.source) : value,
  );
}

/** A number with no exponent. It keeps the zeros that end a fraction, but for that of a float's `5.0`. */
function plain(text: string, byValue?: boolean): string | undefined {
  const [, sign, whole, fraction = "", exponent = 0] =
    /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  if (!whole) return;
  const point = whole.length + +exponent;
  const digits = "0".repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, "0");
  const at = Math.max(0, point);
  const places = digits.slice(at).replace(byValue || exponent ? /0+$/ : /^0$/, "");
  const unsigned = `${digits.slice(0, at).replace(/^0+/, "")}.${places}`;
  return /[1-9]/.test(unsigned) ? sign + unsigned : unsigned;
}

/** A time in one spelling, with its fraction and any offset. */
function time(text: string): string | undefined {
  const spelled = /^\w{3} \w{3} \d\d [\d:]{8} \+0000 \d{4}$|^\d\d\/\w{3}\/\d{4}:[\d:]{8} \+0000$/.test(text);
  if (spelled) text = new Date(text.replace(/(?<=\/\d{4}):/, " ")).toISOString();
  if (!/^(\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d)/.test(text)) return;
  return text.replaceAll("/", "-").replace(" ", "T").replace(/\+00:?00$/, "Z").replace(
    /(\.\d*?)0+(?=Z?$)/,
    "$1",
  )
    .replace(/\.(?=Z?$)/, "").replace(/(?<=T\d\d:\d\d)$/, ":00");
}

function difference(a: unknown, b: unknown, leeway: Leeway, path: string): string | undefined {
  const isEmpty = (value: unknown) => value === null || value === undefined || (leeway.cells && value === "");
  if (a === b || (leeway.absentIsNull && isEmpty(a) && isEmpty(b))) return;
  const isNested = (value: unknown) => Object(value) === value && !(value instanceof Digits);
  if (leeway.cells && isNested(a) && typeof b === "string" && /^[[{]/.test(b)) {
    return difference(a, parse(b), { byValue: leeway.byValue }, path);
  }
  if (isNested(a) && isNested(b) && Array.isArray(a) === Array.isArray(b)) {
    const [left, right] = [a, b].map((each) => new Map(Object.entries(each as object)));
    for (const key of new Set([...left.keys(), ...right.keys()])) {
      const found = difference(left.get(key), right.get(key), leeway, `${path}.${key}`);
      if (found) return found;
    }
    return;
  }
  const [x, y] = [a, b].map((each) => each instanceof Digits ? each.text : each);
  const numbers = [a, b].filter((each) => each instanceof Digits).length;
  if (typeof x === "string" && typeof y === "string") {
    if (numbers === 2 || (numbers === 1 && leeway.numbersAsText)) {
      if (plain(x, leeway.byValue) === plain(y, leeway.byValue)) return;
    } else if (numbers === 0 && time(x) && time(x) === time(y)) return;
  }
  if (
    leeway.cells && String(x).toLowerCase() === String(y).toLowerCase() &&
    [x, y].some((each) => each === !!each)
  ) return;
  return `${path}: ${JSON.stringify(a)?.slice(0, 200)} became ${JSON.stringify(b)?.slice(0, 200)}`;
}

/** Throws if two texts of NDJSON hold other values. */
export function assertSameRecords(before: string, after: string, leeway: Leeway = {}): void {
  const [a, b] = [before, after].map((ndjson) => ndjson.split("\n").filter(Boolean));
  if (a.length !== b.length) throw new Error(`${a.length} records became ${b.length}`);
  a.forEach((line, i) => {
    const found = line === b[i] ? undefined : difference(parse(line), parse(b[i]), leeway, `record ${i}`);
    if (found) throw new Error(found);
  });
}
