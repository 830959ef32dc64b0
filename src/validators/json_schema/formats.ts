// The values of the keyword `format` that can be enforced.

const DATE = /^\d{4}-\d\d-\d\d$/;
const TIME = /^([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(z|[+-]([01]\d|2[0-3]):[0-5]\d)$/i;
const LABEL = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/i;
const MAILBOX = /^[\w!#$%&'*+/=?^`{|}~-]+$/;
const OCTET = /^(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)$/;

const isDate = (text: string): boolean =>
  DATE.test(text) && new Date(text).getUTCDate() === Number(text.slice(8));
const isHost = (text: string): boolean =>
  text.length <= 253 && text.split(".").every((label) => LABEL.test(label));

export const TEXT_FORMATS: Readonly<Record<string, (text: string) => boolean>> = {
  date: isDate,
  time: (text) => TIME.test(text),
  "date-time": (text) => isDate(text.slice(0, 10)) && /^t/i.test(text.slice(10)) && TIME.test(text.slice(11)),
  uuid: (text) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text),
  hostname: isHost,
  email(text) {
    const [mailbox, host, more] = text.split("@");
    return host !== undefined && more === undefined && isHost(host) &&
      mailbox.split(".").every((word) => MAILBOX.test(word));
  },
  ipv4: (text) => text.split(".").length === 4 && text.split(".").every((octet) => OCTET.test(octet)),
  ipv6: (text) => /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`),
  uri: (text) => /^[\w!#-/:;=?@[\]~]+$/.test(text) && URL.canParse(text),
};

/** OpenAPI's, each with the number that its values stay below. */
export const NUMBER_FORMATS: Readonly<Record<string, number>> = {
  int32: 2 ** 31,
  int64: 2 ** 63,
  float: 2 ** 128,
  double: Infinity,
};
