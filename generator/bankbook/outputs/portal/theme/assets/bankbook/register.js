// The Exceptions register, for today and by the filters.
import { allAsked, ask, asked } from "./address-state.js";
import { address } from "./data.js";
import { failure, h } from "./dom.js";
import { isNoRepo, partialNote } from "./facet-scopes.js";
import { menusFor, narrow, printButton, wordFilter, wordsBox } from "./filters.js";
import { grouped, inScopeOf } from "./grouping.js";
import { countLine, liveList, pageOf } from "./live-list.js";
import { valueOn } from "./past.js";
import { timeline } from "./register-timeline.js";
import { fromHtml } from "./rows.js";
import { STANDINGS, daysUntil, standingOn, today } from "./today.js";
import { capitalised, counted, figure } from "./words.js";

const MENUS = { ends: "Ends within", standing: "Standing", rule: "Rule", repo: "Repo", facet: "Scope", owner: "Owner" };
const ENDS_WITHIN = [30, 60, 90];
const collator = new Intl.Collator("en", { numeric: true });

// Each column's name in the address, its heading, and what it is sorted by.
const COLUMNS = [
  ["title", "Exception", (one) => one.title],
  ["standing", "Standing", (one) => STANDINGS.indexOf(one.standing)],
  ["rule", "Rule", (one) => one.rules[0]?.title],
  ["scope", "Scope", (one) => one.scope[0] ?? "org-wide"],
  ["owner", "Owner", (one) => one.owners[0]],
  ["first", "First day", (one) => one.first],
  ["last", "Last day", (one) => one.last],
  ["left", "Days left", (one) => one.daysLeft],
];

export function mount(holder) {
  const controls = [wordsBox(), ...menusFor(MENUS), printButton()];
  liveList(holder, answer, { controls, keys: ["sort"], isBuiltWhole: false });
}

// Every Exception as it stands today, those that bind first and then by their last days.
function exceptionsToday(table, all) {
  const rules = new Map(table.rules.map(([position, title]) => [position, { ...all[position], title }]));
  const exceptions = table.rows.map((row) => {
    const standing = standingOn(all[row.position].days);
    const daysLeft = row.last && ["in_force", "upcoming"].includes(standing) ? daysUntil(row.last) : null;
    return { ...all[row.position], ...row, standing, daysLeft, rules: row.rules.map((position) => rules.get(position)) };
  });
  const lastDay = ({ last }) => Date.parse(last || "9999-12-31");
  return exceptions.sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing) || lastDay(a) - lastDay(b));
}

// A repo has all the Exceptions that are in its scope. A Facet has those for itself and for the Facets that come with it.
function choicesOfScope(exceptions, { repos, facetScopes }) {
  const facets = grouped(exceptions.keys(), (at) => exceptions[at].scope);
  const orgWide = [...exceptions.keys()].filter((at) => !exceptions[at].scope.length);
  const [forRepo, forFacets] = [inScopeOf({ facets, orgWide }), inScopeOf({ facets, orgWide: [] })];
  const byFacet = facetScopes.map(([facet, others]) => [facet, [...forFacets([facet, ...others])]]);
  const comesFirst = isNoRepo({ repos });
  byFacet.sort(([a], [b]) => comesFirst(b) - comesFirst(a) || collator.compare(a, b));
  return {
    repo: repos.map(([name, own]) => [name, [...forRepo(own)]]),
    facet: [["org-wide", orgWide], ...byFacet],
  };
}

function choicesAmong(exceptions) {
  const ruleNames = new Map(exceptions.flatMap((one) => one.rules).map(({ id, title, aliases }) => [id, [aliases[0], title].filter(Boolean).join(" ")]));
  const by = (valuesOf, wordsFor = (value) => value) =>
    [...grouped(exceptions.keys(), (at) => valuesOf(exceptions[at]))].map(([value, held]) => [value, held, wordsFor(value)]);
  const alphabetical = (choices) => choices.sort((a, b) => collator.compare(a[2], b[2]));
  const endingWithin = (days) => [...exceptions.keys()].filter((at) => exceptions[at].daysLeft !== null && exceptions[at].daysLeft <= days);
  return {
    ends: ENDS_WITHIN.map((days) => [String(days), endingWithin(days), `${days} days`]),
    standing: by(({ standing }) => [standing], capitalised),
    rule: alphabetical(by(({ rules }) => rules.map(({ id }) => id), (id) => ruleNames.get(id))),
    owner: alphabetical(by(({ owners }) => owners)),
  };
}

