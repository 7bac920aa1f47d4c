// Reads a body's Clauses from the index. The layout is that of model/stored_clauses.py.
const ASIDES = { example: "Example", option: "Option that was weighed", history: "History", myth: "Myth", contents: "Contents", struck_out: "Struck out" };

// `aside` is the name of its kind of aside, if it is one.
export function clausesFrom(rows) {
  const clauses = [];
  for (const [formAndRole, id, back, ...spans] of rows) {
    const [form, role] = formAndRole.split("|");
    const [kind, , number, style] = form.split(" ");
    const text = spans.map((span) => (Array.isArray(span) ? span[0] : span)).join("");
    const parent = back ? clauses.at(-back) : null;
    clauses.push({ id, kind, number, style, text, parent, aside: ASIDES[role], isDecided: role === "decision" || parent?.isDecided });
  }
  return clauses;
}
