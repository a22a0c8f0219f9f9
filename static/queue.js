// Deciding the rows of the queue one at a time. Decided rows stay where they are, so nothing jumps.

import { all, first, on, targetOf } from "./elements.js";
import { onKey } from "./keyboard.js";
import { inTurn, save } from "./request.js";

const api = () => document.getElementById("queue").dataset.api;
const rows = () => all("#queue li");
const current = () => first("#queue li.current");
/** @type {HTMLElement[]} */
const decided = [];

/** @param {HTMLElement} row */
function focus(row) {
  if (!row) return;
  current()?.classList.remove("current");
  row.classList.add("current");
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

/** @param {number} by */
function step(by) {
  const open = rows().filter((row) => !row.dataset.decision || row === current());
  const next = open[current() ? open.indexOf(current()) + by : 0];
  if (next) focus(next);
  else if (by > 0) document.getElementById("more")?.focus();
}

/** @param {HTMLElement} row @param {string | null} decision @param {string} word */
function mark(row, decision, word) {
  if (decision) row.dataset.decision = decision;
  else delete row.dataset.decision;
  row.querySelector(".outcome").textContent = word;
  const box = row.querySelector("input");
  box.disabled = Boolean(decision);
  box.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @param {string} verdict */
async function decide(verdict) {
  const row = current();
  if (!row?.querySelector("input") || row.dataset.decision) return;
  const decision = await save("POST", `${api()}decisions/`, { verdict, tokens: [row.querySelector("input").value] });
  mark(row, decision.id, verdict === "accept" ? "✓ Accepted" : "✕ Rejected");
  row.dataset.verdict = verdict;
  decided.push(row);
  step(1);
}

/** @param {HTMLElement} row */
async function undo(row) {
  if (!row.dataset.decision) return;
  const verdict = row.dataset.verdict;
  await save("POST", `${api()}decisions/${row.dataset.decision}/undo/`);
  decided.splice(decided.indexOf(row), 1);
  mark(row, null, verdict === "accept" ? "Acceptance undone" : "Rejection undone");
  focus(row);
}

/** What was decided before this page was loaded is undone by the server, which then says so and lists the rows again. */
const undoLatest = () =>
  decided.length ? undo(decided.at(-1)) : document.forms.namedItem("undo-latest")?.requestSubmit();

/** @type {Record<string, () => unknown>} */
const KEYS = {
  j: () => step(1),
  s: () => step(1),
  k: () => step(-1),
  a: () => decide("accept"),
  r: () => decide("reject"),
  u: undoLatest,
  x: () => current()?.querySelector("input")?.click(),
  o: () => current()?.querySelector("a").click(),
};
onKey((key, event) => {
  // A held Enter would press a button, or follow a link, again and again.
  if (event.repeat) return key === "enter";
  return KEYS[key] && inTurn(KEYS[key]);
});

on("click", "#queue li", (row, event) => {
  const action = targetOf(event).dataset.do;
  if (!action) return;
  inTurn(() => {
    focus(row);
    return action === "undo" ? undo(row) : decide(action);
  });
});
