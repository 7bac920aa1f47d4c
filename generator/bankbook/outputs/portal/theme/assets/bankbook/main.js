// Starts whatever this page has. Every page can be read without any of it.
import { keepPageDated } from "./dated.js";
import { failure, fill, h } from "./dom.js";
import { mountHeaderMenu } from "./header-menu.js";
import { reloadWhenPublishedAgain } from "./republished.js";
import { mountSearch } from "./search.js";

keepPageDated();
reloadWhenPublishedAgain();
document.querySelectorAll("[data-bb-sections]").forEach(mountHeaderMenu);
document.querySelectorAll("[data-bb-search]").forEach(mountSearch);
// Added here, since in the pages they would be a hundredth of the site's size.
for (const heading of document.querySelectorAll(".bb-body :is(h2, h3, h4, h5, h6)[id]")) {
  heading.append(h("a", { class: "headerlink", href: `#${heading.id}`, title: "Permanent link" }, "#"));
}

const features = [
  ["[data-bb-home]", "./home.js"],
  ["[data-bb-browse]", "./browse.js"],
  ["[data-bb-picker], [data-bb-scope]", "./applies.js"],
  ["[data-bb-register]", "./register.js"],
  ["[data-bb-changes]", "./changes.js"],
  ["[data-bb-upkeep]", "./upkeep.js"],
  ["[data-bb-memories]", "./memories.js"],
  ["[data-bb-page], [data-bb-memories], .bb-head ~ :is(.bb-directory, .bb-rows, .bb-memories)", "./printed-list.js"],
  ["[data-bb-clauses]", "./clause-links.js"],
  ["[data-bb-links]", "./link-picture.js"],
  ["[data-bb-diagram]", "./diagrams.js"],
  [".md-content img", "./enlarge.js"],
];
for (const [selector, module] of features) {
  const element = document.querySelector(selector);
  if (element) import(module).then(({ mount }) => mount(element), () => sayThatItFailed(element));
}

// Without its script, a list can't tell whether what it was built with answers this address on this day.
function sayThatItFailed(element) {
  const results = element.querySelector("[data-bb-results]");
  if (!results) return;
  fill(results, failure(() => location.reload()));
  results.dataset.bbShownFor = "";
}
