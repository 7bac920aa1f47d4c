// The portal's words for readers, as in portal/wording.py. Files and JSON keep their own.
const TYPE_WORDS = new Map([
  ["PolicyRule", ["Policy", "Policies"]],
  ["Exception", ["Exception", "Exceptions"]],
  ["Decision", ["Decision", "Decisions"]],
  ["Context", ["Context", "Context"]],
]);

export const TYPES = [...TYPE_WORDS.keys()];
export const typeName = (type) => TYPE_WORDS.get(type)?.[0] ?? type;
export const typePlural = (type) => TYPE_WORDS.get(type)?.[1] ?? type;
export const FAILED = "The index can’t be loaded just now, so there is no answer here.";
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1).replace("_", " ");
export const figure = (number) => number.toLocaleString("en");
export const counted = (number, one, many = `${one}s`) => `${figure(number)} ${number === 1 ? one : many}`;

// The text in at most `room` letters, with a mark where it is cut.
export function shorten(text, room) {
  const letters = [...text];
  return letters.length > room ? `${letters.slice(0, room - 1).join("").trimEnd()}…` : text;
}
