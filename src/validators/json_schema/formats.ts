// The values of the keyword `format` that can be enforced.
import type { Keywords } from "./document.ts";

const DATE = /^\d{4}-\d\d-\d\d$/;
const TIME = /^([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(z|[+-]([01]\d|2[0-3]):[0-5]\d)$/i;
const LABEL = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/i;
const MAILBOX = /^[\w!#$%&'*+/=?^`{|}~-]+$/;
const OCTET = /^(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const URI = /^[\w!#-/:;=?@[\]~]*$/;
const DURATION = /^P(?!$)(\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(?!$)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?)$/;

const anyText = (): boolean => true;
const isUuid = (version: string) => (text: string): boolean => UUID.test(text) && text[14] === version;
const isDate = (text: string): boolean =>
  DATE.test(text) && new Date(text).getUTCDate() === Number(text.slice(8));
const isHost = (text: string): boolean =>
  text.length <= 253 && text.split(".").every((label) => LABEL.test(label));

export const TEXT_FORMATS: Readonly<Record<string, (text: string) => boolean>> = {
  date: isDate,
  time: (text) => TIME.test(text),
  "date-time": (text) => isDate(text.slice(0, 10)) && /^t/i.test(text.slice(10)) && TIME.test(text.slice(11)),
  duration: (text) => DURATION.test(text),
  uuid: (text) => UUID.test(text),
  uuid1: /* @__PURE__ */ isUuid("1"),
  uuid3: /* @__PURE__ */ isUuid("3"),
  uuid4: /* @__PURE__ */ isUuid("4"),
  uuid5: /* @__PURE__ */ isUuid("5"),
  uuid7: /* @__PURE__ */ isUuid("7"),
  hostname: isHost,
  email(text) {
    const [mailbox, host, more] = text.split("@");
    return host !== undefined && more === undefined && isHost(host) &&
      mailbox.split(".").every((word) => MAILBOX.test(word));
  },
  ipv4: (text) => text.split(".").length === 4 && text.split(".").every((octet) => OCTET.test(octet)),
  ipv6: (text) => /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`),
  uri: (text) => URI.test(text) && URL.canParse(text),
  "uri-reference": (text) => URI.test(text) && URL.canParse(text, "https://base.invalid"),
  byte: (text) => text.length % 4 === 0 && /^[a-z\d+/]*={0,2}$/i.test(text),
  // These say how to show or use the text, and allow any.
  binary: anyText,
  password: anyText,
  path: anyText,
};

/** Zod's names for what the `pattern` beside them says in full. */
export const PATTERN_NAMES =
  /^(base64(url)?|cidrv[46]|cuid2?|e164|emoji|(starts|ends)_with|hex|includes|ksuid|(lower|upper)case|mac|nanoid|ulid|xid)$/;

/** Those of OpenAPI's registry, each with its least value and the one that its values stay below. */
export const NUMBER_FORMATS: Readonly<Record<string, readonly [number, number]>> = {
  int8: [-(2 ** 7), 2 ** 7],
  int16: [-(2 ** 15), 2 ** 15],
  int32: [-(2 ** 31), 2 ** 31],
  int64: [-(2 ** 63), 2 ** 63],
  uint8: [0, 2 ** 8],
  uint16: [0, 2 ** 16],
  uint32: [0, 2 ** 32],
  uint64: [0, 2 ** 64],
  float: [-(2 ** 128), 2 ** 128],
  double: [-Infinity, Infinity],
};

/** Whether the schema's integers are bigints in a record. Those that it lists stay as it lists them. */
export function holdsBigInts({ type, format, enum: values, const: value }: Keywords): boolean {
  if (values !== undefined || value !== undefined) return false;
  const names = [type].flat();
  return names.includes("bigint") ||
    (names.includes("integer") && (format === "int64" || format === "uint64"));
}
