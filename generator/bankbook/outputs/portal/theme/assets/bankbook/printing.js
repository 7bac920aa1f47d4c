// Whether the page is being printed. A list that has pages is then drawn whole.
const paper = matchMedia("print");
const listeners = [];
let isDialogOpen = false;
let wasPrinting = false;

export const isPrinting = () => isDialogOpen || paper.matches;
export const onPrintChange = (listener) => listeners.push(listener);

function tellListeners() {
  if (isPrinting() === wasPrinting) return [];
  wasPrinting = isPrinting();
  return listeners.map((listener) => listener());
}

function setDialogOpen(isOpen) {
  isDialogOpen = isOpen;
  return Promise.all(tellListeners());
}

// A print that a script starts leaves no time to draw in, so the drawing comes first.
export async function printWhole() {
  await setDialogOpen(true);
  print();
}

// The browser lays out the sheets as soon as `beforeprint` has been handled, and waits for no download but a blocking one.
export function fetchNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.send();
  if (request.status !== 200) throw new Error(`${url}: ${request.status}`);
  return request.responseText;
}

addEventListener("beforeprint", () => setDialogOpen(true));
addEventListener("afterprint", () => setDialogOpen(false));
paper.addEventListener("change", tellListeners);
