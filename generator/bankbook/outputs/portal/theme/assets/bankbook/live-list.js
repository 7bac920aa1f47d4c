// Keeps a list right for its address and for today, and says so when it can't.
import { allAsked, ask, asked, onAddressChange, queryWith } from "./address-state.js";
import { withIndex } from "./data.js";
import { showDay } from "./dated.js";
import { failure, fill, h } from "./dom.js";
import { keepPlace } from "./list-place.js";
import { isPrinting, onPrintChange } from "./printing.js";
import { isLaterThanBuilt, onNewDay, today } from "./today.js";

const PAGE_SIZE = 50;
const ONLY_AS_BUILT = "The index can’t be loaded just now, so this list is as it was built, and can’t be filtered.";

/*
`answer(index)` gives `{ content, menus }`: a function that draws the list, and the options of each menu by its name.
`controls` are the form's fields, from filters.js. `keys` names anything else in the address that changes the list.
The list that the page was built with stays for as long as it is the answer, which saves a download:
  `changesByDay` is false if a later day changes nothing in it but badges, which dated.js corrects;
  `isBuiltWhole` is false if the script draws more than the build did.
*/
export function liveList(holder, answer, { controls = [], keys = [], changesByDay = true, isBuiltWhole = true, formClass = "" } = {}) {
  const results = holder.querySelector("[data-bb-results]");
  const built = [...results.childNodes];
  const hasBuiltList = Boolean(results.querySelector(":scope > :not(noscript)"));
  const names = ["page", ...keys, ...controls.map(({ name }) => name)];
  const isBuiltTrue = () => hasBuiltList && !names.some((name) => allAsked(name).length) && !(changesByDay && isLaterThanBuilt());
  const restorePlace = keepPlace(results);
  let latest = 0;
  let hasFailed = false;
  let isUnpaged = false; // for printing

  async function drawn(index, keepsBuilt) {
    const { content, menus = {} } = await answer(index);
    return { nodes: keepsBuilt && !index.isNewerThanThePage ? built : await content(), menus };
  }

  async function show() {
    const mine = ++latest;
    const keepsBuilt = isBuiltTrue() && isBuiltWhole && !isUnpaged;
    for (const control of controls) control.follow?.();
    if (!isBuiltTrue() && results.contains(built[0] ?? null)) fill(results, h("p", { class: "bb-count" }, "Loading…"));
    results.setAttribute("aria-busy", "true");
    const needsNothing = keepsBuilt && !controls.length;
    const { nodes, menus } = needsNothing ? { nodes: built, menus: {} } : await withIndex((index) => drawn(index, keepsBuilt)).catch(() => ({}));
    if (mine !== latest) return; // a later request has overtaken this one
    hasFailed = !nodes;
    if (hasFailed) fill(results, isBuiltTrue() ? [failure(show, ONLY_AS_BUILT), built] : failure(show));
    else if (nodes !== built || results.firstChild !== built[0]) keepingFocus(results, () => fill(results, nodes));
    if (menus) for (const control of controls) control.offer?.(menus[control.name] ?? []);
    showDay(results);
    restorePlace();
    results.dataset.bbShownFor = today();
    results.removeAttribute("aria-busy");
  }

  if (controls.length) {
    const form = h("form", { class: `bb-filters ${formClass}`, submit: (event) => event.preventDefault() }, controls.map(({ element }) => element));
    results.before(form);
  }
  onAddressChange(show);
  onNewDay(show);
  onPrintChange(() => {
    if (!isUnpaged && !results.querySelector(".bb-pager")) return;
    isUnpaged = isPrinting();
    return show();
  });
  addEventListener("online", () => hasFailed && show());
  show();
}

// A control that is drawn again with its list, such as a heading that sorts, keeps the keyboard's place by its key.
function keepingFocus(results, redraw) {
  const key = results.contains(document.activeElement) && document.activeElement.dataset.bbKey;
  redraw();
  if (key) [...results.querySelectorAll("[data-bb-key]")].find((control) => control.dataset.bbKey === key)?.focus({ preventScroll: true });
}

// A link to this list with some values changed, which needs no new page.
export function linkTo(changes, attributes, ...words) {
  function click(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    ask(changes);
    if (changes.page) scrollTo(0, 0);
  }
  return h("a", { href: location.pathname + queryWith(changes), click, ...attributes }, words);
}

// The items of the page that the address names, and the links that turn it. A print has all the items.
export function pageOf(items, size = PAGE_SIZE) {
  if (isPrinting()) return [items, false];
  const count = Math.max(1, Math.ceil(items.length / size));
  // A built page such as page-2/ is that page of the list, until something is asked.
  const builtNumber = location.search ? 1 : document.querySelector("[data-bb-page]")?.dataset.bbPage;
  const number = Math.min(count, Math.max(1, Number.parseInt(asked("page") || builtNumber, 10) || 1));
  const turn = (words, page) => linkTo({ page }, { class: "bb-button" }, words);
  const pager = h(
    "nav",
    { class: "bb-pager", "aria-label": "Pages" },
    number > 1 && turn("Previous", number - 1),
    h("span", {}, `Page ${number} of ${count}`),
    number < count && turn("Next", number + 1),
  );
  return [items.slice((number - 1) * size, number * size), count > 1 && pager];
}

export const countLine = (...words) => h("p", { class: "bb-count", role: "status" }, words);
