// Builds elements. Text only ever goes in as text.
import { FAILED } from "./words.js";

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export function h(tag, attributes = {}, ...children) {
  return filledIn(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filledIn(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filledIn(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...present(children));
export const button = (words, click) => h("button", { type: "button", class: "bb-button", click }, words);
export const banner = (tone, lead, text) => h("div", { class: `bb-banner bb-banner--${tone}`, role: "note" }, h("p", {}, h("strong", {}, lead), ` ${text}`));
export const note = (words) => h("p", { class: "bb-note" }, words);
export const failure = (retry, words = FAILED) => h("p", { class: "bb-note bb-failure", role: "alert" }, `${words} `, button("Try again", retry));

// A picture that is drawn late would push away the section that a link has jumped to.
export function keepingTargetInView(change) {
  const target = document.querySelector(":target");
  const before = target?.getBoundingClientRect().top;
  change();
  if (before >= 0 && before < innerHeight) scrollBy(0, target.getBoundingClientRect().top - before);
}
