import type { PartInfo } from "multipasta";
import { clip, DeserializationError } from "../../../src/errors.ts";
import type { ByteSource } from "../../../src/stream/source.ts";
import { type Patience, within } from "../patience.ts";
import { damaged, type PartEvent, partsOf } from "./parts.ts";

/** Such a label says nothing of what the file holds. */
const COMPRESSED = /gzip|zstd/;
const UNENCODED = /^\s*(binary|[78]bit)\s*$/i;

/** The bytes of the one file in a `multipart/form-data` body. Text fields are passed over. */
export class FormFile implements ByteSource {
  /** The file's own label, once it is open. */
  contentType?: string;
  /** What was wrong after the file's end. It waits until the file's last record has been dealt with. */
  lateFailure?: { readonly error: unknown };
  readonly #body: ByteSource;
  readonly #events: AsyncGenerator<PartEvent, undefined>;
  /** Set until the file is open. */
  #patience?: Patience;
  /** The event that followed the file's headers, until it is read. */
  #first?: Uint8Array | null;

  constructor(body: ByteSource) {
    this.#body = body;
    const read = () => this.#patience ? within(body.read(), this.#patience) : body.read();
    this.#events = partsOf({ ...body, read });
  }

  /** Reads up to the file, whose label is needed to choose a framing. */
  async open(patience: Patience): Promise<void> {
    this.#patience = patience;
    const file = await this.#nextFile();
    this.#patience = undefined;
    if (!file) {
      throw new DeserializationError(
        "invalid",
        "the form has no file: choose one, or give curl -F name=@path",
      );
    }
    const { "content-type": label, "content-transfer-encoding": encoding = "binary" } = file.part.headers;
    if (!UNENCODED.test(String(encoding))) {
      const reason = `the file's Content-Transfer-Encoding is ${clip(String(encoding))}: send its own bytes`;
      throw new DeserializationError("unsupported", reason);
    }
    if (label && !COMPRESSED.test(file.part.contentType)) this.contentType = String(label);
    this.#first = file.first;
  }

  readonly read = async (): Promise<Uint8Array | undefined> => {
    const event = this.#first === undefined ? await this.#next() : this.#first;
    this.#first = undefined;
    if (event instanceof Uint8Array) return event;
    try {
      const other = await this.#nextFile();
      if (!other) return;
      const name = JSON.stringify(clip(other.part.filename || other.part.name));
      const reason = `the form has more than one file, and only the first was read: send ${name} by itself`;
      throw new DeserializationError("invalid", reason);
    } catch (error) {
      this.lateFailure = { error };
    }
  };

  readonly cancel = (reason?: unknown): void => this.#body.cancel(reason);

  async #next(): Promise<PartEvent | undefined> {
    return (await this.#events.next()).value;
  }

  async #nextFile(): Promise<{ part: PartInfo; first: Uint8Array | null } | undefined> {
    for (let part; (part = await this.#next()) !== undefined;) {
      if (part === null || part instanceof Uint8Array) continue;
      // There is no telling whether this part is a file.
      if (!part.contentDisposition) throw damaged("a part's Content-Disposition cannot be read");
      if (part.contentType === "multipart/mixed") {
        throw new DeserializationError(
          "invalid",
          "a part of the form holds several files: send each by itself",
        );
      }
      if (part.filename === undefined && part.contentType !== "application/octet-stream") continue;
      const first = await this.#next() as Uint8Array | null;
      // For an input in which no file was chosen, a browser sends a part with no file name and no bytes.
      if (part.filename || first) return { part, first };
    }
  }
}
