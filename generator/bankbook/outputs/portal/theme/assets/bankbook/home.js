// The home page's two lists, on a later day than it was built for.
import { address } from "./data.js";
import { h } from "./dom.js";
import { liveList } from "./live-list.js";
import { events } from "./rows.js";
import { today } from "./today.js";
import { figure } from "./words.js";

const SHOWN = 6;
const more = (path, words) => h("a", { class: "bb-more", href: address(path) }, words);

async function lists(index) {
  const table = await index.load("home.json");
  const coming = table.coming.filter(([day]) => day >= today());
  const recent = table.changes.filter(([day]) => day <= today()).slice(0, SHOWN);
  const later = coming.length > SHOWN && [h("span", { class: "bb-count" }, `${figure(coming.length - SHOWN)} more after these.`), " "];
  const next = await events(index, coming.slice(0, SHOWN), { marksStated: false });
  const changes = recent.length ? await events(index, recent) : h("p", { class: "bb-empty" }, "Nothing has changed yet.");
  return [
    coming.length > 0 && h("section", {}, h("h2", {}, "Next to end or start"), next, h("p", {}, later, more("exceptions/", "Exceptions register"))),
    h("section", {}, h("h2", {}, "Recent changes"), changes, h("p", {}, more("changes/", "All changes"))),
  ];
}

export const mount = (holder) => liveList(holder, (index) => ({ content: () => lists(index) }));
