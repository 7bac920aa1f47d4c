// The reader's own repo, which their browser remembers for this site.
import { root } from "./data.js";

const KEY = `bankbook.repo.${root.pathname}`;

// A browser may refuse storage, and then the choice lasts only as long as the page.
let unstored = "";

export function myRepo() {
  try {
    return localStorage.getItem(KEY) ?? "";
  } catch {
    return unstored;
  }
}

export function rememberRepo(name) {
  try {
    localStorage.setItem(KEY, name);
  } catch {
    unstored = name;
  }
}
