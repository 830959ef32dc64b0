// What each source drops after a reconnect, and above all what it must not.
import { assert, assertEquals, assertThrows } from "@std/assert";
import {
  CsvDeserializationSchema,
  type FeedOptions,
  fromEventSource,
  fromWebSocket,
  SimpleStringSchema,
  Types,
} from "../../mod.ts";
import {
  type Cases,
  numbers,
  type OpenFeed,
  QUICKLY as reconnect,
  randomBelow,
  ticks,
  upTo,
} from "./plans.ts";

type Options = FeedOptions<string> & { after?: string };

const strings = new SimpleStringSchema();
/** A message is its cursor, a colon and its content. One with no colon has no cursor. */
const cursorOf = (message: string) => /^(.*):/.exec(message)?.[1];

const SOURCES = {
  fromWebSocket: {
    wrap: (message: string) => message,
    follow: (url: string, options: Options) =>
      fromWebSocket((cursor) => `${url}?cursor=${cursor ?? ""}`, strings, { cursor: cursorOf, ...options }),
  },
  fromEventSource: {
    wrap: (message: string) => `${cursorOf(message) ? `id: ${cursorOf(message)}\n` : ""}data: ${message}\n\n`,
    follow: (url: string, options: Options) =>
      fromEventSource(url, strings, { lastEventId: options.after, ...options }),
  },
};

