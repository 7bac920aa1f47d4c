// Filters over the list of Records.
import { asked, queryWith } from "./address-state.js";
import { h, note } from "./dom.js";
import { chosenAmong, menusFor, narrow, wordsBox } from "./filters.js";
import { inScopeOf } from "./grouping.js";
import { marked } from "./highlight.js";
import { countLine, linkTo, liveList, pageOf } from "./live-list.js";
import { PAGE, findPages } from "./own-pages.js";
import { bestPassage } from "./passages.js";
import { rankRecords } from "./ranking.js";
import { row } from "./rows.js";
import { memoryNote } from "./search-hits.js";
import { STANDINGS, standingOn } from "./today.js";
import { TYPES, capitalised, counted, typePlural } from "./words.js";

const MENUS = { standing: "Standing", repo: "Repo", facet: "Scope", owner: "Owner", tag: "Tag", source: "Source", key: "Other keys" };
// Each hit costs a download, for its passage.
const HITS_PER_PAGE = 20;

export function mount(holder) {
  // The search box names a type in the address. A type's own page has it already.
  const chosenType = () => holder.dataset.bbBrowse || ([...TYPES, PAGE].includes(asked("type")) ? asked("type") : "");
  const tabs = typeTabs(holder, chosenType);
  const controls = [wordsBox(), ...menusFor(MENUS), tabs];
  liveList(holder, (index) => (chosenType() === PAGE ? pagesAnswer() : answer(index, chosenType())), { controls, changesByDay: false });
}

// The tabs lead to other pages, and take the filters along.
function typeTabs(holder, chosenType) {
  const tabs = [...holder.querySelectorAll("[data-bb-type]")];

  function follow() {
    const named = chosenType() === PAGE ? "Pages of this site" : chosenType() && typePlural(chosenType());
    document.querySelector(".bb-head h1").textContent = named || "All Records";
    for (const tab of tabs) {
      tab.search = queryWith({ type: "" });
      if (tab.dataset.bbType === chosenType()) tab.setAttribute("aria-current", "page");
      else tab.removeAttribute("aria-current");
    }
  }

  function offer(counts) {
    for (const tab of tabs) tab.querySelector("small").textContent = new Map(counts).get(tab.dataset.bbType)?.toLocaleString("en") ?? "";
  }
  return { name: "type", follow, offer };
}

function bindingEachRepo(scope) {
  const positionsFor = inScopeOf(scope);
  return scope.repos.map(([name, facets]) => [name, [...positionsFor(facets)]]);
}

async function answer(index, type) {
  const [all, labels, scope] = await Promise.all([index.records(), index.load("labels.json"), index.load("scope.json")]);
  const withStanding = (standing) => all.filter((one) => standingOn(one.days) === standing).map((one) => one.position);
  const choices = {
    standing: STANDINGS.map((standing) => [standing, withStanding(standing), capitalised(standing)]),
    repo: await index.once("records by repo", async () => bindingEachRepo(scope)),
    facet: [["org-wide", scope.orgWide], ...scope.facets],
    owner: labels.owner,
    tag: labels.tag,
    source: labels.source,
    key: labels.key,
  };
  const text = asked("q").trim();
  const chosenLabels = ["facet", "owner", "tag"].filter(asked).map((name) => chosenAmong(choices[name], name)?.[0] ?? asked(name));
  const filteredBy = [...chosenLabels, ...(chosenAmong(scope.repos, "repo")?.[1] ?? [])];
  const { positions, terms, exact = [], met, notes = [], unknownWords = [] } = text ? await rankRecords(index, text, filteredBy) : { positions: labels.newest };
  const ofType = (some, wanted) => some.filter((position) => !wanted || all[position].type === wanted);
  const { kept, menus } = narrow(ofType(positions, type), choices);
  const ofAnyType = type ? narrow(positions, choices).kept : kept;

  async function content() {
    const [shown, pager] = text ? pageOf(kept, HITS_PER_PAGE) : pageOf(kept);
    const drawing = shown.map((position) => (met?.has(position) ? controlRow(index, position, met.get(position)) : hitRow(index, position, !exact.includes(position) && terms)));
    const [pages, memory, ...rows] = await Promise.all([!type && text && pagesNote(text), !type && memoryNote(index, text, unknownWords), ...drawing]);
    return [
      notes.map(note),
      memory && note(memory),
      pages,
      countLine(`${counted(kept.length, "Record")}, ${text ? "best match" : "newest"} first`),
      h("ol", { class: "bb-rows" }, rows),
      pager,
    ];
  }
  return { content, menus: { ...menus, type: ["", ...TYPES].map((one) => [one, ofType(ofAnyType, one).length]) } };
}

// A Record's row, with its best passage if words were asked for. The row is still of use if that can't be loaded.
async function hitRow(index, position, terms) {
  const [card, passage] = await Promise.all([index.card(position), terms && bestPassage(index, position, terms).catch(() => null)]);
  if (!passage) return h("li", {}, row(terms && card.summary ? { ...card, summary: marked(card.summary, terms) } : card));
  return h("li", {}, row({ ...card, summary: "", page: `records/${card.id}/${passage.fragment}` }, passage.words));
}

async function controlRow(index, position, controls) {
  return h("li", {}, row({ ...(await index.card(position)), summary: "" }, ["It says that it meets ", h("mark", {}, controls.join(", ")), "."]));
}

// Hand-written pages have no standing, scope or owner, so they have a list of their own.
async function pagesNote(text) {
  const { count, hasTypo } = await findPages(text, () => []).catch(() => ({}));
  const words = count > 0 && !hasTypo && counted(count, "other page of this site matches", "other pages of this site match");
  return words && note(linkTo({ type: PAGE }, {}, words));
}

async function pagesAnswer() {
  const { count, notes, shown } = await findPages(asked("q").trim(), (positions) => pageOf(positions, HITS_PER_PAGE)[0]);
  const pageRow = ({ href, path, title, passage }) => {
    const words = h("div", {}, h("span", { class: "bb-row__title" }, h("a", { href }, title)), h("p", {}, passage.words));
    return h("li", {}, h("div", { class: "bb-row bb-row--binding" }, words, h("span", { class: "bb-muted" }, `/${path}`)));
  };
  const total = countLine(asked("q").trim() ? `${counted(count, "page")}, best match first. These are not Records.` : "Type some words to find a page.");
  return { content: () => [notes.map(note), total, h("ol", { class: "bb-rows" }, shown.map(pageRow)), pageOf(Array(count), HITS_PER_PAGE)[1]] };
}
