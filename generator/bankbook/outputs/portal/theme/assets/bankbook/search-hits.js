// The results of the search box, as links. `choice` holds the box's text, its tab and what it has been asked to show.
import { address } from "./data.js";
import { h } from "./dom.js";
import { inScopeOf } from "./grouping.js";
import { excerpt, marked } from "./highlight.js";
import { myRepo } from "./my-repo.js";
import { findPages } from "./own-pages.js";
import { bestPassage } from "./passages.js";
import { rank, rankRecords } from "./ranking.js";
import { fromHtml, link, memoryPill, recordAddress, relievesNothing } from "./rows.js";
import { standingOn } from "./today.js";
import { counted } from "./words.js";

const SHOWN = 8;
const PAGES_AMONG_RECORDS = 3;
const BEST_MATCHES = 3; // as in index/queries.py

const hit = (href, lead, title, badge, words, modifier = "") =>
  h(
    "a",
    { class: `bb-hit ${modifier}`, href, role: "option", tabindex: -1 },
    h("span", { class: "bb-kind" }, lead),
    h("span", { class: "bb-hit__head" }, h("span", {}, title), badge),
    h("span", { class: "bb-hit__excerpt" }, words),
  );

// The reader's repo with its Facets, or null if they have chosen none or the site no longer lists it.
export function listedRepo(scope) {
  const [name, facets] = scope.repos.find(([listed]) => listed.toLowerCase() === myRepo().toLowerCase()) ?? [];
  return name ? { name, facets } : null;
}

export async function memoryHits(index, { text }) {
  const { positions, terms, notes } = await rank(index, "memories", text);
  const hits = (await Promise.all(positions.slice(0, SHOWN).map((position) => index.memory(position)))).map((one) =>
    hit(address(`memories/?id=${one.id}`), `Memory · ${one.project ?? one.kind}`, marked(one.title, terms), memoryPill(), excerpt(one.text, terms)),
  );
  return { hits, notes, summary: counted(positions.length, "Memory", "Memories") };
}

export async function pageHits({ text }, most = SHOWN) {
  const { shown, count, ...rest } = await findPages(text, (positions) => positions.slice(0, most));
  const hits = shown.map(({ href, path, title, passage }) => hit(href, `Page · /${path}`, title, null, passage.words));
  return { ...rest, hits, count, summary: counted(count, "page") };
}

// The "All" tab: Records, and a few pages. First come the Records and then the pages whose titles have every word.
// If Records match only once a typo is corrected, all the pages come first.
export async function mixedHits(index, choice) {
  const unloaded = { hits: [], notes: [], hasFailed: true };
  const [records, pages] = await Promise.all([recordHits(index, choice), pageHits(choice, PAGES_AMONG_RECORDS).catch(() => unloaded)]);
  if (pages.hasFailed) return { ...records, notes: [...records.notes, "The site’s other pages can’t be searched just now."] };
  const hasRecords = records.hits.length + records.notInForce + records.inOtherRepos > 0;
  if (!pages.count || (pages.hasTypo && hasRecords)) return records;
  const pagesFirst = records.hasTypo ? pages.hits.length : pages.byTitle;
  const recordsFirst = records.hasTypo ? 0 : records.byTitle;
  const hits = [records.hits.slice(0, recordsFirst), pages.hits.slice(0, pagesFirst), records.hits.slice(recordsFirst), pages.hits.slice(pagesFirst)];
  return { ...records, hits: hits.flat(), notes: [...records.notes, ...pages.notes], summary: `${records.summary}, and ${pages.summary}` };
}

