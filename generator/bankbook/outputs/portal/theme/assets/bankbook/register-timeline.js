// A picture of when Exceptions run. Places are in hundredths of its width.
import { h, svg } from "./dom.js";
import { relievesNothing } from "./rows.js";
import { daysUntil, today } from "./today.js";
import { capitalised, shorten } from "./words.js";

const MOST_BARS = 10;
const BAR_PITCH = 36;
const LONGEST_TITLE = 70;
// One far-off date must not flatten the rest.
const [DAYS_BACK, DAYS_AHEAD] = [730, 1830];
const [MARGIN_BEFORE, MARGIN_AFTER] = [45, 75];

export function timeline(exceptions) {
  const accepted = exceptions.filter(({ days }) => days.length === 2);
  const shown = accepted.slice(0, MOST_BARS);
  if (!shown.length) return null;
  // Days are counted from today. A bar with no first or last day runs off that edge.
  const spans = shown.map(({ first, last }) => [first ? daysUntil(first) : -Infinity, last ? daysUntil(last) : Infinity]);
  const near = spans.flat().filter((day) => -DAYS_BACK <= day && day <= DAYS_AHEAD);
  const [from, to] = [Math.min(0, ...near) - MARGIN_BEFORE, Math.max(0, ...near) + MARGIN_AFTER];
  const place = (day) => Math.round((1e4 * (Math.min(Math.max(day, from), to) - from)) / (to - from)) / 100;
  const height = BAR_PITCH * shown.length + 30;
  const upright = (x, attributes) => svg("line", { x1: `${x}%`, x2: `${x}%`, y1: 0, y2: height, ...attributes });
  const ticks = tickMonths(to - from).map((month) => [month, place(daysUntil(`${month}-01`))]).filter(([, x]) => x > 0 && x < 88);

  function bar(one, at) {
    const [start, end] = spans[at].map(place);
    const [left, y] = [Math.min(start, 99), BAR_PITCH * (at + 1)];
    const where = left > 55 ? { x: "100%", dx: -8, "text-anchor": "end" } : { class: "bb-timeline__title", style: `--bb-x: ${Math.max(left, 0.7)}%` };
    const size = { x: `${left}%`, width: `${Math.max(1, end - start).toFixed(2)}%`, y: y + 6, height: 9, rx: 4 };
    return [
      svg("text", { ...where, y }, shorten(one.title, LONGEST_TITLE)),
      svg("rect", { class: `bb-bar--${one.standing}${relievesNothing(one.cells) ? " bb-idle" : ""}`, ...size }),
    ];
  }

  const picture = svg(
    "svg",
    { class: "bb-timeline", width: "100%", height, role: "img", "aria-label": "A timeline of the accepted Exceptions. The table below has the same dates." },
    ticks.map(([month, x]) => [upright(x), svg("text", { class: "bb-timeline__tick", x: `${x}%`, dx: 4, y: 12 }, month)]),
    upright(place(0), { class: "bb-timeline__today", y1: 18 }),
    shown.map(bar),
  );
  const key = ["in_force", "upcoming", "expired"].map((standing) => [h("span", { class: `bb-pill bb-pill--${standing}` }, capitalised(standing)), " "]);
  const cut = accepted.length > shown.length && ` It shows the first ${shown.length} of the ${accepted.length} accepted ones below.`;
  return h("div", { class: "bb-timeline-picture" }, picture, h("p", { class: "bb-legend" }, key, `A hollow bar relieves nothing. The dashed line is ${today()}.`, cut));
}

// Quarters, half years or years, whichever leaves room for their labels, over all the years that a picture can span.
function tickMonths(days) {
  const months = days >= 1200 ? ["01"] : days > 500 ? ["01", "07"] : ["01", "04", "07", "10"];
  const firstYear = Number(today().slice(0, 4)) - 3;
  return Array.from({ length: 10 }, (_, at) => firstYear + at).flatMap((year) => months.map((month) => `${year}-${month}`));
}
