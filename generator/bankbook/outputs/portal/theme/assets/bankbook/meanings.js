// What each word of a query may mean: itself, a word that it begins, or a word that it misspells.
// The twin of index/meanings.py, which gives the reasons.
import { STOP_WORDS, isAcronym, isCorrectable, partsOfNames, queryWords, stem, termOf } from "./analyser.js";

// How much of a term's weight counts, in tenths.
const IN_FULL = 10;
const AS_COMPLETION = 5;
const AS_UNLIKELY_COMPLETION = 2;
const START_LETTERS = 4;
const MOST_QUERY_WORDS = 40;
const MOST_GUESSES = 5;
const MOST_CORRECTIONS = 2;
const SHORTEST_CORRECTED = 4;
const ENDINGS = ["ing", "ation", "ion", "ment", "ness", "able", "ability", "ity", "ies", "ed", "er", "ly"];

export async function meaningsOf(text, terms) {
  const asked = queryWords(text).slice(0, MOST_QUERY_WORDS);
  const parts = partsOfNames(text);

  async function meaningsByTerm(word, at) {
    const isLast = at === asked.length - 1;
    const spelt = await asSpelt(word, terms, isLast, asked.length === 1);
    if (spelt) return [[stem(word), spelt]];
    const named = parts.has(word) && (await asName(parts.get(word), terms, isLast));
    return named ? named.map((one) => [stem(one.word), one]) : [[stem(word), await asTypo(word, terms, isLast)]];
  }

  // By term, so that a repeated word counts once.
  return [...new Map((await Promise.all(asked.map(meaningsByTerm))).flat()).values()];
}

function meaning(word, whole, completions = [], share = IN_FULL, starts = []) {
  const shares = new Map([...completions.map((one) => [termOf(one), share]), ...whole.map((term) => [term, IN_FULL])]);
  return { word, shares, wholeTerms: new Set(whole), starts, correctedTo: "" };
}

// Takes a word to be spelt right. Gives null if no document has it, or a word that it begins.
async function asSpelt(word, terms, isLast = false, isAlone = false) {
  const lower = word.toLowerCase();
  const whole = await wholeTermsOf(word, terms, isAlone);
  const isAWord = whole.length > 0 || STOP_WORDS.has(lower);
  if (!isLast) return isAWord ? meaning(lower, whole) : null;
  const vocabulary = await terms.vocabulary();
  let completions = vocabulary.filter((known) => known.startsWith(lower));
  if ([...lower].length < START_LETTERS) {
    completions = completions.slice(0, MOST_GUESSES);
    if (isAWord) return meaning(lower, whole, completions, AS_UNLIKELY_COMPLETION, whole.length ? [] : [lower]);
  }
  if (isAWord) return meaning(lower, whole, completions, AS_COMPLETION, [lower]);
  if (completions.length || (await terms.titleWords()).some(([known]) => known.startsWith(lower))) {
    return meaning(lower, [], completions, IN_FULL, [lower]);
  }
  const inflected = withEndingFinished(lower, vocabulary);
  return inflected.length ? meaning(lower, inflected) : null;
}

// The terms that a word is, if a document has one. An acronym that no document has is the plain word.
async function wholeTermsOf(word, terms, isAlone) {
  const lower = word.toLowerCase();
  if (isAcronym(word) && (await terms.has(word))) return [word];
  if (STOP_WORDS.has(lower) && !isAlone) return [];
  const spellings = [...new Set([termOf(lower), stem(lower)])];
  const areKnown = await Promise.all(spellings.map((term) => terms.has(term)));
  return areKnown.includes(true) ? spellings : [];
}

// The terms of a word that stops within its ending: "deployin", where documents say only "deploy".
function withEndingFinished(word, vocabulary) {
  if ([...word].length <= START_LETTERS) return [];
  const start = [...word].slice(0, START_LETTERS).join("");
  const known = new Set(vocabulary.filter((one) => one.startsWith(start)).map(termOf));
  const finishedWith = (end) => [...end].flatMap((_, cut) => (cut > 0 && word.endsWith(end.slice(0, cut)) ? [word + end.slice(cut)] : []));
  return ENDINGS.flatMap(finishedWith).map(stem).filter((term) => known.has(term));
}

// Takes a name in camel case for its parts. Gives null unless documents have all but the last.
async function asName(parts, terms, isLast) {
  const known = await Promise.all(parts.slice(0, -1).map((part) => asSpelt(part, terms)));
  if (!known.length || known.includes(null)) return null;
  return [...known, (await asSpelt(parts.at(-1), terms, isLast)) ?? (await asTypo(parts.at(-1), terms, isLast))];
}

// Takes a word to be one edit from a known word or, if it is the last, from the start of one.
async function asTypo(word, terms, isLast) {
  const letters = [...word];
  if (!isCorrectable(word) || letters.length < SHORTEST_CORRECTED) return meaning(word, []);
  const head = letters.slice(0, Math.floor((letters.length - 1) / 2)).join("");
  const tail = letters.slice(Math.floor(letters.length / 2) + 1).join("");
  const close = (await terms.vocabulary()).filter((known) => known.startsWith(head) || known.includes(tail));
  const corrections = close.filter((known) => withinOneEdit(letters, [...known])).slice(0, MOST_CORRECTIONS);
  const completions = close.filter((known) => isLast && beginsWithOneEdit(letters, [...known])).slice(0, MOST_GUESSES);
  const share = corrections.length ? AS_COMPLETION : IN_FULL;
  return { ...meaning(word, corrections.map(termOf), completions, share, completions), correctedTo: corrections[0] ?? completions[0] ?? "" };
}

function beginsWithOneEdit(letters, known) {
  const lengths = [letters.length - 1, letters.length, letters.length + 1];
  return lengths.some((length) => length >= START_LETTERS && length <= known.length && withinOneEdit(letters, known.slice(0, length)));
}

function withinOneEdit(first, second) {
  if (Math.abs(first.length - second.length) > 1) return false;
  let at = 0;
  while (at < first.length && first[at] === second[at]) at += 1;
  const sameFrom = (one, other) => first.slice(at + one).join("") === second.slice(at + other).join("");
  const isSwap = first[at] === second[at + 1] && first[at + 1] === second[at];
  return sameFrom(1, 1) || sameFrom(1, 0) || sameFrom(0, 1) || (isSwap && sameFrom(2, 2));
}
