// Debian's PostgreSQL and SQLite: apt-get install postgresql sqlite3.
import { assert } from "@std/assert";
import { spawnSync, type SpawnSyncOptions } from "node:child_process";

const TIME_LIMIT_MS = 60_000;

function run(program: string, args: string[], options: SpawnSyncOptions = {}): Uint8Array {
  const { status, stdout, stderr, error } = spawnSync(program, args, { timeout: TIME_LIMIT_MS, ...options });
  assert(status === 0, `${program}: ${error ?? stderr}`);
  return new Uint8Array(stdout as Uint8Array);
}

/** A server of its own, in a temporary folder, that listens only on a socket there. */
export function startPostgres() {
  const folder = Deno.makeTempDirSync();
  const versions = Array.from(Deno.readDirSync("/usr/lib/postgresql"), ({ name }) => Number(name));
  const bin = `/usr/lib/postgresql/${Math.max(...versions)}/bin`;
  // The server refuses to run as root.
  const asRoot = Deno.uid() === 0;
  if (asRoot) run("chown", ["postgres", folder]);
  const server = (program: string, ...args: string[]) => {
    const command = [
      ...asRoot ? ["runuser", "-u", "postgres", "--"] : [],
      `${bin}/${program}`,
      "-D",
      `${folder}/data`,
    ];
    run(command[0], [...command.slice(1), ...args], { cwd: folder });
  };
  server("initdb", "-U", "decant", "-E", "UTF8", "--no-locale", "--no-sync");
  server(
    "pg_ctl",
    "-l",
    `${folder}/log`,
    "-o",
    `-k ${folder} -c listen_addresses= -c fsync=off`,
    "-w",
    "start",
  );
  return {
    sql: (command: string) =>
      run(`${bin}/psql`, ["-XAtq", "-h", folder, "-U", "decant", "-d", "postgres", "-c", command], {
        env: { PGCLIENTENCODING: "UTF8" },
      }),
    /** The server reads the file itself, since psql ends its input at any line of `\.`, even within quotes. */
    load(target: string, format: string, file: string) {
      Deno.writeTextFileSync(`${folder}/load`, file, { mode: 0o644 });
      this.sql(`copy ${target} from '${folder}/load' ${format}`);
    },
    [Symbol.dispose]() {
      server("pg_ctl", "-m", "immediate", "stop");
      Deno.removeSync(folder, { recursive: true });
    },
  };
}

export function openSqlite() {
  const folder = Deno.makeTempDirSync();
  return {
    sql: (command: string, ...flags: string[]) =>
      run("sqlite3", [...flags, "test.db", command], { cwd: folder }),
    save: (name: string, text: string) => Deno.writeTextFileSync(`${folder}/${name}`, text),
    [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }),
  };
}
