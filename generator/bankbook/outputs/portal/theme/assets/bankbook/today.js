// The one place that knows what day it is. A page is built for one day, and may be open on any later one.
import { pageFacts } from "./data.js";

const CHECK_EVERY_MS = 30_000;
const readClock = () => new Date().toISOString().slice(0, 10);
const listeners = [];
let clockDay = readClock();

// A site that was built for a later day is a preview of that day.
export const isPreview = () => pageFacts.bbDay > clockDay;
export const today = () => (isPreview() ? pageFacts.bbDay : clockDay);
export const isLaterThanBuilt = () => clockDay > pageFacts.bbDay;
export const onNewDay = (listener) => listeners.push(listener);
export const daysUntil = (later) => Math.round((Date.parse(later) - Date.parse(today())) / 864e5);

export const STANDINGS = ["in_force", "upcoming", "expired", "proposed", "retired", "unknown"];

// `days` is a standing that no date can change, or else the first and last day in force.
export function standingOn(days, asked = today()) {
  if (days.length === 1) return days[0];
  if (days[0] && asked < days[0]) return "upcoming";
  return days[1] && asked > days[1] ? "expired" : "in_force";
}

function checkTheClock() {
  if (readClock() === clockDay) return;
  clockDay = readClock();
  for (const listener of listeners) listener();
}

// No timer runs while a computer sleeps or a page waits behind Back, so each way of returning checks too.
setInterval(checkTheClock, CHECK_EVERY_MS);
for (const event of ["visibilitychange", "pageshow", "focus", "beforeprint"]) addEventListener(event, checkTheClock);
