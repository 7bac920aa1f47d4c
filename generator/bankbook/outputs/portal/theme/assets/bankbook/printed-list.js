// A list on paper, which has no header, form or links to say whose it is, how it is filtered or that it goes on.
import { showDay } from "./dated.js";
import { fill, h } from "./dom.js";
import { fetchNow, isPrinting, onPrintChange } from "./printing.js";
import { today } from "./today.js";

const NOT_OF_THE_LIST = ".bb-head, .bb-tabs, .bb-pager, .bb-print-only";

export function mount() {
  const article = document.querySelector(".bb-head").parentElement;
  const label = h("p", { class: "bb-print-only" });
  const builtPager = article.querySelector(":scope > .bb-pager");
  article.querySelector(".bb-head").after(label);

  function follow() {
    const words = labelOf(article);
    fill(label, isPrinting() && words);
    // For the foot of each sheet. JSON's string is one in CSS too, since a label has no control characters.
    document.documentElement.style.setProperty("--bb-print-label", JSON.stringify(words));
    article.querySelector(".bb-all-pages")?.remove();
    if (builtPager && isPrinting()) addAllPages(article, builtPager);
  }
  onPrintChange(follow);
  if (isPrinting()) follow();
}

function labelOf(article) {
  const site = document.querySelector(".bb-header__name")?.textContent.trim();
  const filters = [...article.querySelectorAll(".bb-filters label")].map(filterOf).filter(Boolean);
  const words = `${site}: ${article.querySelector("h1").textContent}, on ${today()}. ${filters.length ? `Filtered by ${filters.join("; ")}.` : ""}`;
  return words.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

// A field's name and value, or nothing if it is unused. A menu's option ends in its count.
function filterOf({ control, firstChild, textContent }) {
  if (control.type === "checkbox") return control.checked && textContent;
  const value = control.selectedOptions?.[0]?.textContent.replace(/ \([\d,]+\)$/, "") ?? `“${control.value}”`;
  return control.value.trim() && `${firstChild.textContent}: ${value}`;
}

// For a list that no script draws. If one of its pages can't be loaded, this one is printed, and its pager says so.
function addAllPages(article, pager) {
  const first = new URL(location.pathname.replace(/(page-\d+\/)?(index\.html)?$/, ""), location.href);
  const addresses = Array.from({ length: pager.dataset.bbPages }, (_, at) => new URL(at ? `page-${at + 1}/` : "./", first));
  try {
    pager.after(h("div", { class: "bb-all-pages" }, addresses.map(listAt)));
  } catch (trouble) {
    console.warn(trouble);
  }
}

function listAt(url) {
  const list = new DOMParser().parseFromString(fetchNow(url), "text/html").querySelector(".bb-head").parentElement;
  for (const part of list.querySelectorAll(NOT_OF_THE_LIST)) part.remove();
  showDay(list);
  for (const link of list.querySelectorAll("a[href]")) link.href = new URL(link.getAttribute("href"), url);
  return [...list.childNodes];
}
