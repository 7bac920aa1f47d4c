// Records as the built pages show them, for lists that are drawn in the browser: the twin of the templates' rows.
import { address } from "./data.js";
import { h } from "./dom.js";
import { standingOn } from "./today.js";
import { capitalised, typeName } from "./words.js";

const MOST_SCOPES = 3;

export const recordAddress = (record) => address(record.page ?? `records/${record.id}/`);
export const link = (record, words = record.title) => h("a", { href: recordAddress(record) }, words);
export const memoryPill = () => h("span", { class: "bb-pill bb-pill--memory" }, "Not binding");
export const chip = (path, words) => [h("a", { class: "bb-chip", href: address(path) }, words), " "];

export function pill(record, day) {
  const standing = standingOn(record.days, day);
  return h("span", { class: `bb-pill bb-pill--${standing}` }, capitalised(standing === "retired" ? record.status : standing));
}

export const relievesNothing = (card, day) => Boolean(card.rules) && !card.rules.some((rule) => standingOn(rule, day) === "in_force");
const adrName = (record) => record.type === "Decision" && record.number && record.number.length < 7 && `ADR ${record.number}`;
export const kindOf = (record) => (record.aliases.length ? `${typeName(record.type)} ${record.aliases[0]}` : adrName(record) || typeName(record.type));

export function scopeChips({ scope }) {
  if (!scope.length) return h("a", { class: "bb-chip bb-chip--all", href: address("org-wide/") }, "org-wide");
  const chips = scope.slice(0, MOST_SCOPES).map((facet) => chip(`applies/?${new URLSearchParams({ facet })}`, facet));
  return [chips, scope.length > MOST_SCOPES && h("span", { class: "bb-muted" }, `+${scope.length - MOST_SCOPES} more`)];
}

// An Exception's rules, and a warning if none of them is in force.
export function rulesOf(card, day) {
  const links = card.ruleLinks.map((rule, at) => [at > 0 && "; ", link(rule)]);
  const none = card.namesARule ? "an unpublished Record" : "no Policy";
  return [links.length ? links : none, relievesNothing(card, day) && h("strong", { class: "bb-idle-note" }, " It relieves nothing: that rule is not in force.")];
}

function words(card, day, ...notes) {
  const rules = card.type === "Exception" && ["Exception to ", rulesOf(card, day)];
  const ownStatus = card.days[0] === "unknown" && card.status && `Its status reads “${card.status}”`;
  const paragraphs = [card.summary, rules, ownStatus, ...notes].filter(Boolean).map((note) => h("p", {}, note));
  return [h("div", {}, h("span", { class: "bb-row__title" }, link(card)), paragraphs), h("span", { class: "bb-row__scope" }, scopeChips(card))];
}

export function row(card, ...notes) {
  const facts = h("span", { class: "bb-row__facts" }, kindOf(card), card.date && [" ", h("time", {}, card.date)]);
  return h("div", { class: "bb-row" }, h("span", {}, pill(card)), words(card, undefined, ...notes), facts);
}

// A row of "What applies", where everything is in force and a heading gives the type.
export function bindingRow(card, day) {
  const lastDay = card.days[1] && [" ", h("time", {}, `through ${card.days[1]}`)];
  return h("div", { class: "bb-row bb-row--binding" }, words(card, day), h("span", { class: "bb-row__facts" }, card.aliases[0] ?? adrName(card), lastDay));
}

// A change's subject is a Record's position, or else the name of a repo or of a removed Record.
export async function events(index, rows, { marksStated = true } = {}) {
  async function item([day, what, isStated, page, subject]) {
    const card = typeof subject === "number" && (await index.card(subject));
    const name = card ? card.title : subject;
    const facts = [what, card && typeName(card.type), isStated && marksStated && "as the Record states"].filter(Boolean).join(" · ");
    const named = page ? h("a", { href: address(page) }, name) : h("strong", {}, name);
    return h("li", {}, h("time", {}, day), h("span", {}, h("span", { class: "bb-kind" }, facts), named), card && pill(card));
  }
  return h("ol", { class: "bb-events" }, await Promise.all(rows.map(item)));
}
