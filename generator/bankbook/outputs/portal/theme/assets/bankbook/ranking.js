// Ranks the documents of a collection for a query: the twin of index/search.py.
import { STOP_WORDS, ready } from "./analyser.js";
import { controlsIn } from "./controls.js";
import { meaningsOf } from "./meanings.js";
import { namedIn } from "./naming.js";
import { Terms } from "./shards.js";

// How well a title answers: it has every word, or it has the last only as the start of a word.
const HAS_THE_WORD = 2;
const HAS_ITS_START = 1;
const NOUNS = { records: "Record", memories: "Memory", pages: "page" };

// Starts to load what every search of a collection needs.
export function prepare(index, collection) {
  const terms = new Terms(index, collection);
  return Promise.all([ready(), terms.vocabulary(), terms.titleWords(), terms.boundaries()]);
}

// Gives `positions`, best first, with those in `exact` before all; `notes` for the reader; and `terms` to highlight.
// That is a Map from each term to the query's `word` that it stands for, and its `worth` as a sign of a good passage.
// `byTitle` counts the leading positions that are named, or whose titles have every word.
// `unknownWords` are those that no document has as they were typed.
// `filteredBy` has the labels that the reader has filtered by. Carrying one of those is no reason to rank.
export async function rank(index, collection, text, exact = [], filteredBy = [], needsEveryWord = false) {
  const stored = new Terms(index, collection);
  const [, , titleWords] = await prepare(index, collection);
  const meanings = await meaningsOf(text, stored);
  const totals = new Map();
  const terms = new Map();
  const byWord = await Promise.all(meanings.map((meaning) => scoresOf(meaning, stored, filteredBy)));
  for (const { best, worths, word } of byWord) {
    for (const [position, score] of best) totals.set(position, (totals.get(position) ?? 0) + score);
    for (const [term, worth] of worths) terms.set(term, { word, worth });
  }
  for (const meaning of meanings) {
    const begun = titleWords.filter(([word, term]) => !terms.has(term) && hasStart(word, meaning));
    for (const [, term] of begun) terms.set(term, { word: meaning.word, worth: 0 });
  }
  const titles = titleFits(meanings, titleWords);
  const named = new Set(exact);
  const higherFirst = (values, a, b) => (values.get(b) ?? 0) - (values.get(a) ?? 0);
  const matching = [...totals.keys(), ...titles.keys()].filter((position) => !needsEveryWord || byWord.every(({ best }) => best.has(position)));
  const positions = [...new Set([...matching, ...named])];
  positions.sort((a, b) => named.has(b) - named.has(a) || higherFirst(titles, a, b) || higherFirst(totals, a, b) || a - b);
  const unknown = named.size ? [] : meanings.filter(isUnknown);
  const typos = unknown.filter((one) => one.correctedTo);
  const notes = typos.map((one) => `No ${NOUNS[collection]} has “${one.word}”, so it was read as “${one.correctedTo}”.`);
  const byTitle = positions.filter((one) => named.has(one) || titles.has(one)).length;
  return { positions, terms, notes, hasTypo: typos.length > 0, byTitle, unknownWords: unknown.map((one) => one.word) };
}

const isUnknown = ({ word, shares, starts, correctedTo }) => Boolean(correctedTo) || !(shares.size || starts.length || STOP_WORDS.has(word));

// As `rank`, and also gives `exact`: the Records that the text names by an id, an alias or a number.
// `met` has the ids of the Controls in the text that each Record names, by its position. Those come first too.
export async function rankRecords(index, text, filteredBy = []) {
  const [named, controls] = await Promise.all([namedIn(index, text), controlsIn(index, text)]);
  const isOfControls = controls.met.size > 0 || !named.positions.length;
  const ranking = await rank(index, "records", text, [...named.positions, ...controls.met.keys()], filteredBy, isOfControls && controls.isWholeQuery);
  const exact = ranking.positions.filter((position) => named.positions.includes(position));
  const notes = [isOfControls ? controls.notes : [], named.notes].find((some) => some.length) ?? ranking.notes;
  return { ...ranking, exact, met: controls.met, notes };
}

// Each document's score for one word, which is that of its best term, and the highest score of each term.
async function scoresOf({ word, shares, wholeTerms }, stored, filteredBy) {
  const best = new Map();
  const worths = new Map();

  async function add([term, share]) {
    worths.set(term, 0);
    for (const [position, weight] of await stored.weights(term, filteredBy)) {
      if (weight * share > (best.get(position) ?? 0)) best.set(position, weight * share);
      worths.set(term, Math.max(worths.get(term), weight * share));
    }
  }

  await Promise.all([...shares].map(add));
  // A rare completion weighs more than a common word, but a passage with the word itself is the better one.
  const ofTheWord = Math.max(0, ...[...wholeTerms].map((term) => worths.get(term)));
  for (const [term, worth] of worths) {
    if (ofTheWord && !wholeTerms.has(term)) worths.set(term, Math.min(worth, ofTheWord / 2));
  }
  return { best, worths, word };
}

const hasStart = (word, meaning) => meaning.starts.some((start) => word.startsWith(start));

// The documents whose titles have every word, each with how well its title answers.
function titleFits(meanings, titleWords) {
  const [first = new Map(), ...others] = meanings.map((meaning) => {
    const own = new Map();
    for (const [word, term, positions] of titleWords) {
      const fit = meaning.wholeTerms.has(term) ? HAS_THE_WORD : hasStart(word, meaning) && HAS_ITS_START;
      if (fit) for (const position of positions) own.set(position, Math.max(fit, own.get(position) ?? 0));
    }
    return own;
  });
  const worstFits = [...first].map(([position, fit]) => [position, Math.min(fit, ...others.map((own) => own.get(position) ?? 0))]);
  return new Map(worstFits.filter(([, fit]) => fit));
}
