// Puts rows together from the parts that portal/list_rows.py wrote.
import { address } from "./data.js";
import { showDay } from "./dated.js";
import { h } from "./dom.js";
import { typeName } from "./words.js";

// HTML from the index, as it is on a day. The build escaped every text in it, and its links start at the site's root.
export function fromHtml(html = "", day = undefined) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  showDay(content, day);
  for (const part of content.querySelectorAll("[data-bb-dated]")) part.replaceWith(...part.childNodes);
  for (const one of content.querySelectorAll("a")) one.href = address(one.getAttribute("href"));
  return content;
}

export const relievesNothing = (html) => Boolean(fromHtml(html).querySelector(".bb-idle-note"));
export const recordAddress = (record) => address(record.page ?? `records/${record.id}/`);
export const link = (record, words = record.title) => h("a", { href: recordAddress(record) }, words);
export const memoryPill = () => h("span", { class: "bb-pill bb-pill--memory" }, "Not binding");

function words(card, day, passage) {
  const title = h("span", { class: "bb-row__title" }, link(card));
  const text = h("div", {}, title, card.summary && h("p", {}, card.summary), fromHtml(card.notes, day), passage && h("p", {}, passage));
  return [text, h("span", { class: "bb-row__scope" }, fromHtml(card.chips))];
}

export function row(card, passage) {
  const facts = h("span", { class: "bb-row__facts" }, card.kind, card.date && [" ", h("time", {}, card.date)]);
  return h("div", { class: "bb-row" }, h("span", {}, fromHtml(card.pill)), words(card, undefined, passage), facts);
}

export const briefRow = (card) => row({ ...card, summary: "", notes: "" });

// A row of "What applies", where everything is in force and a heading gives the type.
export function bindingRow(card, day) {
  const lastDay = card.days[1] && [" ", h("time", {}, `through ${card.days[1]}`)];
  return h("div", { class: "bb-row bb-row--binding" }, words(card, day), h("span", { class: "bb-row__facts" }, card.name, lastDay));
}

// A change's subject is a Record's position, or else the name of a repo or of a removed Record.
export async function events(index, rows, { marksStated = true } = {}) {
  async function item([day, what, isStated, page, subject]) {
    const card = typeof subject === "number" && (await index.card(subject));
    const name = card ? card.title : subject;
    const facts = [what, card && typeName(card.type), isStated && marksStated && "as the Record states"].filter(Boolean).join(" · ");
    const named = page ? h("a", { href: address(page) }, name) : h("strong", {}, name);
    return h("li", {}, h("time", {}, day), h("span", {}, h("span", { class: "bb-kind" }, facts), named), card && fromHtml(card.pill));
  }
  return h("ol", { class: "bb-events" }, await Promise.all(rows.map(item)));
}
