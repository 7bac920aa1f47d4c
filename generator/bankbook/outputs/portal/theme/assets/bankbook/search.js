// The search box: results as you type.
import { keepInHistory } from "./address-state.js";
import { address, withIndex, withPagesIndex } from "./data.js";
import { fill, h } from "./dom.js";
import { rememberRepo } from "./my-repo.js";
import { PAGE } from "./own-pages.js";
import { prepare } from "./ranking.js";
import { listedRepo, memoryHits, mixedHits, pageHits, recordHits } from "./search-hits.js";
import { onNewDay } from "./today.js";
import { FAILED, TYPES, typePlural } from "./words.js";

const MEMORY = "Memory";
// The tabs that are not for a type of Record.
const OTHER_TABS = new Map([[PAGE, "Pages"], [MEMORY, "Memories"]]);

// All that the panel shows for a choice.
async function answerTo(index, choice) {
  const hasPages = withPagesIndex((pages) => pages.manifest.pages > 0).catch(() => false);
  const [results, scope] = await Promise.all([hitsFor(index, choice), index.load("scope.json")]);
  const otherTypes = [(await hasPages) && PAGE, index.manifest.memories > 0 && MEMORY].filter(Boolean);
  return { ...results, repos: scope.repos.map(([name]) => name), repo: listedRepo(scope)?.name, otherTypes };
}

function hitsFor(index, choice) {
  if (choice.type === PAGE) return pageHits(choice);
  if (choice.type === MEMORY) return memoryHits(index, choice);
  return choice.type ? recordHits(index, choice) : mixedHits(index, choice);
}

function allResultsAddress({ text, type, everyRepo }, repo) {
  if (type === MEMORY) return address(`memories/?${new URLSearchParams({ q: text })}`);
  return address(`browse/?${new URLSearchParams({ q: text, ...(repo && !everyRepo && type !== PAGE && { repo }), ...(type && { type }) })}`);
}

class SearchBox {
  choice = { text: "", type: "", everyStanding: false, everyRepo: false };
  active = -1;
  latest = 0;

  constructor(form, number) {
    this.form = form;
    this.input = form.querySelector("input");
    this.historyKey = `bbSearch${number}`;
    this.tabs = h("div", { class: "bb-panel__tabs", role: "group", "aria-label": "Filters" });
    this.repos = h("select", { change: () => this.chooseRepo() });
    this.repoField = h("label", { class: "bb-panel__repo", hidden: true }, "My repo", this.repos);
    this.notes = h("div", { class: "bb-panel__notes", "aria-live": "polite" });
    this.list = h("div", { role: "listbox", id: `__hits${number}`, "aria-label": "Results" });
    this.foot = h("div", { class: "bb-panel__foot", role: "status" });
    // Pressing inside keeps the focus in the box, but a list can't open without it.
    const mousedown = (event) => event.target.closest("select") || event.preventDefault();
    const bar = h("div", { class: "bb-panel__bar" }, this.tabs, this.repoField);
    this.panel = h("div", { class: "bb-panel", hidden: true, mousedown, click: (event) => this.onClick(event) }, bar, this.notes, this.list, this.foot);
  }

  mount() {
    const { form, input } = this;
    for (const [name, value] of Object.entries({ role: "combobox", "aria-expanded": false, "aria-controls": this.list.id, "aria-autocomplete": "list" })) {
      input.setAttribute(name, value);
    }
    form.append(this.panel);
    input.addEventListener("input", () => this.update());
    input.addEventListener("keydown", (event) => this.onKey(event));
    input.addEventListener("focus", () => {
      withIndex((index) => Promise.all([prepare(index, "records"), index.records(), index.load("scope.json")])).catch(() => {});
      if (this.panel.hidden) this.update();
    });
    form.addEventListener("submit", (event) => this.onSubmit(event));
    // When the window loses the focus, or the page is left, the box is still the active element.
    form.addEventListener("focusout", (event) => form.contains(event.relatedTarget ?? document.activeElement) || this.dismiss());
    onNewDay(() => this.panel.hidden || this.update());
    addEventListener("popstate", () => this.restore());
    addEventListener("pageshow", (event) => event.persisted && this.restore());
    // On a slow connection, the reader may have typed before this script came.
    if (document.activeElement === input) this.update();
    else this.restore();
  }

  remember() {
    keepInHistory(this.historyKey, { choice: { ...this.choice, text: this.input.value.trim() }, active: this.active });
  }

  restore() {
    const { choice, active } = history.state?.[this.historyKey] ?? {};
    if (!choice) return;
    this.choice = { ...choice };
    this.input.value = choice.text;
    this.input.focus({ preventScroll: true });
    this.update(active);
  }

  setOpen(isOpen) {
    this.panel.hidden = !isOpen;
    this.input.setAttribute("aria-expanded", isOpen);
  }

  // Closes the panel, and drops any answer that is on its way.
  close() {
    this.latest += 1;
    this.setOpen(false);
    this.select(-1);
  }

