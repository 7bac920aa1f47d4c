// Filters over the list of Records.
import { asked, queryWith } from "./address-state.js";
import { h } from "./dom.js";
import { chosenAmong, menu, narrow, wordsBox } from "./filters.js";
import { countLine, liveList, pageOf } from "./live-list.js";
import { rankRecords } from "./ranking.js";
import { row } from "./rows.js";
import { STANDINGS, standingOn } from "./today.js";
import { TYPES, capitalised, counted, typePlural } from "./words.js";

const MENUS = { standing: "Standing", repo: "Repo", facet: "Scope", owner: "Owner", tag: "Tag", source: "Source", key: "Other keys" };

export function mount(holder) {
  // The search box names a type in the address. A type's own page has it already.
  const chosenType = () => holder.dataset.bbBrowse || (TYPES.includes(asked("type")) ? asked("type") : "");
  const tabs = typeTabs(holder, chosenType);
  const controls = [wordsBox(), ...Object.entries(MENUS).map(([name, label]) => menu(name, label)), tabs];
  liveList(holder, (index) => answer(index, chosenType()), { controls, changesByDay: false });
}

// The tabs lead to other pages, and take the filters along.
function typeTabs(holder, chosenType) {
  const tabs = [...holder.querySelectorAll("[data-bb-type]")];

  function follow() {
    document.querySelector(".bb-head h1").textContent = chosenType() ? typePlural(chosenType()) : "All Records";
    for (const tab of tabs) {
      tab.search = queryWith({ type: "" });
      if (tab.dataset.bbType === chosenType()) tab.setAttribute("aria-current", "page");
      else tab.removeAttribute("aria-current");
    }
  }

  function offer(counts) {
    for (const tab of tabs) tab.querySelector("small").textContent = new Map(counts).get(tab.dataset.bbType).toLocaleString("en");
  }
  return { name: "type", follow, offer };
}

function bindingEachRepo(scope) {
  const held = new Map(scope.facets);
  return scope.repos.map(([name, facets]) => [name, [...new Set([...scope.orgWide, ...facets.flatMap((facet) => held.get(facet) ?? [])])]]);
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
  const { positions, notes = [] } = text ? await rankRecords(index, text, filteredBy) : { positions: labels.newest };
  const ofType = (some, wanted) => some.filter((position) => !wanted || all[position].type === wanted);
  const { kept, menus } = narrow(ofType(positions, type), choices);
  const ofAnyType = type ? narrow(positions, choices).kept : kept;

  async function content() {
    const [shown, pager] = pageOf(kept);
    const cards = await Promise.all(shown.map((position) => index.card(position)));
    return [
      notes.map((note) => h("p", { class: "bb-note" }, note)),
      countLine(`${counted(kept.length, "Record")}, ${text ? "best match" : "newest"} first`),
      h("ol", { class: "bb-rows" }, cards.map((card) => h("li", {}, row(card)))),
      pager,
    ];
  }
  return { content, menus: { ...menus, type: ["", ...TYPES].map((one) => [one, ofType(ofAnyType, one).length]) } };
}
