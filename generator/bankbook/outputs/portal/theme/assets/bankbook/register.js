// The Exceptions register, for today and by the filters: the twin of pages/register.py and register.html.
import { ask, asked } from "./address-state.js";
import { h } from "./dom.js";
import { menusFor, narrow, wordFilter, wordsBox } from "./filters.js";
import { grouped } from "./grouping.js";
import { countLine, liveList, pageOf } from "./live-list.js";
import { csvLink } from "./register-csv.js";
import { timeline } from "./register-timeline.js";
import { chip, link, pill, rulesOf, scopeChips } from "./rows.js";
import { STANDINGS, daysUntil, standingOn, today } from "./today.js";
import { capitalised, counted, figure } from "./words.js";

const MENUS = { ends: "Ends within", standing: "Standing", rule: "Rule", facet: "Scope", owner: "Owner" };
const ENDS_WITHIN = [30, 60, 90];
const collator = new Intl.Collator("en", { numeric: true });

// Each column's name in the address, its heading, what it is sorted by, and its cell.
const COLUMNS = [
  ["title", "Exception", (one) => one.title, (one) => [link(one), one.aliases.length > 0 && [" ", h("span", { class: "bb-muted" }, one.aliases[0])]]],
  ["standing", "Standing", (one) => STANDINGS.indexOf(one.standing), (one) => pill(one)],
  ["rule", "Rule", (one) => one.ruleLinks[0]?.title, (one) => rulesOf(one)],
  ["scope", "Scope", (one) => one.scope[0] ?? "org-wide", scopeChips],
  ["owner", "Owner", (one) => one.owners[0], (one) => one.owners.map((owner, at) => chip(one.ownerPaths[at], owner))],
  ["first", "First day", (one) => one.first, (one) => h("time", {}, one.first || "None")],
  ["last", "Last day", (one) => one.last, (one) => h("time", {}, one.last || "None")],
  ["left", "Days left", (one) => one.daysLeft, (one) => one.daysLeft ?? "–"],
];

export function mount(holder) {
  const controls = [wordsBox(), ...menusFor(MENUS)];
  liveList(holder, answer, { controls, keys: ["sort"], isBuiltWhole: false });
}

// Every Exception as it stands today, those that bind first and then by their last days.
function exceptionsToday(table, all) {
  const rules = new Map(table.rules.map(([position, title]) => [position, { ...all[position], title }]));
  const ownerPaths = new Map(table.owners.map(([owner, slug]) => [owner, `owners/${slug}/`]));
  const exceptions = table.rows.map((row) => {
    const standing = standingOn(all[row.position].days);
    const ruleLinks = row.rules.map((position) => rules.get(position));
    const daysLeft = row.last && ["in_force", "upcoming"].includes(standing) ? daysUntil(row.last) : null;
    return { ...all[row.position], ...row, standing, daysLeft, ruleLinks, rules: ruleLinks.map(({ days }) => days), ownerPaths: row.owners.map((owner) => ownerPaths.get(owner)) };
  });
  const lastDay = ({ last }) => Date.parse(last || "9999-12-31");
  return exceptions.sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing) || lastDay(a) - lastDay(b));
}

function choicesAmong(exceptions) {
  const ruleNames = new Map(exceptions.flatMap((one) => one.ruleLinks).map(({ id, title, aliases }) => [id, [aliases[0], title].filter(Boolean).join(" ")]));
  const by = (valuesOf, wordsFor = (value) => value) =>
    [...grouped(exceptions.keys(), (at) => valuesOf(exceptions[at]))].map(([value, held]) => [value, held, wordsFor(value)]);
  const alphabetical = (choices) => choices.sort((a, b) => collator.compare(a[2], b[2]));
  const endingWithin = (days) => [...exceptions.keys()].filter((at) => exceptions[at].daysLeft !== null && exceptions[at].daysLeft <= days);
  return {
    ends: ENDS_WITHIN.map((days) => [String(days), endingWithin(days), `${days} days`]),
    standing: by(({ standing }) => [standing], capitalised),
    rule: alphabetical(by(({ ruleLinks }) => ruleLinks.map(({ id }) => id), (id) => ruleNames.get(id))),
    facet: alphabetical(by(({ scope }) => (scope.length ? scope : ["org-wide"]))),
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

async function answer(index) {
  const [table, all, { matches, notes }] = await Promise.all([index.load("register.json"), index.records(), wordFilter(index)]);
  const exceptions = exceptionsToday(table, all);
  // People look for an Exception by its rule as often as by its own words.
  const hasTheWords = (one) => [one, ...one.ruleLinks].some(({ position }) => matches(position));
  const { kept, menus } = narrow([...exceptions.keys()].filter((at) => hasTheWords(exceptions[at])), choicesAmong(exceptions));
  const found = sorted(kept.map((at) => exceptions[at]));
  const isFiltered = ["q", ...Object.keys(MENUS)].some(asked);

  function content() {
    const [shown, pager] = pageOf(found);
    const count = `${isFiltered ? `${figure(found.length)} of ` : ""}${counted(exceptions.length, "Exception")} on ${today()}. `;
    return [notes, countLine(count, csvLink(found, table.site, isFiltered)), timeline(shown), shown.length > 0 && tableOf(shown), pager];
  }
  return { content, menus };
}

function tableOf(exceptions) {
  function heading([name, words]) {
    const order = (asked("sort") === name && "ascending") || (asked("sort") === `-${name}` && "descending");
    const click = () => ask({ sort: asked("sort") === name ? `-${name}` : name });
    return h("th", { scope: "col", "aria-sort": order }, h("button", { type: "button", "data-bb-key": name, click }, words));
  }
  const cellClasses = { title: "bb-row__title", left: "bb-number" };
  // On a phone the table is a stack, where the first two cells need no label.
  const cells = (one) => COLUMNS.map(([name, words, , cell], at) => h("td", { class: cellClasses[name], "data-label": at > 1 && words }, cell(one)));
  const table = h(
    "table",
    { class: "bb-register bb-register--stacking" },
    h("thead", {}, h("tr", {}, COLUMNS.map(heading))),
    h("tbody", {}, exceptions.map((one) => h("tr", {}, cells(one)))),
  );
  return h("div", { class: "bb-scroll", tabindex: 0, role: "region", "aria-label": "Exceptions" }, table);
}
