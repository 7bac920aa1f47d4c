// Finds the Records that a query names by an id, an alias or an ADR's number: the twin of index/naming.py.
import { fold } from "./analyser.js";

const NUMBER = /^(?:adrs?)?[\s#_-]*0*([0-9][0-9-]*)$/;
const LONGEST_NUMBER = 40;
const PIECE = /[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]+|\p{L}+/gu;
// A number that stands alone or follows "adr". The 4 in log4brains is not one.
const FREE_NUMBER = /(?:(?<![\p{L}\p{N}])|(?<=adr))(?:[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]+)(?![\p{L}\p{N}])/gu;
const START_OF_AN_ALIAS = /^[a-z]+[0-9][a-z0-9]*$/;
const REPO = "repo:";
const NUMBERED_FILE = /^0[0-9]{2}/;
const BETWEEN_IDS = /[^A-Za-z0-9_-]+/;
const MOST_PIECES = 8;
const ADR = "adr";

const aliasKey = (alias) => alias.trim().toLowerCase().replace(/[\s_\u2010-\u2015\u2212-]+/g, "-");
const unpadded = (number) => number.replace(/^0+/, "") || "0";
const isNumber = (piece) => /^[0-9]/.test(piece);
// Words and numbers, so that POL-007, pol7 and POL 7 come out alike.
const piecesOf = (text) => (fold(text).match(PIECE) ?? []).map(unpadded);
const squashed = (text) => (fold(text).match(PIECE) ?? []).join("").replaceAll("-", "");
const runsOf = (pieces) => pieces.flatMap((_, start) => pieces.slice(start, start + MOST_PIECES).map((_, more) => pieces.slice(start, start + more + 1)));
const holds = (longer, shorter) => ` ${longer} `.includes(` ${shorter} `);
const found = (records, notes = []) => ({ positions: records.map((one) => one.position), notes });

// Gives the `positions` of what a query names, or else of the aliases that begin with it, and `notes` if it isn't there.
export async function namedIn(index, text) {
  const all = await index.records();
  const named = await namedInFull(index, all, text);
  const start = squashed(text);
  if (named.positions.length || !START_OF_AN_ALIAS.test(start)) return named;
  return found(all.filter((one) => one.aliases.some((alias) => squashed(alias).startsWith(start))), named.notes);
}

// An id or an alias counts before a number.
async function namedInFull(index, all, text) {
  const [asked, alias] = [text.trim().toLowerCase(), aliasKey(text)];
  const whole = all.filter((one) => one.id.toLowerCase() === asked || one.aliases.some((own) => aliasKey(own) === alias));
  if (whole.length) return found(whole);
  const pieces = piecesOf(text);
  const runs = runsOf(pieces);
  const { byAlias, series } = await index.once("aliases", async () => codedAliases(all));
  const words = new Set(text.split(BETWEEN_IDS));
  const aliases = runs.map((run) => run.join(" ")).filter((one) => byAlias.has(one));
  // SEC-4.2 names that Record, and not SEC-4 as well.
  const longest = aliases.filter((one) => !aliases.some((other) => other !== one && holds(other, one)));
  const named = [...all.filter((one) => words.has(one.id)), ...longest.flatMap((one) => byAlias.get(one))];
  if (named.length) return found(named);
  const missing = runs.find((run) => isNumber(run.at(-1)) && series.has(run.slice(0, -1).join(" ")));
  return missing ? found([], [`No Record has the id ${asTyped(text, missing)}.`]) : numbered(index, all, text, pieces);
}

// The aliases that have both letters and a number. Any other could be an ordinary word of a query.
function codedAliases(all) {
  const byAlias = new Map();
  const series = new Set();
  for (const record of all) {
    for (const pieces of record.aliases.map(piecesOf).filter((own) => new Set(own.map(isNumber)).size === 2)) {
      const alias = pieces.join(" ");
      byAlias.set(alias, [...(byAlias.get(alias) ?? []), record]);
      if (isNumber(pieces.at(-1))) series.add(pieces.slice(0, -1).join(" "));
    }
  }
  series.delete(ADR);
  return { byAlias, series };
}

// The ADRs with the number in a query, in the Source that it names, if it names one.
async function numbered(index, all, text, pieces) {
  const numbers = (fold(text).match(FREE_NUMBER) ?? []).map(unpadded);
  if (!all.some((one) => one.number)) return found([]);

  function inSources(number, sources) {
    const isThere = (one) => !sources.length || sources.some(({ positions }) => positions.includes(one.position));
    const records = all.filter((one) => one.number && unpadded(one.number) === number && isThere(one));
    const where = sources.length ? ` in ${sources.map(({ name }) => name).join(" or ")}` : "";
    return found(records, records.length ? [] : [`No ADR${where} has the number ${number}.`]);
  }

  const asked = text.trim().toLowerCase();
  const alone = asked.length <= LONGEST_NUMBER && NUMBER.exec(asked)?.[1];
  if (alone) return inSources(alone, []);
  if (!numbers.length) return found([]);
  const sources = await index.once("homes of ADRs", () => homesOfAdrs(index, all));
  for (const number of numbers) {
    const called = sourcesCalled(sources, pieces.filter((_, at) => at !== pieces.indexOf(number)));
    if (called.length) return inSources(number, called);
  }
  const labelled = pieces.find((piece, at) => pieces[at - 1] === ADR && numbers.includes(piece));
  if (!labelled && !NUMBERED_FILE.test(asked)) return found([]);
  return inSources(labelled ?? numbers[0], sources.filter(({ words }) => words !== ADR && holds(pieces.join(" "), words)));
}

// The names by which people know a folder of ADRs: its Source's, and its repo's.
async function homesOfAdrs(index, all) {
  const [labels, scope] = await Promise.all([index.load("labels.json"), index.load("scope.json")]);
  const repos = scope.facets.filter(([facet]) => facet.startsWith(REPO)).map(([facet, positions]) => [facet.slice(REPO.length), positions]);
  const homes = new Map();
  for (const [name, positions] of [...labels.source, ...repos]) {
    if (positions.some((position) => all[position].number)) homes.set(name, [...(homes.get(name) ?? []), ...positions]);
  }
  return [...homes.keys()].sort().map((name) => ({ name, positions: homes.get(name), words: piecesOf(name).join(" ") }));
}

// The Sources whose names are these words, or else those whose names have them all.
function sourcesCalled(sources, pieces) {
  const whole = sources.filter(({ words }) => [words, `${words} ${ADR}`, `${ADR} ${words}`].includes(pieces.join(" ")));
  const wanted = pieces.filter((piece) => piece !== ADR);
  return whole.length ? whole : sources.filter(({ words }) => wanted.length && wanted.every((piece) => holds(words, piece)));
}

// An id from its pieces, with the zeros that its number was typed with.
function asTyped(text, run) {
  const number = fold(text).match(PIECE).find((one) => unpadded(one) === run.at(-1));
  return [...run.slice(0, -1), number].join("-").toUpperCase();
}
