import { DeserializationError } from "../../../src/errors.ts";
import { lines as lineFraming } from "../../../src/framing/lines.ts";
import { type TypeLike, typeOf } from "../../../src/types/type_like.ts";
import { decode } from "../../fetch/decode.ts";
import { checkSinkOptions, type DeadLetterPolicy, errorPolicyFor } from "../../server/options.ts";
import { consumeEach, type Consumer, type ConsumerContext, type ConsumerOptions } from "../consumer.ts";
import { type EncodingOptions, lineReadersOf } from "./encoding.ts";
import { openMessage } from "./message.ts";

/** Options for {@link queueConsumer}. */
export interface QueueConsumerOptions<T, Env = unknown> extends ConsumerOptions<Env>, EncodingOptions {
  /** Stores one message's records. The message is acknowledged once it returns, and retried if it throws. */
  readonly sink: (records: T[], c: ConsumerContext<Env>) => unknown;
  /** For a record that does not fit the type, or a foreign message. The default, `"fail"`, retries the message. */
  readonly onError?: DeadLetterPolicy<ConsumerContext<Env>>;
}

/**
 * A Worker's `queue` handler for the messages of {@link queueSink}. It acknowledges or retries each message by
 * itself, so delivery is at least once.
 */
export function queueConsumer<T, Env = unknown>(
  type: TypeLike<T>,
  options: QueueConsumerOptions<NoInfer<T>, Env>,
): Consumer<Env> {
  checkSinkOptions(options);
  const readers = lineReadersOf(typeOf(type), options);
  const framing = lineFraming();

  return consumeEach(async (body, c) => {
    const onError = errorPolicyFor(c, options) ?? "fail";
    let message;
    try {
      message = openMessage(body);
    } catch (error) {
      // A later version is left for the release that can read it.
      if (onError === "fail" || !(error instanceof DeserializationError) || error.code !== "malformed") {
        throw error;
      }
      return void (onError === "skip" || await onError(error));
    }
    const stream = decode(message.lines, readers[message.encoding], { framing, onError });
    const records = (await Array.fromAsync(stream.batches())).flat();
    if (records.length > 0) await options.sink(records, c);
  }, options);
}
