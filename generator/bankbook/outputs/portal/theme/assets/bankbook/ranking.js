// Ranks with the index's shards: the twin of index/search.py.
import { isCorrectable, isLetters, queryWords, ready, stem } from "./analyser.js";

const MOST_COMPLETIONS = 5;
const MOST_CORRECTIONS = 2;
const MOST_QUERY_WORDS = 40;
const SHORTEST_CORRECTED = 4;
const NUMBER = /^(?:[a-z-]*adr[a-z-]*)?[\s#_-]*0*([0-9][0-9-]*)$/;
const aliasKey = (alias) => alias.trim().toLowerCase().replace(/[\s_\u2010-\u2015\u2212-]+/g, "-");

function shardOf(term, shards) {
  let value = 0x811c9dc5;
  for (const character of term) value = Math.imul(value ^ character.codePointAt(0), 0x01000193) >>> 0;
  return value % shards;
}

async function postingsOf(index, collection, term) {
  const shard = await index.load(`search/${collection}-${shardOf(term, index.manifest.shards[collection])}.json`);
  return shard.find(([known]) => known === term)?.[1] ?? [];
}

function withinOneEdit(word, known) {
  const [first, second] = [[...word], [...known]];
  let at = 0;
  while (at < first.length && first[at] === second[at]) at += 1;
  const sameFrom = (one, other) => first.slice(at + one).join("") === second.slice(at + other).join("");
  const isSwap = first[at] === second[at + 1] && first[at + 1] === second[at];
  return sameFrom(1, 1) || sameFrom(1, 0) || sameFrom(0, 1) || (isSwap && sameFrom(2, 2));
}

async function meantBy(index, collection, word, isLast) {
  if ((await postingsOf(index, collection, stem(word))).length) return [word];
  if (!isLetters(word)) return [];
  const vocabulary = await index.load(`search/${collection}-words.json`);
  const completions = isLast ? vocabulary.filter((known) => known.startsWith(word)).slice(0, MOST_COMPLETIONS) : [];
  if (completions.length || !isCorrectable(word) || [...word].length < SHORTEST_CORRECTED) return completions;
  return vocabulary.filter((known) => Math.abs(known.length - word.length) <= 2 && withinOneEdit(word, known)).slice(0, MOST_CORRECTIONS);
}

// Positions, best first, and the terms that were looked for.
export async function rank(index, collection, text, exact = []) {
  await ready();
  const asked = queryWords(text).slice(0, MOST_QUERY_WORDS);
  const meant = await Promise.all(asked.map((word, at) => meantBy(index, collection, word, at === asked.length - 1)));
  const terms = new Set(meant.flat().map(stem));
  const totals = new Map();
  for (const postings of await Promise.all([...terms].map((term) => postingsOf(index, collection, term)))) {
    for (let at = 0, position = 0; at < postings.length; at += 2) {
      position += postings[at];
      totals.set(position, (totals.get(position) ?? 0) + postings[at + 1]);
    }
  }
  const ranked = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a) || a - b);
  return { positions: [...new Set([...exact, ...ranked])], terms };
}

export async function rankRecords(index, text) {
  const asked = text.trim().toLowerCase();
  const number = asked.length <= 40 && NUMBER.exec(asked)?.[1];
  const all = await index.records();
  const named = all.filter((one) => one.id.toLowerCase() === asked || one.aliases.map(aliasKey).includes(aliasKey(asked)));
  const hasNumber = (one) => one.number && (one.number.replace(/^0+/, "") || "0") === number;
  const exact = (named.length ? named : all.filter(hasNumber)).map((one) => one.position);
  return { ...(await rank(index, "records", text, exact)), exact };
}
