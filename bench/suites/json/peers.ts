// What people write without Decant.
import { createParser } from "eventsource-parser";

type Consume = (record: unknown) => void;
type Accept = (value: unknown) => unknown;

/** Makes a compiled TypeBox validator into a step that returns the value or throws. */
export function checkedBy(validator: { Check(value: unknown): boolean; IsAccelerated(): boolean }): Accept {
  if (!validator.IsAccelerated()) throw new Error("The peer's check was not compiled");
  return (value) => {
    if (!validator.Check(value)) throw new Error("Invalid record");
    return value;
  };
}

/** The fastest peer: one loop that splits, parses and checks. */
export async function handWrittenLoop(input: ReadableStream<Uint8Array>, accept: Accept, consume: Consume) {
  const decoder = new TextDecoder();
  const reader = input.getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = decoder.decode(chunk.value, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines) if (line) consume(accept(JSON.parse(line)));
  }
  if (rest) consume(accept(JSON.parse(rest)));
}

export async function handWrittenSse(input: ReadableStream<Uint8Array>, accept: Accept, consume: Consume) {
  const decoder = new TextDecoder();
  const reader = input.getReader();
  const parser = createParser({
    onEvent: ({ data }) => data !== "[DONE]" && consume(accept(JSON.parse(data))),
  });
  for (let chunk; !(chunk = await reader.read()).done;) {
    parser.feed(decoder.decode(chunk.value, { stream: true }));
  }
}

/** An array has no lines to split at, so it is read whole. */
export async function wholeArray(input: ReadableStream<Uint8Array>, accept: Accept, consume: Consume) {
  for (const value of await new Response(input).json()) consume(accept(value));
}

/** The usual chain: a stream that decodes text, one that splits lines, and one that parses them. */
export async function threeStreams(input: ReadableStream<Uint8Array>, accept: Accept, consume: Consume) {
  let rest = "";
  const lines = new TransformStream<string, string>({
    transform(text, controller) {
      const parts = (rest + text).split("\n");
      rest = parts.pop()!;
      for (const line of parts) controller.enqueue(line);
    },
    flush: (controller) => void (rest && controller.enqueue(rest)),
  });
  const values = new TransformStream({
    transform: (line, controller) => controller.enqueue(JSON.parse(line)),
  });
  const text = (input as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream());
  for await (const value of text.pipeThrough(lines).pipeThrough(values)) consume(accept(value));
}
