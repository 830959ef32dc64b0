// Starts the app, sends it the sample or FILE in two ways, and reads back what it kept.
import { ByteArraySchema, decode, Framing } from "@decant/streams";
import { decompress } from "@decant/streams/compression";
import type { Counts, IngestResult, Problem } from "@decant/streams/hono";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { END, entrySchema } from "./entry.ts";
import { run, start } from "./start.ts";

const USAGE = "Usage: deno task demo [--workerd] [FILE]";
const SHOWN = 3;
/** How many messages may be on their way. A socket has no backpressure, so the sender goes by the acks. */
const WINDOW = 4000;

/** The file's bytes, decompressed if need be. */
async function read(file: string | URL): Promise<ReadableStream<Uint8Array>> {
  return decompress((await Deno.open(file)).readable);
}

/** Whether the file has a record a line, and not an array, pretty-printed records or several on one line. */
async function hasLines(file: string | URL): Promise<boolean> {
  const reader = (await read(file)).getReader();
  const start = new TextDecoder().decode((await reader.read()).value).trimStart();
  await reader.cancel();
  return !/^(\[\s*[{\]]|\{\s*\n|\{.*\}[ \t]*\{")/.test(start);
}

async function upload(url: string, file: string | URL): Promise<IngestResult> {
  const body = (await read(file) as ReadableStream<BufferSource>).pipeThrough(new CompressionStream("gzip"));
  const response = await fetch(`${url}logs`, {
    method: "POST",
    headers: {
      "Content-Encoding": "gzip",
      "Content-Type": await hasLines(file) ? "application/x-ndjson" : "application/json",
    },
    body,
  }).catch((error) => {
    // A file that cannot be read to its end, such as a cut .gz, is hidden behind "fetch failed".
    throw error.cause ?? error;
  });
  if (response.ok) return await response.json() as IngestResult;
  const { status, line, detail, accepted } = await response.json() as Problem;
  throw new Error(
    `   The app answered ${status} after ${accepted} records${line ? `, at line ${line}` : ""}: ${detail}`,
  );
}

async function sendBySocket(url: string, file: string | URL): Promise<IngestResult> {
  const socket = new WebSocket(`${url.replace("http", "ws")}logs/socket`);
  const closed = new Promise<CloseEvent>((resolve) => socket.onclose = resolve);
  let acknowledged = 0;
  let wake = () => {};
  socket.onopen = () => wake();
  closed.then(() => wake());
  socket.onmessage = ({ data }) => {
    const { accepted, rejected }: Counts = JSON.parse(data);
    acknowledged = accepted + rejected;
    wake();
  };
  const news = () => new Promise<void>((resolve) => wake = resolve);
  await news();

  const framing = await hasLines(file) ? entrySchema.framing : Framing.json();
  let sent = 0;
  for await (const message of decode(await read(file), new ByteArraySchema(), { framing })) {
    while (socket.readyState === WebSocket.OPEN && sent - acknowledged >= WINDOW) await news();
    if (socket.readyState !== WebSocket.OPEN) break;
    socket.send(message as Uint8Array<ArrayBuffer>);
    sent++;
  }
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(END));
  const { code, reason } = await closed;
  if (code !== 1000) throw new Error(`   The app closed the socket with ${code}: ${reason}`);
  return JSON.parse(reason);
}

function show({ accepted, rejected, ended }: IngestResult): void {
  console.log(`   ${accepted} accepted, ${rejected} set aside${ended ? ", stopped by isEndOfStream" : ""}`);
}

async function showRejections(url: string): Promise<void> {
  const rejections = await (await fetch(`${url}rejections`)).json() as string[];
  // These quote the file, which is not to send escape codes to the terminal.
  for (const message of rejections.slice(0, SHOWN)) console.log(`   ${message.replace(/\p{Cc}/gu, "?")}`);
}

function fileNamed(name: string): string {
  // `deno task` runs in the project's folder, and notes where it was typed.
  const path = resolve(Deno.env.get("INIT_CWD") ?? "", name);
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isFile()) return path;
  throw new Error(`Cannot read ${name}: ${found ? "it is not a regular file" : "there is no such file"}`);
}

await run(USAGE, async () => {
  const { values: flags, positionals: [name, ...extra] } = parseArgs({
    args: Deno.args,
    options: { workerd: { type: "boolean" } },
    allowPositionals: true,
  });
  if (extra.length) throw new Error(USAGE);
  const file = name ? fileNamed(name) : new URL("sample.ndjson", import.meta.url);
  const runtime = flags.workerd ? "workerd" : "deno";
  await using app = await start(runtime);
  console.log(`The access-log app is running on ${runtime}, at ${app.url}`);

  console.log(`\n1. POST /logs: ${name ?? "the sample"}, as a gzip upload`);
  const uploaded = await upload(app.url, file);
  show(uploaded);
  await showRejections(app.url);
  if (uploaded.rejected && !uploaded.accepted) {
    throw new Error(
      "\nNo record is an access-log entry. examples/access-log/sample.ndjson shows the fields.",
    );
  }

  console.log("\n2. WebSocket /logs/socket: the same again, a frame for each record");
  show(await sendBySocket(app.url, file));

  console.log("\n3. GET /logs: the latest entries, decoded from a streaming response");
  const entries = decode(await fetch(`${app.url}logs`), entrySchema);
  let count = 0;
  for await (const { remote_ip, request, response, bytes } of entries) {
    const entry = Deno.inspect({ remote_ip, request, response, bytes }, {
      breakLength: Infinity,
      colors: !Deno.noColor,
    });
    if (count++ < SHOWN) console.log(`   ${entry}`);
  }
  console.log(`   ${entries.stats.records} records in ${entries.stats.bytes} bytes`);
});
