// Builds elements. Text only ever goes in as text.
import { FAILED } from "./words.js";

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...present(children));

// Shows only the latest request's result, however the replies race.
export function latestInto(element, compute) {
  let latest = 0;
  return async (...values) => {
    const mine = ++latest;
    element.setAttribute("aria-busy", "true");
    const content = await compute(...values).catch(() => h("p", { class: "bb-note", role: "alert" }, FAILED));
    if (mine !== latest) return;
    fill(element, content);
    element.removeAttribute("aria-busy");
  };
}
