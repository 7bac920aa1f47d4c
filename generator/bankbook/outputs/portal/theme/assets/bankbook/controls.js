// Finds the Records that say they meet the Controls in a query: the twin of index/control_search.py.
import { grouped } from "./grouping.js";

const MAY_BE_AN_ID = /[A-Za-z0-9&]+(?:[._-][A-Za-z0-9]+|\([A-Za-z0-9]+\))*/g;
const MOST_NAMED = 5;
const NOTHING = { met: new Map(), notes: [], isWholeQuery: false };

const hasDigit = (text) => /[0-9]/.test(text);
const isNumber = (text) => /^[0-9]/.test(text);
const piecesOf = (text) => (text.toLowerCase().match(/[0-9]+|\p{L}+/gu) ?? []).map((piece) => piece.replace(/^0+/, "") || "0");
const firstFew = (names) => names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? ` and ${(names.length - MOST_NAMED).toLocaleString("en")} more` : "");

function controlKey(id) {
  const pieces = piecesOf(id);
  return pieces.slice(pieces.length > 1 && ["art", "article"].includes(pieces[0]) ? 1 : 0).join(".");
}

async function controlsOf(index) {
  const { rows, caveat } = await index.load("controls.json");
  const named = rows.map(([key, framework, id, positions]) => ({ key, framework, id, positions, name: `${framework} ${id}`.trim() }));
  return { byKey: grouped(named, ({ key }) => [key]), caveat };
}

// Gives `met`, a Map from a Record's position to the ids of the Controls that it names; `notes`; and `isWholeQuery`.
export async function controlsIn(index, text) {
  if (!index.manifest.controls || !hasDigit(text)) return NOTHING;
  const { byKey, caveat } = await index.once("controls", () => controlsOf(index));
  const keys = [...byKey.keys()].sort();
  const [words, whole] = [piecesOf(text), controlKey(text)];
  const tokens = byKey.has(whole) ? [text.trim()] : (text.match(MAY_BE_AN_ID) ?? []);
  const hasRecords = (row) => row.positions.length;
  const found = [];
  const missing = [];
  for (const [key, token] of new Map(tokens.filter(hasDigit).map((one) => [controlKey(one), one]))) {
    const isPlain = !isNumber(key) || (key === whole && key.includes("."));
    const same = meant(byKey.get(key) ?? [], words, isPlain);
    let rows = same.filter(hasRecords);
    if (!rows.length && key.includes(".")) {
      const parts = keys.filter((other) => other.startsWith(`${key}.`)).flatMap((other) => byKey.get(other));
      rows = meant(parts, words, isPlain).filter(hasRecords);
      if (same.length || rows.length || isInASeries(key, keys)) missing.push(token);
    }
    found.push(...rows);
  }

  const met = new Map();
  for (const row of found) {
    for (const position of row.positions) met.set(position, [...(met.get(position) ?? []), row.id]);
  }
  const names = found.map((row) => row.name);
  const notes = missing.length ? [`No Record says that it meets ${firstFew(missing)}.`] : [];
  if (found.length) notes.push(`Records that say they meet ${firstFew(names)} come first. Any others only share its words.`);
  if (notes.length && caveat) notes.push(caveat);
  const ownWords = piecesOf([...missing, ...names, ...found.map((row) => row.key)].join(" "));
  return { met, notes, isWholeQuery: notes.length > 0 && words.every((word) => ownWords.includes(word)) };
}

// CC6.10 is like CC6.1. C4 is too like any other word.
function isInASeries(key, keys) {
  const [first, ...rest] = key.split(".");
  return !isNumber(first) && (first.length > 1 || rest.length > 1) && keys.some((other) => other.startsWith(`${first}.`));
}

// Those of some Controls whose framework a query names. If it names none, all of them, if the id is plainly a Control's.
function meant(rows, words, isPlain) {
  const wordsNamed = (row) => [...piecesOf(row.framework), null].findIndex((word) => !words.includes(word));
  const best = Math.max(0, ...rows.map(wordsNamed));
  return rows.filter((row) => wordsNamed(row) === best && (best || isPlain));
}
