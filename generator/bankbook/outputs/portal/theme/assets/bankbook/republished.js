// A page loads itself again once the site has been published with other Records.
import { latestIndex } from "./data.js";
import { onNewDay } from "./today.js";

const CHECK_EVERY_MS = 60_000;

export function reloadWhenPublishedAgain() {
  let wasTyping = false;

  // With no answer the page stays as it is. Whatever needs the index says so itself.
  const check = () => latestIndex().then((index) => index.isNewerThanThePage && location.reload(), () => {});
  const checkIfSeen = () => document.hidden || check();

  check();
  reloadIfCachedAndOld().catch(() => {});
  onNewDay(checkIfSeen);
  addEventListener("input", () => (wasTyping = true));
  setInterval(() => {
    if (!wasTyping) checkIfSeen();
    wasTyping = false;
  }, CHECK_EVERY_MS);
  document.addEventListener("visibilitychange", checkIfSeen);
  addEventListener("pageshow", (event) => event.persisted && check());
}

// A host may let the browser keep a page for minutes, so a page can be older than the first index that it is given.
async function reloadIfCachedAndOld() {
  const [arrival] = performance.getEntriesByType("navigation");
  if (arrival?.transferSize !== 0 || arrival.type === "reload") return;
  const read = (cache) => fetch(location.href, { cache }).then((reply) => reply.text());
  const shown = await read("force-cache");
  if (shown !== (await read("no-cache"))) location.reload();
}
