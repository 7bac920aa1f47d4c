// Finds and marks a query's terms in text. `terms` is as ranking.js gives it.
import { CJK_START, STOP_WORDS, WORD, fold, isAcronym, partsOf, stem } from "./analyser.js";
import { h } from "./dom.js";

const EXCERPT_LENGTH = 170;
const LEAD_IN = 45;
const LONGEST_SEARCHED = 30000;
const MOST_STRETCHES = 200;

// Each piece of a word that may be a term, with its offset and length.
function piecesOf(word, terms) {
  if (CJK_START.test(word)) {
    const longestAt = (at) => [word.slice(at, at + 2), word[at]].find((one) => terms.has(one)) ?? "";
    return [...word].map((_, at) => [longestAt(at), at, longestAt(at).length]);
  }
  if (isAcronym(word) && terms.has(word)) return [[word, 0, word.length]];
  const folded = fold(word);
  // "its" has the stem of "it", but is in no index.
  if (STOP_WORDS.has(folded) && !terms.has(folded)) return [];
  if (terms.has(stem(folded))) return [[stem(folded), 0, word.length]];
  return partsOf(word).map(({ 0: part, index }) => [stem(part.toLowerCase()), index, part.length]);
}

export function matchesIn(text, terms) {
  return [...text.slice(0, LONGEST_SEARCHED).matchAll(WORD)].flatMap(({ 0: word, index }) =>
    piecesOf(word, terms)
      .filter(([term]) => terms.has(term))
      .map(([term, offset, length]) => ({ start: index + offset, end: index + offset + length, ...terms.get(term) })),
  );
}

export function marked(text, terms) {
  const pieces = [];
  let done = 0;
  for (const { start, end } of matchesIn(text, terms)) {
    if (end <= done) continue;
    pieces.push(text.slice(done, Math.max(start, done)), h("mark", {}, text.slice(Math.max(start, done), end)));
    done = end;
  }
  return [...pieces, text.slice(done)];
}

// What some matches are worth together. Each word of the query counts once.
function worthOf(matches) {
  const byWord = new Map();
  for (const { word, worth } of matches) byWord.set(word, Math.max(worth, byWord.get(word) ?? 0));
  return [...byWord.values()].reduce((sum, worth) => sum + worth, 0);
}

// Where the best stretch of a text starts, and its worth. `beside` has matches that count for every stretch.
export function bestStretch(text, terms, beside = []) {
  const found = matchesIn(text, terms).slice(0, MOST_STRETCHES);
  const within = (from) => found.filter(({ start }) => start >= from && start < from + EXCERPT_LENGTH - LEAD_IN);
  const stretches = (found.length ? found : [{ start: 0 }]).map(({ start }) => ({ start, worth: worthOf([...within(start), ...beside]) }));
  return stretches.reduce((best, one) => (one.worth > best.worth ? one : best));
}

// The best stretch of a text, marked.
export function excerpt(text, terms) {
  const first = bestStretch(text, terms).start;
  const space = text.indexOf(" ", first - LEAD_IN);
  const start = first <= LEAD_IN || text.length <= EXCERPT_LENGTH ? 0 : space >= 0 && space < first ? space + 1 : first - LEAD_IN;
  const limit = start + EXCERPT_LENGTH;
  const lastSpace = text.lastIndexOf(" ", limit);
  const end = limit < text.length && lastSpace > limit - LEAD_IN / 3 ? lastSpace : limit;
  return [start > 0 && "…", ...marked(text.slice(start, end), terms), end < text.length && "…"].filter(Boolean);
}
