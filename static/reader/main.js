// Starts the reader, and connects the pointer, the keys and the toolbar to it.

import { isField, onKey } from "../keyboard.js";
import { get, inTurn, showFailure } from "../request.js";
import { actionFor, ACTIONS, isPossible, select } from "./actions.js";
import { setProgress } from "./deciding.js";
import { editorField, onWhatIsInFocus, resume, showingConflicts } from "./editors.js";
import { focusOn, goTo, goToFound, goToItem, step } from "./focus.js";
import { lookUp, showReadings } from "./lookup.js";
import { offsetAtPoint, rangesOf, rectAt, runsIn } from "./offsets.js";
import { highlight, paint, unfoldNote } from "./paint.js";
import { selection } from "./selecting.js";
import { fill, openFirstSheet, place, scrollToOffset, sheets } from "./sheets.js";
import { $, config, display, documentApi, HIDDEN, overlaps, shownItems, state } from "./state.js";
import { showPlace, watch } from "./status.js";
import { leftOpen, showUnsaved } from "./unsaved.js";

function debounced(delay, action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  };
}

function takeSelection() {
  const found = !state.editing && selection();
  const known = state.focus?.type === "selection" && found && state.focus.start === found.start && state.focus.end === found.end;
  if (found && !known) select([found.start, found.end], found.parts);
}

let pointerIsDown = false;
document.addEventListener("pointerdown", () => (pointerIsDown = true));
for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => (pointerIsDown = false));
$("text").addEventListener("pointerup", () => setTimeout(takeSelection));
// Touch handles and the caret make selections without a pointer event.
document.addEventListener("selectionchange", debounced(200, () => pointerIsDown || takeSelection()));

function toggleNote(start) {
  unfoldNote(start, !$("text").querySelector(`.unfolded[data-note="${start}"]`));
  paint();
}

$("text").addEventListener("click", (event) => {
  const { target } = event;
  $("word").hidden = true;
  if (!getSelection().isCollapsed || state.editing) return;
  if (target.matches(".variant-sign")) return showReadings(target);
  if (target.matches("[data-note]:not(.unfolded)")) return toggleNote(target.dataset.note);
  const offset = (state.clicked = offsetAtPoint(event.clientX, event.clientY));
  if (state.linking) return;
  const under = offset === null ? [] : shownItems().filter((item) => item.start !== null && overlaps(item, offset, offset + 1));
  if (!under.includes(state.focus)) focusOn(under.sort((a, b) => a.end - a.start - (b.end - b.start))[0] ?? null);
  if (offset !== null) lookUp(offset, rectAt(offset)).catch((error) => showFailure(error.message));
});

$("margin").addEventListener("click", ({ target }) => {
  const chip = target.closest(".chip");
  // "+3" goes through the notes for which there was no room.
  const meant = chip?.left ? chip.left[(chip.left.findIndex((other) => other.item === state.focus) + 1) % chip.left.length] : chip;
  if (meant?.item) inTurn(() => goToItem(state.items.get(meant.item.key) ?? meant.item));
  else if (meant) toggleNote(meant.dataset.note);
});
$("margin").addEventListener("pointerover", ({ target }) => {
  const item = target.closest(".chip")?.item;
  highlight("hover", item && item.start !== null ? rangesOf(item.start, item.end) : []);
});
$("margin").addEventListener("pointerleave", () => highlight("hover", []));

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  const act = () => isPossible(button.dataset.do) && ACTIONS[button.dataset.do]();
  if (button?.closest("#panel")) onWhatIsInFocus(act);
  else if (button) inTurn(act);
  const entry = event.target.closest("#contents a");
  if (entry && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    inTurn(() => goTo(Number(entry.dataset.at)));
  }
});

/** Puts in a letter that was typed just before its field had opened. */
function typeAhead(letter) {
  const field = isField(document.activeElement) ? document.activeElement : editorField();
  field?.setRangeText?.(letter, field.selectionStart, field.selectionEnd, "end");
  field?.dispatchEvent(new Event("input", { bubbles: true }));
}

onKey((key, event) => {
  const letter = [...event.key].length === 1 && !key.startsWith("ctrl+") ? event.key : "";
  if (state.editing && key !== "escape") {
    // No shortcut fires now. The browser sends the letter on to the field that this focuses.
    if (letter.trim() || key === "backspace") editorField()?.focus();
    return false;
  }
  if (!key.includes("arrow")) takeSelection();
  const action = actionFor(key);
  // Holding a key down must not decide what the scholar has not seen.
  if (event.repeat && !/arrow|^[jk]$/.test(key)) return Boolean(action);
  inTurn(() => {
    const isTyping = key !== "escape" && (state.editing || isField(document.activeElement));
    return isTyping ? letter && typeAhead(letter) : action && showingConflicts(action);
  });
  return Boolean(action);
});

