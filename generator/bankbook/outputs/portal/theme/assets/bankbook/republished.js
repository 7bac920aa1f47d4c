// A page that is left open loads itself again once the site has been published with other Records.
import { latestIndex } from "./data.js";
import { onNewDay } from "./today.js";

const CHECK_EVERY_MS = 600_000;

export function reloadWhenPublishedAgain() {
  let firstBuild;

  async function check() {
    if (document.hidden && firstBuild) return;
    // With no answer the page stays as it is. Whatever needs the index says so itself.
    const build = await latestIndex().then((index) => index.manifest.build, () => firstBuild);
    firstBuild ??= build;
    if (build !== firstBuild) location.reload();
  }

  const isTyping = () => document.activeElement?.matches("input, select, textarea");
  check();
  onNewDay(check);
  setInterval(() => isTyping() || check(), CHECK_EVERY_MS);
  document.addEventListener("visibilitychange", check);
  addEventListener("pageshow", (event) => event.persisted && check());
}