export async function recordHits(index, { text, type, everyStanding, everyRepo }) {
  const [all, scope] = await Promise.all([index.records(), index.load("scope.json")]);
  const repo = everyRepo ? null : listedRepo(scope);
  const { positions, terms, exact, met, notes, byTitle, hasTypo, unknownWords } = await rankRecords(index, text, repo?.facets);
  const isExact = (one) => exact.includes(one.position);
  // Whoever types an id wants that Record, whatever its standing, and in another repo if theirs has none.
  const stands = (one) => everyStanding || isExact(one) || standingOn(one.days) === "in_force";
  const mine = repo && inScopeOf(scope)(repo.facets);
  const namesMine = repo && exact.some((position) => mine.has(position));
  const isNear = (one) => !repo || mine.has(one.position) || (isExact(one) && !namesMine);
  const matches = positions.map((position) => all[position]).filter((one) => !type || one.type === type);
  const found = matches.filter(isNear);
  const kept = found.filter(stands);
  const ends = found[0]?.ends ?? [];
  const shown = kept.slice(0, SHOWN).filter((one) => !ends.includes(one.position));
  const hits = await Promise.all(shown.map((one) => recordHit(index, one.position, terms, isExact(one), met.get(one.position))));
  const successors = await Promise.all(ends.map((end) => successorHit(index, found[0], end)));
  hits.splice(kept[0] === found[0] ? 1 : 0, 0, ...successors);
  const inForce = !everyStanding && kept.every((one) => standingOn(one.days) === "in_force");
  const isForRepo = repo && kept.every((one) => mine.has(one.position));
  const leading = new Set(positions.slice(0, byTitle));
  const best = bestMatches(found, leading);
  // A best match that was superseded has its line among the hits.
  const hidden = best.filter((one) => !stands(one) && !(one === best[0] && ends.length));
  const leftOut = await Promise.all([...hidden.map((one) => hiddenNote(index, one, one === best[0])), !type && memoryNote(index, text, unknownWords)]);
  const isForOthers = repo && !isForRepo && `The Record that this names is not for ${repo.name}.`;
  return {
    hits,
    hasTypo,
    byTitle: kept.filter((one) => leading.has(one.position)).length,
    notes: [...notes, isForOthers, ...leftOut].filter(Boolean),
    summary: `${counted(kept.length, "Record")}${inForce ? " in force" : ""}${isForRepo ? ` for ${repo.name}` : ""}`,
    notInForce: found.length - kept.length,
    inOtherRepos: matches.filter(stands).length - kept.length,
  };
}

// The first few matches. If the text names some of them, or their titles have all its words, only those.
function bestMatches(found, leading) {
  const first = found.slice(0, BEST_MATCHES);
  const byTitle = first.filter((one) => leading.has(one.position));
  return byTitle.length ? byTitle : first;
}

async function hiddenNote(index, { position }, isBest) {
  const card = await index.card(position);
  return [`${isBest ? "The best match" : "A close match"} is not in force: `, link(card), " ", fromHtml(card.pill)];
}

// Names the best Memory, if Memories have a word that no Record has. The Records are still an answer if this fails.
export async function memoryNote(index, text, unknownWords) {
  if (!unknownWords.length || !index.manifest.memories) return null;
  try {
    const ranking = await rank(index, "memories", text);
    const words = unknownWords.filter((word) => !ranking.unknownWords.includes(word)).map((word) => `“${word}”`);
    if (!words.length || !ranking.positions.length) return null;
    const { id, title } = await index.memory(ranking.positions[0]);
    return [`Only Memories have ${words.join(", ")}. The best of them: `, h("a", { href: address(`memories/?id=${id}`) }, title), " ", memoryPill()];
  } catch {
    return null;
  }
}

async function recordHit(index, position, terms, isNamed, controls) {
  // A named Record is wanted whole. And a hit is still of use if its passage can't be loaded.
  const [card, passage] = await Promise.all([index.card(position), isNamed || controls ? null : bestPassage(index, position, terms).catch(() => null)]);
  const lead = `${card.kind} · ${card.scope}${controls ? ` · meets ${controls.slice(0, 3).join(", ")}` : ""}${relievesNothing(card.notes) ? " · relieves nothing" : ""}`;
  const href = recordAddress(card) + (passage?.fragment ?? "");
  return hit(href, lead, marked(card.title, terms), fromHtml(card.pill), passage?.words ?? excerpt(card.summary, terms));
}

async function successorHit(index, best, end) {
  const [old, successor] = await Promise.all([index.card(best.position), index.card(end)]);
  const lead = `The best match, “${old.title}”, was superseded by`;
  return hit(recordAddress(successor), lead, successor.title, fromHtml(successor.pill), successor.summary, "bb-hit--successor");
}
