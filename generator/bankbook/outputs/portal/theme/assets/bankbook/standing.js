// A page is built for one day and may be opened on a later one.
import { pageFacts } from "./data.js";
import { h } from "./dom.js";
import { standingOn } from "./today.js";
import { capitalised } from "./words.js";

const clockDay = new Date().toISOString().slice(0, 10);
export const today = pageFacts.bbDay > clockDay ? pageFacts.bbDay : clockDay;
export const isOutdated = Boolean(pageFacts.bbValidThrough) && today > pageFacts.bbValidThrough;

export const banner = (tone, lead, text) =>
  h("div", { class: `bb-banner bb-banner--${tone}`, role: "note", "data-bb-banner": true }, h("p", {}, h("strong", {}, lead), ` ${text}`));

export function correctDays(within) {
  for (const cell of within.querySelectorAll("[data-bb-days-left]")) {
    const days = cell.dataset.bbDaysLeft.split(",");
    const isRunning = standingOn(days) === "in_force" && days[1];
    cell.textContent = isRunning ? Math.round((Date.parse(days[1]) - Date.parse(today)) / 864e5) : "–";
  }
  if (!isOutdated) return;
  for (const note of within.querySelectorAll("[data-bb-relief]")) {
    const isIdle = !JSON.parse(note.dataset.bbRelief).some((rule) => standingOn(rule) === "in_force");
    note.textContent = isIdle ? "It relieves nothing: that rule is not in force." : "";
  }
  for (const element of within.querySelectorAll("[data-bb-days]")) {
    const standing = standingOn(element.dataset.bbDays.split(","));
    element.setAttribute("class", element.getAttribute("class").replace(/--\w+/, `--${standing}`));
    const words = element.matches(".bb-pill") ? element : element.querySelector("tspan");
    if (words) words.textContent = capitalised(standing);
  }
}

export function correctStandings() {
  correctDays(document);
  const announce = (lead, text) => document.querySelector(".md-content__inner").prepend(banner("upcoming", lead, text));
  if (today > clockDay) announce(`This is a preview of ${today}.`, "It shows what will be in force on that day, not today.");
  if (!isOutdated) return;
  const record = document.querySelector("[data-bb-record]");
  if (record) correctBanner(record);
  else if (document.querySelector(".bb-pill, .bb-downloads") && !document.querySelector("[data-bb-scope], [data-bb-memories], .bb-banner--past")) {
    const text = `Badges are corrected to ${today}. Counts, order and downloads are those of ${pageFacts.bbDay}.`;
    announce("Dates have passed since this page was built.", text);
  }
}

function correctBanner(holder) {
  const days = holder.dataset.bbRecord.split(",");
  if (days.length === 1) return;
  const standing = standingOn(days);
  const rules = JSON.parse(holder.dataset.bbRules);
  if (standing !== "in_force") {
    const reason = standing === "expired" ? `expired after ${days[1]}` : `starts on ${days[0]}`;
    holder.replaceChildren(banner(standing, "Not in force.", `This Record ${reason}.`));
  } else if (rules && !rules.some((rule) => standingOn(rule) === "in_force")) {
    holder.replaceChildren(banner("expired", "This Exception relieves nothing.", "Its PolicyRule is not in force."));
  } else {
    holder.replaceChildren();
  }
}
