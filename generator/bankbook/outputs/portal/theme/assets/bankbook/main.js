// Starts whatever this page has. Every page can be read without any of it.
import { correctStandings } from "./standing.js";
import { mountSearch } from "./search.js";

correctStandings();
document.querySelectorAll("[data-bb-search]").forEach(mountSearch);

const features = [
  ["[data-bb-browse]", "./browse.js"],
  ["[data-bb-picker], [data-bb-scope]", "./applies.js"],
  ["[data-bb-changes]", "./changes.js"],
  ["[data-bb-memories]", "./memories.js"],
  ["[data-bb-sortable]", "./sorting.js"],
  ["[data-bb-diagram]", "./diagrams.js"],
];
for (const [selector, module] of features) {
  const element = document.querySelector(selector);
  if (element) import(module).then(({ mount }) => mount(element));
}