// The address names a column, with a minus for the reverse order. Empty cells stay last either way.
function sorted(exceptions) {
  const [, , valueOf] = COLUMNS.find(([name]) => name === asked("sort").replace(/^-/, "")) ?? [];
  if (!valueOf) return exceptions;
  const direction = asked("sort").startsWith("-") ? -1 : 1;
  const text = (one) => String(valueOf(one) ?? "");
  return [...exceptions].sort((a, b) => !text(a) - !text(b) || direction * collator.compare(text(a), text(b)));
}

async function registerToday(index) {
  const [table, all, scope] = await Promise.all([index.load("register.json"), index.records(), index.load("scope.json")]);
  const exceptions = exceptionsToday(table, all);
  return { exceptions, scope, choices: { ...choicesAmong(exceptions), ...choicesOfScope(exceptions, scope) } };
}

async function answer(index) {
  const [{ exceptions, choices, scope }, { matches, notes }] = await Promise.all([index.once(`register ${today()}`, () => registerToday(index)), wordFilter(index)]);
  // People look for an Exception by its rule as often as by its own words.
  const hasTheWords = (one) => [one, ...one.rules].some(({ position }) => matches(position));
  const { kept, menus } = narrow([...exceptions.keys()].filter((at) => hasTheWords(exceptions[at])), choices);
  const found = sorted(kept.map((at) => exceptions[at]));
  const isFiltered = ["q", ...Object.keys(MENUS)].some(asked);

  function content() {
    const [shown, pager] = pageOf(found);
    const count = `${isFiltered ? `${figure(found.length)} of ` : ""}${counted(exceptions.length, "Exception")} on ${today()}. `;
    const partial = !asked("repo") && partialNote(scope, allAsked("facet"));
    return [notes, partial, countLine(count, csvLink(found, index, isFiltered)), timeline(shown), shown.length > 0 && tableOf(shown), pager];
  }
  return { content, menus };
}

// Each line of the CSV was written for every day on which it differs, with blanks for the days left, the day, the site's address and the reason.
function csvLink(exceptions, index, isFiltered) {
  async function download(event) {
    event.preventDefault();
    const { heading, lines, reasons } = await index.load("register-csv.json").catch(() => ({}));
    if (!lines) return event.target.replaceWith(failure(() => location.reload()));
    const line = ({ id, daysLeft }) =>
      valueOn(lines[id], today())
        .replace("\x02", daysLeft ?? "")
        .replace("\x03", today())
        .replace("\x04", () => address(""))
        .replace('"\x05"', () => reasons[id]);
    const file = new Blob(["\ufeff", heading, ...exceptions.map(line)], { type: "text/csv" }); // Excel needs the mark to read UTF-8
    h("a", { href: URL.createObjectURL(file), download: `exceptions-${today()}${isFiltered ? "-filtered" : ""}.csv` }).click();
  }
  // The built file has every row, so a filtered list must not lead to it.
  const href = isFiltered ? "#" : address("exceptions/exceptions.csv");
  return h("a", { class: "bb-more bb-screen-only", href, click: download }, isFiltered ? "Download these as CSV" : "Download as CSV");
}

function tableOf(exceptions) {
  function heading([name, words]) {
    const order = (asked("sort") === name && "ascending") || (asked("sort") === `-${name}` && "descending");
    const click = () => ask({ sort: asked("sort") === name ? `-${name}` : name });
    return h("th", { scope: "col", "aria-sort": order }, h("button", { type: "button", "data-bb-key": name, click }, words));
  }
  const cells = (one) => [fromHtml(one.cells), h("td", { class: "bb-number", "data-label": "Days left" }, one.daysLeft ?? "–")];
  const table = h(
    "table",
    { class: "bb-register bb-register--stacking" },
    h("thead", {}, h("tr", {}, COLUMNS.map(heading))),
    h("tbody", {}, exceptions.map((one) => h("tr", {}, cells(one)))),
  );
  return h("div", { class: "bb-scroll", tabindex: 0, role: "region", "aria-label": "Exceptions" }, table);
}