function casesOf({ wrap, follow }: (typeof SOURCES)["fromWebSocket"]): Cases {
  /** Reads connections that are parted by `|`. Each but the last is cut. */
  async function read(open: OpenFeed, script: string, options: Options = {}) {
    const connections = script.split("|").map((each) => each.split(" ").filter(Boolean));
    const last = connections.length - 1;
    const feed = await open([
      ...connections.map((each, i) => ({ send: each.map(wrap), then: i < last ? "cut" as const : 1000 })),
      { status: 204 },
    ]);
    const stream = follow(feed.url, { reconnect: { ...reconnect, maxAttempts: Infinity }, ...options });
    const delivered = (await Array.fromAsync(stream)).join(" ");
    assertEquals(stream.stats.skipped, connections.flat().length - stream.stats.records);
    const asked = (await feed.visits()).map(({ target, headers }) =>
      headers["last-event-id"] ?? target.split("=")[1]
    );
    return { delivered, asked: asked.slice(1, last + 1).join(" ") };
  }
  const gives = async (open: OpenFeed, script: string, expected: string, options?: Options) =>
    assertEquals((await read(open, script, options)).delivered, expected, script);
  const keepsAll = (open: OpenFeed, script: string, options?: Options) =>
    gives(open, script, script.replaceAll("| ", ""), options);

  return {
    async "a run that repeats the last messages is dropped, and counted"(open) {
      await gives(open, "1:a 2:a 3:a | 3:a 4:a | 1:a 2:a 3:a 4:a | 5:a", "1:a 2:a 3:a 4:a 5:a");
      await gives(open, "1:a 1:a | 1:a 1:a 1:a", "1:a 1:a 1:a");
      await gives(open, "1:a 1:b 1:a | 1:a 1:b 2:a", "1:a 1:b 1:a 1:b 2:a");
      await gives(open, "z:a note m:a note | z:a note m:a note a:a", "z:a note m:a note a:a");
    },

    async "a greeting may come before the replay"(open) {
      await gives(open, "hi 1:a 2:a | hi 2:a 3:a | hi 2:a 3:a", "hi 1:a 2:a hi 3:a hi 2:a 3:a");
      await gives(open, "1:a 2:a | hello there 1:a 2:a 3:a", "1:a 2:a hello there 3:a");
      await keepsAll(open, "1:a open | closed open");
    },

    async "a feed that started again, and stands below where the last run stopped, loses nothing"(open) {
      await keepsAll(open, upTo(1100).slice(599).map((n) => `${n}:b`).join(" "), { after: "1000" });
      assertEquals(await read(open, "8:a 9:a | 1:b 2:b | 2:b 3:b"), {
        delivered: "8:a 9:a 1:b 2:b 3:b",
        asked: "9 2",
      });
    },

    "a late timestamp is no replay": (open) =>
      keepsAll(open, "1700000010:a 1700000020:a | 1700000005:a 1700000030:a"),
    "a second channel's lower numbers are no replay": (open) =>
      keepsAll(open, "900:x 901:x | 600:y 601:y 902:x"),
    "open after open and closed, under one cursor, is no replay": (open) =>
      keepsAll(open, "7:open 7:closed | 7:open"),

    async "a run that is out of order, stops short or follows news is delivered"(open) {
      await keepsAll(open, "1:a 2:a 3:a | 1:a 3:a");
      await keepsAll(open, "1:a 2:a | 1:b 2:a");
      await keepsAll(open, "1:a | 1:b 1:a");
      await keepsAll(open, "a b | a b");
      assertEquals(await read(open, "1:a 2:a | 1:a | 2:a"), { delivered: "1:a 2:a 1:a 2:a", asked: "2 1" });
    },

    async "what may be a replay is not held back by a feed that stays quiet"(open) {
      const feed = await open([
        { send: ["7:open", "7:closed"].map(wrap), then: "cut" },
        { send: [wrap("7:open")], then: "stay open" },
      ]);
      const taken = [];
      for await (const message of follow(feed.url, { reconnect })) if (taken.push(message) === 3) break;
      assertEquals([taken, (await feed.visits()).length], [["7:open", "7:closed", "7:open"], 2]);
    },

    async "a replay of 10,000 messages is known, and a longer one comes again"(open) {
      const run = (from: number) => upTo(21_000).slice(from - 1).map((n) => `${n}:a`).join(" ");
      assert((await read(open, `${run(1)} | ${run(11_001)}`)).delivered === run(1));
      assert((await read(open, `${run(1)} | ${run(11_000)}`)).delivered === `${run(1)} ${run(11_000)}`);
    },

    async 'replays: "cursor" drops all at or before the position, and "keep" nothing'(open) {
      const replays = "cursor";
      await gives(open, "8:a 9:a 10:a 9:b note | 10:b 11:a", "10:a note 11:a", { replays, after: "9" });
      await gives(open, "9.75:a 10.5:a 10.25:a", "9.75:a 10.5:a", { replays });
      await gives(open, "e-8:a e-9:a | e-8:b e-10:a f-0:a", "e-8:a e-9:a e-10:a f-0:a", { replays });
      await keepsAll(open, "9007199254740992:a 9007199254740993:a", { replays });
      assertEquals((await read(open, "1:a 2:a | 1:a | 3:a", { replays })).asked, "2 2");
      await keepsAll(open, "1:a 2:a | 2:a 3:a", { replays: "keep" });
      assertThrows(
        () => follow("http://127.0.0.1", { replays: "all" as "keep" }),
        TypeError,
        "replays must be",
      );
    },

    async "a feed that is cut, rewound and restarted at random never loses a record"(open) {
      for (const seed of [1, 2, 3]) {
        const random = randomBelow(seed);
        const news: string[] = [];
        let log: string[] = [];
        let cursor = 1000;
        const connections = upTo(60).map(() => {
          if (random(5) === 0) [log, cursor] = [[], random(cursor + 1)];
          const replay = log.slice(Math.max(log.length - random(6), 0));
          if (random(4) === 0) return replay.slice(0, random(replay.length + 1));
          const added = upTo(random(5)).map((i) =>
            `${random(6) ? `${cursor += random(4) - 1}:` : ""}n${news.length + i}`
          );
          news.push(...added);
          log.push(...added);
          return [...replay, ...added];
        });
        const { delivered } = await read(open, connections.map((each) => each.join(" ")).join("|"));
        assertEquals([...new Set(delivered.split(" "))], news, `seed ${seed}`);
      }
    },

    async "of random messages, it drops just the longest start that repeats the end"(open) {
      const random = randomBelow(4);
      const connections = upTo(150).map(() =>
        upTo(random(6)).map(() => `${1 + random(2)}:${"ab"[random(2)]}`)
      );
      const expected = connections.reduce((before, sent) => {
        const repeated = upTo(sent.length).findLast((n) => `${sent.slice(0, n)}` === `${before.slice(-n)}`);
        return [...before, ...sent.slice(repeated ?? 0)];
      });
      await gives(open, connections.map((each) => each.join(" ")).join("|"), expected.join(" "));
    },
  };
}