  // Closes the panel so that Back won't open it.
  dismiss() {
    this.close();
    keepInHistory(this.historyKey, null);
  }

  select(at) {
    const options = [...this.list.children];
    this.active = options[at] ? at : -1;
    options.forEach((option, place) => option.setAttribute("aria-selected", place === at));
    if (this.active < 0) return this.input.removeAttribute("aria-activedescendant");
    this.input.setAttribute("aria-activedescendant", options[at].id);
    options[at].scrollIntoView({ block: "nearest" });
  }

  choose(change) {
    Object.assign(this.choice, change);
    this.input.focus();
    this.update();
  }

  // The focus stays in the list, since its arrow keys choose at every step.
  chooseRepo() {
    rememberRepo(this.repos.value);
    this.choice.everyRepo = false;
    this.update();
  }

  async update(active = -1) {
    this.choice.text = this.input.value.trim();
    if (!this.choice.text) return this.dismiss();
    const mine = ++this.latest;
    const choice = { ...this.choice };
    this.select(-1);
    this.list.setAttribute("aria-busy", "true");
    const answer = await withIndex((index) => answerTo(index, choice)).catch(() => null);
    if (mine !== this.latest) return;
    this.draw(answer ?? { hits: [], notes: [], repos: [], otherTypes: [choice.type].filter((one) => OTHER_TABS.has(one)) });
    this.list.removeAttribute("aria-busy");
    if (!this.form.contains(document.activeElement)) return this.close();
    this.setOpen(true);
    this.panel.scrollTop = 0;
    this.select(active);
    this.remember();
  }

  draw(answer) {
    const { type } = this.choice;
    const types = [["", "All"], ...TYPES.map((one) => [one, typePlural(one)]), ...answer.otherTypes.map((one) => [one, OTHER_TABS.get(one)])];
    fill(this.tabs, types.map(([value, words]) => this.button(words, { type: value }, String(value === type))));
    fill(this.repos, h("option", { value: "" }, "Any"), answer.repos.map((name) => h("option", { value: name }, name)));
    this.repos.value = answer.repo ?? "";
    this.repoField.hidden = !answer.repos.length || OTHER_TABS.has(type);
    this.repoField.classList.toggle("bb-panel__repo--on", Boolean(answer.repo) && !this.choice.everyRepo);
    fill(this.notes, answer.notes.map((note) => h("p", {}, note)));
    answer.hits.forEach((option, place) => (option.id = `${this.list.id}-${place}`));
    fill(this.list, answer.hits);
    this.list.hidden = !answer.hits.length;
    const words = answer.summary ? [h("span", {}, `${answer.summary}. `), this.waysToWiden(answer)] : h("span", {}, FAILED);
    fill(this.foot, words, h("a", { href: allResultsAddress(this.choice, answer.repo) }, "All results and filters"));
  }

  waysToWiden({ notInForce, inOtherRepos, repo }) {
    const { type, everyStanding, everyRepo } = this.choice;
    if (OTHER_TABS.has(type)) return [];
    return [
      notInForce > 0 && this.button(`Show ${notInForce} more not in force`, { everyStanding: true }),
      everyStanding && this.button("Show only what is in force", { everyStanding: false }),
      inOtherRepos > 0 && this.button(`Show ${inOtherRepos} more for other repos`, { everyRepo: true }),
      everyRepo && repo && this.button("Show only my repo", { everyRepo: false }),
    ];
  }

  button(words, change, isPressed) {
    return h("button", { type: "button", "aria-pressed": isPressed, click: () => this.choose(change) }, words);
  }

  onKey(event) {
    const count = this.panel.hidden ? 0 : this.list.children.length;
    if (event.isComposing) return;
    if (event.key === "Escape" && !this.panel.hidden) this.dismiss();
    else if (event.key === "ArrowDown" && count) this.select((this.active + 1) % count);
    else if (event.key === "ArrowUp" && count) this.select((Math.max(this.active, 0) + count - 1) % count);
    else if (event.key === "Enter" && this.active >= 0) this.list.children[this.active].click();
    else return;
    event.preventDefault();
  }

  onClick(event) {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    this.select([...this.list.children].indexOf(link));
    this.remember();
    // A link to a section of this page loads no other, and the panel would hide the section.
    if (link.hash && link.pathname === location.pathname) this.close();
  }

  // Enter may come before the results do, so the repo is looked up here too.
  async onSubmit(event) {
    event.preventDefault();
    const choice = { ...this.choice, text: this.input.value.trim() };
    if (choice.text) this.remember();
    const repo = await withIndex(async (index) => listedRepo(await index.load("scope.json"))).catch(() => null);
    location.assign(allResultsAddress(choice, repo?.name));
  }
}

export function mountSearch(form, number) {
  const box = new SearchBox(form, number);
  box.mount();
  if (number === 0) document.addEventListener("keydown", (event) => focusOnSlash(event, box.input));
}

function focusOnSlash(event, input) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, select")) return;
  event.preventDefault();
  input.select();
  input.focus();
}
