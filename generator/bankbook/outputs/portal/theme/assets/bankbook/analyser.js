// Text to search terms: the twin of text/analyser.py.
import { address, loadScript } from "./data.js";

const CJK = "\\u3041-\\u3096\\u30a1-\\u30fa\\u30fc\\u3400-\\u4dbf\\u4e00-\\u9fff\\uac00-\\ud7af";
export const WORD = new RegExp(`[${CJK}]+|(?<![\\p{L}\\p{N}_])[cf](?:\\+\\+|#)|(?:(?![${CJK}])[\\p{L}\\p{N}])+`, "giu");
export const CJK_START = new RegExp(`^[${CJK}]`, "u");
const INNER_CAPITAL = /(?<![A-Za-z0-9])[A-Za-z][a-z0-9]*[A-Z][A-Za-z0-9]*/g;
const CAMEL_PART = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g;
const CONTRACTION = /['’][st]$/;
const LONGEST_NAME = 80;
const LONGEST_WORD = 40;
const UNDECOMPOSED = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
export const STOP_WORDS = new Set(
  `a an and are as at be been but by can did do does for from had has have how i if in into is its of on or our
  s should so t than that the their them then there these they this to was we were what when where which who why
  will with would you`.split(/\s+/),
);
const COMMON_WORDS_IN_CAPITALS = new Set([...STOP_WORDS, "it", "us"].map((word) => word.toUpperCase()));
const stems = new Map();
let stemmer;

// Loads the stemmer. A failure is forgotten, so that the next call tries again.
export function ready() {
  stemmer ??= loadScript(address("assets/bankbook/lunr.js")).catch((trouble) => {
    stemmer = null;
    throw trouble;
  });
  return stemmer;
}

export function fold(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
  return bare.replace(/[ßæœøłđıς]/g, (letter) => UNDECOMPOSED[letter]);
}

// A stop word is kept if it is in capitals, as the acronym that it may be, or is last, and so may be half typed.
export function queryWords(text) {
  const pairs = (word) => (word.length > 1 && CJK_START.test(word) ? [...word].slice(1).map((_, at) => word.slice(at, at + 2)) : [word]);
  const found = (fold(text).replace(CONTRACTION, "").match(WORD) ?? []).flatMap(pairs);
  const acronyms = new Map((text.match(INNER_CAPITAL) ?? []).filter(isAcronym).map((word) => [word.toLowerCase(), word]));
  return found
    .filter((word, at) => at === found.length - 1 || acronyms.has(word) || !STOP_WORDS.has(word))
    .filter((word) => [...word].length <= LONGEST_WORD)
    .map((word) => acronyms.get(word) ?? word);
}

// The parts of a name in camel case, as matches that say where each begins.
export function partsOf(name) {
  if (name.length > LONGEST_NAME || name === name.toUpperCase() || name.search(INNER_CAPITAL) < 0) return [];
  return [...name.matchAll(CAMEL_PART)].filter(([part]) => part.length > 1 && part !== name);
}

// The parts of each name in camel case, by the name in lower case.
export function partsOfNames(text) {
  const names = (text.match(INNER_CAPITAL) ?? []).map((name) => [name.toLowerCase(), partsOf(name).map(([part]) => part.toLowerCase())]);
  return new Map(names.filter(([, parts]) => parts.length));
}

export function stem(word) {
  if (!stems.has(word)) stems.set(word, /^[a-z]+$/.test(word) ? lunr.stemmer(new lunr.Token(word)).toString() : word);
  return stems.get(word);
}

// The term that a word of the vocabulary stands for. A stop word is there only as an acronym, such as WHO.
export const termOf = (word) => (STOP_WORDS.has(word) ? word.toUpperCase() : stem(word));
// Whether a word is a common one in capitals, such as WHO. Such a word is a term of its own.
export const isAcronym = (word) => COMMON_WORDS_IN_CAPITALS.has(word);
export const isCorrectable = (word) => [...word].length >= 3 && /^\p{L}+$/u.test(word) && !CJK_START.test(word);
