// The index's files, each fetched once and all from one build.
export const root = new URL("../../", import.meta.url);
export const address = (path) => new URL(path, root).href;
export const pageFacts = document.querySelector("[data-bb-day]")?.dataset ?? {};

const files = new Map();

function json(path, options) {
  if (!files.has(path)) {
    const loading = fetch(address(path), options).then((reply) => {
      if (!reply.ok) throw new Error(`${path}: ${reply.status}`);
      return reply.json();
    });
    // The site may have been published again, so the next try starts from its new build.
    loading.catch(() => files.clear());
    files.set(path, loading);
  }
  return files.get(path);
}

export const manifest = () => json("api/portal.json", { cache: "no-cache" });
export const load = async (name) => json(`api/${(await manifest()).build}/${name}`);

const tables = new WeakMap();

export async function records() {
  const rows = await load("records.json");
  if (!tables.has(rows)) {
    tables.set(rows, rows.map(([id, type, days, number, end, ...aliases], position) => ({ id, type, days, number, end, aliases, position })));
  }
  return tables.get(rows);
}

export async function inBatch(folder, size, position) {
  return (await load(`${folder}/${Math.floor(position / size)}.json`))[position % size];
}

export async function withCard(record) {
  return { ...record, ...(await inBatch("cards", (await manifest()).cards_per_file, record.position)) };
}

export const memoryAt = async (position) => inBatch("memories", (await manifest()).memories_per_file, position);

export async function proseOf(record) {
  const blocks = await load(`prose/${record.position}.json`);
  return blocks.filter(([kind]) => kind !== "heading").map(([, spans]) => spans.map(([text]) => text).join("")).join(" ");
}

export function loadScript(source) {
  return new Promise((resolve, reject) => {
    document.head.append(Object.assign(document.createElement("script"), { src: source, onload: resolve, onerror: reject }));
  });
}
