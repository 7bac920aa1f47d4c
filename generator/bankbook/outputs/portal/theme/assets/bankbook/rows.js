// Records as the built pages show them, for lists that are filtered in the browser.
import { address } from "./data.js";
import { h } from "./dom.js";
import { standingOn } from "./today.js";
import { capitalised, typeName } from "./words.js";

export const PAGE_SIZE = 50;
export const recordAddress = (record) => address(record.page ?? `records/${record.id}/`);
export const link = (record, words = record.title) => h("a", { href: recordAddress(record) }, words);
export const memoryPill = () => h("span", { class: "bb-pill bb-pill--memory" }, "Not binding");

export function pill(record, day) {
  const standing = standingOn(record.days, day);
  return h("span", { class: `bb-pill bb-pill--${standing}` }, capitalised(standing === "retired" ? record.status : standing));
}

export const relievesNothing = (card, day) => Boolean(card.rules) && !card.rules.some((rule) => standingOn(rule, day) === "in_force");
const isNumberedAdr = (record) => record.type === "Decision" && record.number && record.number.length < 7;

export function kindOf(record) {
  if (record.aliases.length) return `${typeName(record.type)} ${record.aliases[0]}`;
  return isNumberedAdr(record) ? `ADR ${record.number}` : typeName(record.type);
}

export function row(record, day, ...notes) {
  const chip = (facet) => [h("a", { class: "bb-chip", href: address(`applies/?${new URLSearchParams({ facet })}`) }, facet), " "];
  const more = record.scope.length > 3 && h("span", { class: "bb-muted" }, `+${record.scope.length - 3}`);
  const orgWide = h("a", { class: "bb-chip bb-chip--all", href: address("org-wide/") }, "org-wide");
  const ownWords = record.days[0] === "unknown" && record.status && `Its status reads “${record.status}”`;
  const idle = relievesNothing(record, day) && h("strong", {}, "It relieves nothing: its PolicyRule is not in force.");
  return h(
    "div",
    { class: "bb-row" },
    h("span", {}, pill(record, day)),
    h("div", {}, h("span", { class: "bb-row__title" }, link(record)), [record.summary, ownWords, ...notes, idle].filter(Boolean).map((note) => h("p", {}, note))),
    h("span", { class: "bb-row__scope" }, record.scope.length ? [record.scope.slice(0, 3).map(chip), more] : orgWide),
    h("span", { class: "bb-row__facts" }, kindOf(record), " ", h("time", {}, record.date)),
  );
}

// The items of the page that `state` names, and the buttons that turn it.
export function pageOf(items, state, turn, size = PAGE_SIZE) {
  const count = Math.max(1, Math.ceil(items.length / size));
  const number = Math.min(count, Math.max(1, Number.parseInt(state.get("page"), 10) || 1));
  const button = (words, to) => h("button", { type: "button", class: "bb-button", click: () => turn(to) }, words);
  const pager = h(
    "nav",
    { class: "bb-pager", "aria-label": "Pages" },
    number > 1 && button("Previous", number - 1),
    h("span", {}, `Page ${number} of ${count}`),
    number < count && button("Next", number + 1),
  );
  return [items.slice((number - 1) * size, number * size), count > 1 && pager];
}
