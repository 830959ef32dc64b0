// Real Chromium, which is looked for on PATH or in the variable CHROMIUM.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

function findChromium(): string {
  const onPath = (Deno.env.get("PATH") ?? "").split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
  const found = Deno.env.get("CHROMIUM") ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error("Install Chromium (apt-get install chromium), or set CHROMIUM to its path");
  return found;
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
}
