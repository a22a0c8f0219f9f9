// Keeps a few sheets of the text loaded around the reader's place, however long the book.

import { getHtml, inTurn } from "../request.js";
import { indexRuns, offsetBelow, rectAt } from "./offsets.js";
import { $, config, display, overlaps, state, takeMargin } from "./state.js";

const MOST_SHEETS = 5;
const text = $("text");
/** {element, number, start, end, passages}, in order. */
export const sheets = [];
export const loaded = () => [sheets[0].start, sheets.at(-1).end];
export const isLoaded = (offset) => offset >= loaded()[0] && (offset < loaded()[1] || loaded()[1] === config.length);
export const windowTop = () => document.querySelector(".top").offsetHeight;
export const windowBottom = () => innerHeight - Math.max($("foot").offsetHeight + 24, Math.min(190, innerHeight / 4));
export const place = () => offsetBelow(windowTop() + 8) ?? loaded()[0];
export const passageAt = (offset) =>
  sheets.findLast((sheet) => sheet.passages[0]?.[0] <= offset)?.passages.findLast(([start]) => start <= offset);

function adopt(element) {
  if (element.querySelector("[hx-get]")) htmx.process(element);
  const data = JSON.parse(element.querySelector("script").textContent);
  // What the neighbouring sheet already shows stays as it is.
  takeMargin(data, { spare: (item) => sheets.some((sheet) => overlaps(item, sheet.start, sheet.end)) });
  const seen = new Set();
  for (const run of element.querySelectorAll("[data-note]")) {
    run.classList.toggle("first-of-note", !seen.has(run.dataset.note));
    seen.add(run.dataset.note);
  }
  return { element, number: Number(element.dataset.number), start: data.start, end: data.end, passages: data.passages };
}

async function fetchSheet(which) {
  const holder = document.createElement("template");
  holder.innerHTML = await getHtml(`${location.pathname}sheet/`, [...display, ...Object.entries({ version: config.version, ...which })]);
  return holder.content.firstElementChild;
}

function changed() {
  const [start, end] = loaded();
  for (const [key, item] of state.items) if (!overlaps(item, start, end)) state.items.delete(key);
  indexRuns(text);
  text.dispatchEvent(new Event("sheets"));
}

/** Does something to the text above the window without moving what is in it. */
export function holdingStill(change) {
  const anchor = (sheets.find(({ element }) => element.getBoundingClientRect().bottom > windowTop()) ?? sheets.at(-1)).element;
  const before = anchor.getBoundingClientRect().top;
  change();
  scrollBy(0, anchor.getBoundingClientRect().top - before);
}

const farAway = ({ element }) => {
  const rect = element.getBoundingClientRect();
  const selected = !getSelection().isCollapsed && getSelection().containsNode(element, true);
  return !selected && (rect.bottom < -2 * innerHeight || rect.top > 3 * innerHeight);
};

async function extend(by) {
  const number = (by > 0 ? sheets.at(-1) : sheets[0]).number + by;
  if (number < 0 || number >= config.pages) return false;
  const element = await fetchSheet({ number });
  holdingStill(() => {
    const sheet = adopt(element);
    if (by > 0) text.append(element), sheets.push(sheet);
    else text.prepend(element), sheets.unshift(sheet);
    const last = () => (by > 0 ? 0 : sheets.length - 1);
    while (sheets.length > MOST_SHEETS && farAway(sheets[last()])) sheets.splice(last(), 1)[0].element.remove();
  });
  changed();
  return true;
}

/** Makes sure that an offset is on the page. Returns whether that took a leap, which loses the scroll position. */
export async function load(offset, { afresh = false } = {}) {
  if (isLoaded(offset) && !afresh) return false;
  const near = offset > loaded()[0] - 3000 && offset < loaded()[1] + 3000;
  if (!afresh && near && (await extend(offset < loaded()[0] ? -1 : 1)) && isLoaded(offset)) return false;
  const element = await fetchSheet({ at: offset });
  sheets.length = 0;
  state.items.clear();
  text.replaceChildren(element);
  sheets.push(adopt(element));
  changed();
  await extend(1);
  await extend(-1);
  return true;
}

/** Sets the text again, where the comments shape it, and stays at the same words. */
export async function setAfresh() {
  const offset = place();
  const top = rectAt(offset)?.top;
  await load(offset, { afresh: true });
  scrollToOffset(offset, top);
}

export function scrollToOffset(offset, top = windowTop() + 24) {
  if (offset === 0) scrollTo(0, 0);
  else scrollBy(0, (rectAt(offset)?.top ?? top) - top);
}

let filling = false;

export async function fill() {
  if (filling) return;
  filling = true;
  const wanted = () => {
    const rect = text.getBoundingClientRect();
    if (rect.bottom < 2 * innerHeight && sheets.at(-1).number < config.pages - 1) return 1;
    return rect.top > -innerHeight && sheets[0].number > 0 ? -1 : 0;
  };
  // One sheet a turn, so that a keystroke never waits for more.
  for (let more = true; more && wanted(); ) {
    more = false;
    await inTurn(async () => (more = wanted() && (await extend(wanted()))));
  }
  filling = false;
}

export function openFirstSheet() {
  sheets.push(adopt(text.firstElementChild));
  changed();
}
