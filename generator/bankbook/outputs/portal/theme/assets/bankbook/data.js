// The index's files. Each is fetched once, and an answer is made from those of one build.
import { fetchNow, isPrinting } from "./printing.js";

export const root = new URL("../../", import.meta.url);
export const address = (path) => new URL(path, root).href;
export const pageFacts = document.querySelector("[data-bb-day]")?.dataset ?? {};

export async function fetchJson(path, options) {
  if (isPrinting()) return JSON.parse(fetchNow(address(path)));
  const reply = await fetch(address(path), options);
  if (!reply.ok) throw new Error(`${path}: ${reply.status}`);
  return reply.json();
}

// One build of the index. Its tables name a Record or a Memory by its position, which means nothing in another build.
class Index {
  #made = new Map();

  constructor(manifest, isNewerThanThePage) {
    this.manifest = manifest;
    this.isNewerThanThePage = isNewerThanThePage;
  }

  // Makes a value once. A failure is forgotten, so that the next call tries again.
  once(key, make) {
    if (!this.#made.has(key)) {
      const making = make();
      making.catch(() => this.#made.delete(key));
      this.#made.set(key, making);
    }
    return this.#made.get(key);
  }

  load(name) {
    return this.once(name, () => fetchJson(`api/${this.manifest.build}/${name}`));
  }

  records() {
    const named = ([id, type, days, number, ends, ...aliases], position) => ({ id, type, days, number, ends, aliases, position });
    return this.once("records", async () => (await this.load("records.json")).map(named));
  }

  async inBatch(folder, size, position) {
    return (await this.load(`${folder}/${Math.floor(position / size)}.json`))[position % size];
  }

  // Only what the cards' file has. A hand-written page has no more than that.
  cardAlone(position) {
    return this.inBatch("cards", this.manifest.cards_per_file, position);
  }

  // A Record with all that a list shows of it.
  async card(position) {
    const [all, card] = await Promise.all([this.records(), this.cardAlone(position)]);
    return { ...all[position], ...card };
  }

  memory(position) {
    return this.inBatch("memories", this.manifest.memories_per_file, position);
  }
}

const TRUSTED_FOR_MS = 10_000;

// Gives the functions that reach one index: that of the Records, or that of the hand-written pages.
function publishedAt(manifestPath) {
  let known;
  let opening;
  let askedAt = 0;

  // Asks the site which build it has now.
  function latest() {
    askedAt = Date.now();
    opening ??= fetchJson(manifestPath, { cache: "no-cache" })
      .then((manifest) => (known = manifest.build === known?.manifest.build ? known : new Index(manifest, Boolean(known))))
      .finally(() => (opening = null));
    return opening;
  }

  // The index to answer from. Its files stay in memory after the site is published again, so now and then it is checked.
  async function current() {
    if (!known) return latest();
    if (!opening && Date.now() - askedAt <= TRUSTED_FOR_MS) return known;
    return latest().catch(() => known);
  }

  // Asks a question of the index, and once more if the site has been published again and the old files are gone.
  async function answering(ask) {
    const index = await current();
    try {
      return await ask(index);
    } catch (trouble) {
      const newest = await latest();
      if (newest === index) throw trouble;
      return ask(newest);
    }
  }
  return { latest, answering };
}

export const { latest: latestIndex, answering: withIndex } = publishedAt("api/portal.json");
export const { answering: withPagesIndex } = publishedAt("api/pages.json");

export function loadScript(source) {
  return new Promise((resolve, reject) => {
    document.head.append(Object.assign(document.createElement("script"), { src: source, onload: resolve, onerror: reject }));
  });
}
