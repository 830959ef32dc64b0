// deno task test:browser
// The example's front page in real Chromium, which is looked for on PATH or in the variable CHROMIUM.
// If the variable SCREENSHOTS names a folder, pictures of the page are left there.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { start } from "../../examples/access-log/start.ts";
import { entryLine, headers, TOKEN } from "../cloudflare/example_flow.ts";
import { bundle, RUNTIMES, serveOnDeno } from "../support/runtimes.ts";
import { launchChromium } from "./chromium.ts";

const SAMPLE = Deno.readTextFileSync(new URL("../../examples/access-log/sample.ndjson", import.meta.url));
const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

const DESKTOP = { width: 1360, height: 820 };
const PHONE = { width: 390, height: 820 };

async function open(url: string, prepare?: (page: Page) => unknown) {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: DESKTOP });
  const faults: string[] = [];
  const requested: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => requested.push(request.url()));
  page.setDefaultTimeout(20_000);
  await prepare?.(page);
  await page.goto(url);
  const shows = (id: string, text: string | RegExp) =>
    page.locator(`#${id}`).getByText(text, { exact: true }).waitFor();
  return { page, faults, requested, shows, [Symbol.asyncDispose]: () => browser.close() };
}

async function photograph(page: Page, name: string): Promise<void> {
  const folder = Deno.env.get("SCREENSHOTS");
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
}

/** The elements whose contents are wider than they are. */
function overflowing(page: Page, selector: string): Promise<string[]> {
  return page.$$eval(
    selector,
    (all) => all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.tagName),
  );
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

    await page.setViewportSize(PHONE);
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
    await page.locator("form").getByRole("alert").getByText("That is not the token").waitFor();
    assertEquals(await page.locator("#token[aria-invalid=true]:focus").count(), 1);
    assert(!(await page.content()).includes("192.0.2"));
    await photograph(page, `${runtime}-locked`);

    await page.setViewportSize(PHONE);
    await enter("пароль");
    await page.getByRole("alert").waitFor();
    await photograph(page, `${runtime}-locked-narrow`);

    await enter(` ${TOKEN} `);
    await shows("accepted", "5");
    await photograph(page, `${runtime}-signed-in-narrow`);
    await page.reload();
    await shows("accepted", "5");
    assertEquals(await page.locator("#entries tr").count(), 5);
    assertEquals(
      [tab.requested.filter((url) => url.includes(TOKEN) || !url.startsWith(app.url)), tab.faults],
      [[], []],
    );

    await page.getByRole("button", { name: "Sign out" }).click();
    await shows("status", "Locked");
    await page.reload();
    await shows("status", "Locked");
    assertEquals([await page.evaluate("sessionStorage.length"), await page.textContent("#refusal")], [0, ""]);
  });

  Deno.test(`${runtime}: the page shows the fault that ended an upload`, async () => {
    await using app = await start(runtime);
    await using tab = await open(app.url);
    await tab.shows("status", "Live");
    assert(await tab.page.locator("#failed").isHidden());
    for (
      const init of [{ body: `${entryLine(1)}\n{"time":"cut` }, {
        body: "x",
        headers: { "content-encoding": "<b>zip" },
      }]
    ) {
      await (await fetch(`${app.url}logs`, { method: "POST", ...init })).text();
    }
    await tab.shows("faults", /status 415.*<b>zip/);
    await tab.page.reload();
    await tab.shows("faults", /status 400 at line 2, with 1 accepted: the input ended inside a message/);
    await photograph(tab.page, `${runtime}-failed`);
  });
}

for (const [name, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  Deno.test(`${name}: an entry and a rejected line can be read in full, by keyboard and by pointer`, async () => {
    await using app = await start("deno");
    const entry = entryLine(1, { request: `GET /${"long/".repeat(60)}end`, agent: MARKUP });
    const bad = entryLine(2, { request: "padding ".repeat(2000), response: "teapot" });
    await send(app.url, `${SAMPLE.split("\n")[0]}\n${entry}\n${bad}`);
    await using tab = await open(app.url, (page) => page.setViewportSize(viewport));
    const { page, shows } = tab;
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    async function assertReads(texts: string[]): Promise<void> {
      assertEquals(await page.locator("dialog[open] dd").allTextContents(), texts);
      assertEquals(await overflowing(page, "dialog, dl, dd"), []);
    }
    const fields = Object.values(JSON.parse(entry)).map(String);
    await shows("accepted", "2");

    await press("Tab", "Tab", "Enter", "Tab");
    await send(app.url, entryLine(3));
    await shows("accepted", "3");
    assertEquals(await page.locator("#entries tr").count(), 2, "the lists are paused");
    await photograph(page, `${name}-paused`);
    await press("Enter");
    await assertReads(fields);
    await photograph(page, `${name}-entry`);

    await press("Escape", "Shift+Tab", "Enter");
    await shows("entries", "GET /é/3");
    await press("Shift+Tab", "Enter", "Tab", "Tab", "Enter");
    await assertReads([(await page.textContent("#rejections p"))!, bad]);
    await press("End");
    for (
      let waits = 0;
      !await page.$eval("dl", (dl) => dl.scrollTop + dl.clientHeight >= dl.scrollHeight - 1);
      waits++
    ) {
      assert(waits < 100, "End scrolls to the end of the line");
      await page.waitForTimeout(50);
    }
    await photograph(page, `${name}-rejected`);

    await page.getByRole("button", { name: "Close" }).click();
    await page.getByRole("button", { name: "GET /long" }).click();
    await assertReads(fields);
    assertEquals([await page.locator("img, b").count(), tab.faults], [0, []]);
  });
}

Deno.test("large totals keep every digit on a phone", async () => {
  await using app = await start("deno");
  await using tab = await open(app.url, (page) => page.setViewportSize(PHONE));
  for (const total of [1e6, 888_888_888, 1e12]) {
    const update = { first: true, accepted: total, rejected: total, entries: [], rejections: [], faults: [] };
    const body = `data: ${JSON.stringify(update)}\n\n`;
    await tab.page.route("**/live", (route) => route.fulfill({ contentType: "text/event-stream", body }));
    await tab.page.reload();
    await tab.shows("accepted", total.toLocaleString("en"));
    assertEquals(await overflowing(tab.page, "html, .figures .card, strong"), []);
    await photograph(tab.page, `total-${total}`);
  }
});

Deno.test("a proxy's 503 or 404 is not blamed on the token, and the page goes on trying", async () => {
  await using app = await start("deno");
  let status = 503;
  await using tab = await open(
    app.url,
    (page) =>
      page.route(
        "**/live",
        (route) => status ? route.fulfill({ status, body: "No upstream" }) : route.continue(),
      ),
  );
  await tab.shows("status", "The server answered 503. Reconnecting");
  status = 404;
  await tab.shows("status", "The server answered 404. Reconnecting");
  assert(await tab.page.locator("#login").isHidden());
  status = 0;
  await tab.shows("status", "Live");
});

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
