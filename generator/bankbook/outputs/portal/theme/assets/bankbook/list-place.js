// The reader's place in a list. A browser restores it too early for a list that a script draws, when the page is still short.
import { keepInHistory } from "./address-state.js";

const AT_REST_MS = 200;

// Notes the place with the page's entry in the browser's history. Gives the function that goes back to it.
export function keepPlace(results) {
  const folds = () => [...results.querySelectorAll("details")];
  const links = () => [...results.querySelectorAll("a")];
  let timer;

  function save() {
    if (results.hasAttribute("aria-busy")) return;
    const opened = folds().flatMap((fold, at) => (fold.open ? [at] : []));
    keepInHistory("bbPlace", { search: location.search, top: scrollY, opened, focused: links().indexOf(document.activeElement) });
  }

  function saveAtRest() {
    clearTimeout(timer);
    timer = setTimeout(save, AT_REST_MS);
  }

  addEventListener("click", save, true); // before a link leaves this entry
  addEventListener("scroll", saveAtRest);
  results.addEventListener("toggle", saveAtRest, true);

  return function restore() {
    const place = history.state?.bbPlace;
    if (place?.search !== location.search) return;
    folds().forEach((fold, at) => (fold.open = place.opened.includes(at)));
    if (document.activeElement === document.body) links()[place.focused]?.focus({ preventScroll: true });
    scrollTo(0, place.top);
  };
}
