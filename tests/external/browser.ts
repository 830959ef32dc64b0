// deno task test:browser
// The example's front page in real Chromium, which is looked for on PATH or in the variable CHROMIUM.
// If the variable SCREENSHOTS names a folder, pictures of the page are left there.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { start } from "../../examples/access-log/start.ts";
import { entryLine, headers, TOKEN } from "../cloudflare/example_flow.ts";
import { bundle, RUNTIMES, serveOnDeno } from "../support/runtimes.ts";

const SAMPLE = Deno.readTextFileSync(new URL("../../examples/access-log/sample.ndjson", import.meta.url));
const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

function findChromium(): string {
  const onPath = (Deno.env.get("PATH") ?? "").split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
  const found = Deno.env.get("CHROMIUM") ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error("Install Chromium (apt-get install chromium), or set CHROMIUM to its path");
  return found;
}

async function open(url: string) {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  const page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
  const faults: string[] = [];
  const requested: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => requested.push(request.url()));
  await page.goto(url);
  const shows = (id: string, text: string | RegExp) =>
    page.locator(`#${id}`).getByText(text, { exact: true }).waitFor();
  return { page, faults, requested, shows, [Symbol.asyncDispose]: () => browser.close() };
}

async function photograph(page: Page, name: string): Promise<void> {
  const folder = Deno.env.get("SCREENSHOTS");
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
}

async function send(url: string, body: string): Promise<void> {
  const response = await fetch(`${url}logs`, { method: "POST", body, headers });
  assert(response.ok, await response.text());
}

for (const runtime of RUNTIMES) {
  Deno.test(`${runtime}: the page shows entries, their rate and the rejected ones live, as text`, async () => {
    await using app = await start(runtime);
    await using tab = await open(app.url);
    const { page, shows } = tab;
    await shows("status", "Live");
    await shows("rate", "0");
    await photograph(page, `${runtime}-empty`);

    await send(app.url, Array.from({ length: 1500 }, (_, n) => entryLine(n)).join("\n"));
    await shows("accepted", "1,500");
    await shows("rate", /^[1-9]/);
    await send(app.url, SAMPLE);
    await shows("accepted", "1,505");
    await send(app.url, `${entryLine(0, { request: MARKUP, response: 500 })}\n${MARKUP}`);
    await shows("accepted", "1,506");
    await shows("rejected", "2");

    const requests = await page.locator("#entries td:nth-child(3)").allTextContents();
    assertEquals([requests.length, ...requests.slice(0, 2), requests[6]], [
      100,
      MARKUP,
      "POST /checkout HTTP/1.1",
      "GET /é/1499",
    ]);
    assertEquals(await page.locator("#rejections code").first().textContent(), MARKUP);
    assertMatch((await page.locator("#rejections p").last().textContent())!, /line 4.*\$\.response/);
    assertEquals([await page.locator("img, b").count(), await page.title(), tab.faults], [
      0,
      "Access log",
      [],
    ]);
    await photograph(page, `${runtime}-live`);

    await page.setViewportSize({ width: 390, height: 820 });
    await page.emulateMedia({ colorScheme: "dark" });
    assertEquals(await page.evaluate("document.documentElement.scrollWidth"), 390);
    await photograph(page, `${runtime}-narrow`);
  });

  Deno.test(`${runtime}: as deployed, the page shows nothing until it has the token`, async () => {
    await using app = await start(runtime, { token: TOKEN });
    await send(app.url, SAMPLE);
    await using tab = await open(app.url);
    const { page, shows } = tab;
    async function enter(token: string): Promise<void> {
      await page.getByLabel("token").fill(token);
      await page.keyboard.press("Enter");
    }
    await shows("status", "Locked");
    await enter("wrong");
    await shows("status", "That is not the token");
    assert(!(await page.content()).includes("192.0.2"));
    await photograph(page, `${runtime}-locked`);

    await enter(` ${TOKEN} `);
    await shows("accepted", "5");
    assertEquals(await page.locator("#entries tr").count(), 5);
    assertEquals(
      [tab.requested.filter((url) => url.includes(TOKEN) || !url.startsWith(app.url)), tab.faults],
      [[], []],
    );
  });
}

Deno.test("the page finds a server that has restarted, and says what that server lacks", async () => {
  const first = await start("workerd");
  const port = Number(new URL(first.url).port);
  await using tab = await open(first.url);
  {
    await using _running = first;
    await send(first.url, SAMPLE);
    await tab.shows("accepted", "5");
  }
  await tab.shows("status", "Reconnecting");
  {
    await using _tokenless = await start("workerd", { port, token: "" });
    await tab.shows("status", /ACCESS_LOG_TOKEN/);
  }
  await using second = await start("workerd", { port });
  await send(second.url, entryLine(7));
  await tab.shows("accepted", "1");
  assertEquals(await tab.page.locator("#entries td:nth-child(3)").allTextContents(), ["GET /é/7"]);
});

for (
  const [sources, byKernel] of [["'self' 'unsafe-eval'", 18], ["'self' 'wasm-unsafe-eval'", 18], [
    "'self'",
    0,
  ]]
) {
  Deno.test(`under script-src ${sources}, JSON is read rightly, and ${byKernel} messages by the kernel`, async () => {
    const contents = `import { report } from "../kernel/app.mjs";
      document.body.textContent = JSON.stringify(await report());`;
    const script = await bundle(undefined, {
      stdin: { contents, resolveDir: import.meta.dirname },
      ignoreAnnotations: true,
    });
    await using server = serveOnDeno(({ url }) =>
      url.endsWith(".js")
        ? new Response(script, { headers: { "content-type": "text/javascript; charset=utf-8" } })
        : new Response('<body><script type="module" src="app.js"></script>', {
          headers: { "content-type": "text/html", "content-security-policy": `script-src ${sources}` },
        })
    );
    await using tab = await open(server.url);
    assertEquals(JSON.parse(await tab.page.getByText("byKernel").innerText()), { right: true, byKernel });
  });
}
