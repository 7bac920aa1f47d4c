// Marks a query's terms in text.
import { CJK_START, WORD, fold, stem } from "./analyser.js";
import { h } from "./dom.js";

const EXCERPT_LENGTH = 170;
const LEAD_IN = 45;
const LONGEST_SEARCHED = 30000;

function matches(text, terms) {
  const found = [];
  for (const { 0: word, index } of text.slice(0, LONGEST_SEARCHED).matchAll(WORD)) {
    if (!CJK_START.test(word)) {
      if (terms.has(stem(fold(word)))) found.push([index, index + word.length, fold(word)]);
      continue;
    }
    for (let at = 0; at < word.length; at += 1) {
      const piece = [word.slice(at, at + 2), word[at]].find((one) => terms.has(one));
      if (piece) found.push([index + at, index + at + piece.length, piece]);
    }
  }
  return found;
}

export function marked(text, terms) {
  const pieces = [];
  let done = 0;
  for (const [start, end] of matches(text, terms)) {
    if (end <= done) continue;
    pieces.push(text.slice(done, Math.max(start, done)), h("mark", {}, text.slice(Math.max(start, done), end)));
    done = end;
  }
  return [...pieces, text.slice(done)];
}

// The stretch that holds the most different matches.
export function excerpt(text, terms) {
  const found = matches(text, terms).slice(0, 200);
  const variety = ([from]) => new Set(found.filter(([at]) => at >= from && at < from + EXCERPT_LENGTH - LEAD_IN).map(([, , word]) => word)).size;
  const best = found.reduce((winner, one) => (variety(one) > variety(winner) ? one : winner), found[0] ?? [0]);
  const space = text.indexOf(" ", best[0] - LEAD_IN);
  const start = best[0] <= LEAD_IN * 2 ? 0 : space >= 0 && space < best[0] ? space + 1 : best[0] - LEAD_IN;
  const end = start + EXCERPT_LENGTH;
  return [start > 0 && "…", marked(text.slice(start, end), terms), end < text.length && "…"];
}
