import { type Infer, Types } from "@decant/streams";
import { Entry } from "./entry.ts";

/** A line that was set aside: why, and the line itself. */
const Rejection = Types.POJO({ message: Types.STRING, text: Types.STRING });
export type Rejection = Infer<typeof Rejection>;

/** What the front page is told: the totals, and the latest of what it has not seen. */
export const Update = Types.POJO({
  /** Whether it is a connection's first, which replaces whatever the page shows. */
  first: Types.BOOLEAN,
  accepted: Types.SAFE_LONG,
  rejected: Types.SAFE_LONG,
  entries: Types.LIST(Entry),
  rejections: Types.LIST(Rejection),
  /** What ended the latest uploads that failed, whether or not the page has seen it. */
  faults: Types.LIST(Types.STRING),
});
export type Update = Infer<typeof Update>;

/** How many entries, and how many rejections, are remembered and shown. */
export const KEPT = 100;