export const replayCases: Cases = {
  ...Object.fromEntries(
    Object.entries(SOURCES).flatMap(([source, how]) =>
      Object.entries(casesOf(how)).map(([name, run]) => [`${source}: ${name}`, run])
    ),
  ),

  async "a message that differs only in an unnamed field is no replay"(open) {
    const feed = await open([{ send: ['{"n":1,"side":"buy"}'], then: "cut" }, {
      send: ['{"n":1,"side":"sell"}'],
    }]);
    const stream = fromWebSocket(() => feed.url, ticks, { reconnect, cursor: ({ n }) => n });
    assertEquals(numbers(await Array.fromAsync(stream)), [1, 1]);
  },

  async "an event with another name is no replay"(open) {
    const replies = ["created", "deleted"].map((name) => ({ send: [`event: ${name}\nid: 1\ndata: a\n\n`] }));
    const { url } = await open([...replies, { status: 204 }]);
    const entries = await Array.fromAsync(fromEventSource(url, strings, { reconnect }).entries());
    assertEquals(entries.map(({ context }) => context.event), ["created", "deleted"]);
  },

  async "rows that a framing found keep their values while they are held back"(open) {
    const rows = new CsvDeserializationSchema(Types.POJO({ n: Types.INT }));
    const feed = await open([
      { send: ["n\n1\n2\n3\n"], then: "cut" },
      { send: ["n\n2\n3\n4\n"], then: "cut" },
      { send: ["n\n1\n", "2\n9\n"] },
    ]);
    const stream = fromWebSocket(() => feed.url, rows, {
      reconnect,
      framing: rows.framing,
      cursor: ({ n }) => n,
    });
    assertEquals(numbers(await Array.fromAsync(stream)), [1, 2, 3, 4, 1, 2, 9]);
  },

  async "every line of a frame counts as delivered, so an old one is no replay of the last"(open) {
    const lines = (...all: number[]) => all.map((n) => `{"n":${n}}\n`).join("");
    const feed = await open([
      { send: [lines(1, 2, 3)], then: "cut" },
      { send: [lines(1)], then: "cut" },
      { send: [lines(3, 1, 4)] },
    ]);
    const options = { reconnect, framing: ticks.framing, cursor: ({ n }: { n: number }) => n };
    assertEquals(numbers(await Array.fromAsync(fromWebSocket(() => feed.url, ticks, options))), [
      1,
      2,
      3,
      1,
      4,
    ]);
  },

  async "every line of a frame moves the cursor"(open) {
    const lines = (...all: number[]) => all.map((n) => `{"n":${n}}\n`).join("");
    const feed = await open([{ send: [lines(1, 2, 3)], then: "cut" }, { send: [lines(1, 2, 3, 4)] }]);
    const options = { reconnect, framing: ticks.framing, replays: "cursor" } as const;
    const stream = fromWebSocket((n) => `${feed.url}?after=${n}`, ticks, {
      ...options,
      cursor: ({ n }) => n,
    });
    assertEquals(numbers(await Array.fromAsync(stream)), [1, 2, 3, 4]);
    assertEquals((await feed.visits())[1].target.split("=")[1], "3");
  },

  async "each replay among one message's records is counted"(open) {
    const { url } = await open([{ send: ["1 2", "1 2", "1 2 3", "4 3"] }]);
    const schema = {
      isEndOfStream: () => false,
      getProducedType: () => Types.INT,
      deserialize: () => null,
      collect(bytes: Uint8Array, out: { collect(n: number): void }) {
        for (const word of new TextDecoder().decode(bytes).split(" ")) out.collect(+word);
      },
    };
    const stream = fromWebSocket(() => url, schema, { replays: "cursor", cursor: Number });
    assertEquals([await Array.fromAsync(stream), stream.stats.skipped], [[1, 2, 3, 4], 5]);
  },
};
