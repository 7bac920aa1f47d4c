// A list's filters, sort and page live in the address, so that a link, Reload and Back all give the same list.
const listeners = [];
let lastSearch = location.search;
let typingIn = null;

const current = () => new URLSearchParams(location.search);
export const asked = (name) => current().get(name) ?? "";
export const allAsked = (name) => current().getAll(name).filter(Boolean);
export const onAddressChange = (listener) => listeners.push(listener);

// The query of this address with some values changed. A list's page is dropped unless it is one of them.
export function queryWith(changes) {
  const query = current();
  query.delete("page");
  for (const [name, values] of Object.entries(changes)) {
    query.delete(name);
    for (const value of [values].flat().filter(Boolean)) query.append(name, value);
  }
  return String(query) && `?${query}`;
}

function tellListeners() {
  if (location.search === lastSearch) return;
  lastSearch = location.search;
  for (const listener of listeners) listener();
}

// Each choice is one step for Back. So is a whole run of keystrokes in the field that `typedIn` names.
export function ask(changes, { typedIn = null } = {}) {
  const search = queryWith(changes);
  if (search === location.search) return;
  if (typedIn && typedIn === typingIn) history.replaceState(history.state, "", location.pathname + search);
  else history.pushState(null, "", location.pathname + search);
  typingIn = typedIn;
  tellListeners();
}

// For a value that the address leaves open, and that the page fills in before it draws anything.
export function assume(changes) {
  history.replaceState(history.state, "", location.pathname + queryWith(changes) + location.hash);
  lastSearch = location.search;
}

// Keeps a value with the page's entry in the browser's history, for Back to find.
export function keepInHistory(key, value) {
  if (JSON.stringify(history.state?.[key] ?? null) === JSON.stringify(value)) return;
  try {
    history.replaceState({ ...history.state, [key]: value }, "");
  } catch {
    // Safari refuses too many changes in a row. The next one will do.
  }
}

addEventListener("popstate", () => {
  typingIn = null;
  tellListeners();
});