$("go-to").addEventListener("submit", (event) => {
  event.preventDefault();
  inTurn(async () => {
    const citation = $("go-to").citation.value;
    if (!citation) return;
    const found = await get(`${documentApi}locate/`, { citation, near: place() });
    showFailure(null);
    $("go-to").reset();
    await goToFound(found);
    $("text").focus({ preventScroll: true });
  });
});
$("strip").addEventListener("click", (event) => {
  const rect = $("strip").getBoundingClientRect();
  const share = Math.min(Math.max((event.clientY - rect.top) / rect.height, 0), 1);
  inTurn(() => goTo(Math.floor(share * (config.length - 1))));
});
$("view").addEventListener("change", ({ target }) => {
  if (target.form !== $("view")) return;
  const chosen = [...new FormData($("view"))].filter(([name, value]) => value && !(name === "alongside" && target.name === "view"));
  location.search = new URLSearchParams([...chosen, ["at", place()]]);
});
$("complete")?.addEventListener("change", () => inTurn(() => setProgress({ complete: $("complete").checked })));

/** Says what the view leaves out, so that nobody takes it for lost. */
function showFilters() {
  const hidden = [...$("shown").elements].filter((box) => !box.checked).map((box) => box.dataset.name);
  const voice = display.filter(([name, value]) => value && ["commentator", "date"].includes(name)).map(([, value]) => value);
  const said = [hidden.length && `Hidden: ${hidden.join(", ")}.`, voice.length && `Only the commentary of ${voice.join(", ")}.`];
  $("filtered").firstElementChild.textContent = said.filter(Boolean).join(" ");
  $("filtered").hidden = !said.some(Boolean);
}

function takeFilters() {
  state.hidden = new Set([...$("shown").elements].filter((box) => !box.checked).map((box) => box.value));
  localStorage.setItem(HIDDEN, JSON.stringify([...state.hidden]));
  showFilters();
  if (!state.editing) focusOn(null);
  paint();
  watch(0);
}
for (const box of $("shown").elements) box.checked = !state.hidden.has(box.value);
$("shown").addEventListener("change", takeFilters);
$("filtered").lastElementChild.addEventListener("click", () => {
  for (const box of $("shown").elements) box.checked = true;
  takeFilters();
  const unfiltered = display.filter(([name]) => !["commentator", "date"].includes(name));
  if (unfiltered.length < display.length) location.search = new URLSearchParams([...unfiltered, ["at", place()]]);
});

function rememberPlace() {
  const offset = scrollY < 40 ? sheets[0].start : place();
  document.cookie = `place=${offset}; path=${location.pathname}; max-age=31536000; samesite=lax`;
  showPlace(offset);
  // The running head.
  $("go-to").citation.placeholder = runsIn(offset, offset + 200)[0]?.node.parentElement.closest("[data-cite]").dataset.cite.match(/([^\s,]+ )?\S+$/)?.[0] ?? "";
}
addEventListener("scroll", fill);
addEventListener("pagehide", rememberPlace);
addEventListener("scroll", debounced(150, rememberPlace));

async function open() {
  const query = new URLSearchParams(location.search);
  const [end, toReview] = [Number(query.get("to")), location.hash === "#review"];
  const followsLink = toReview || ["at", "annotation", "place"].some((name) => query.has(name));
  showFilters();
  showUnsaved();
  // The link has done its work; a reload should come back to wherever the scholar has got to.
  for (const name of ["at", "to", "annotation"]) query.delete(name);
  history.replaceState(null, "", location.pathname + (query.size ? `?${query}` : ""));
  history.scrollRestoration = "manual";
  $("text").addEventListener("sheets", paint);
  openFirstSheet();
  scrollToOffset(config.at);
  performance.mark("highlights-visible");
  await fill();
  await inTurn(async () => {
    await goTo(config.at, end);
    const linked = state.items.get(`a${config.annotation}`);
    if (linked) goToItem(linked, true);
    else if (toReview) await step(1, { type: "selection", start: config.at || -1 });
    else if (!followsLink && config.canAnnotate && leftOpen()) await resume(leftOpen());
  });
  rememberPlace();
  let width = $("desk").clientWidth;
  new ResizeObserver(() => width !== $("desk").clientWidth && ((width = $("desk").clientWidth), paint())).observe($("desk"));
  document.fonts.addEventListener("loadingdone", paint);
  watch(0);
  document.body.dataset.ready = "";
}
open();
