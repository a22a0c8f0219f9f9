// The slip that opens under a clicked word, and the word-by-word gloss.

import { element } from "../elements.js";
import { getHtml } from "../request.js";
import { $, state } from "./state.js";

/** @param {DOMRect} rect @param {boolean} withActions */
function openSlip(rect, withActions) {
  const [slip, desk] = [$("word"), $("desk").getBoundingClientRect()];
  slip.hidden = false;
  $("word-actions").hidden = !withActions;
  const floor = $("panel").hidden ? innerHeight : $("panel").getBoundingClientRect().top;
  const fitsBelow = rect.bottom + slip.offsetHeight + 12 < floor || rect.top < slip.offsetHeight + 100;
  slip.style.top = `${(fitsBelow ? rect.bottom + 6 : rect.top - slip.offsetHeight - 6) - desk.top}px`;
  slip.style.left = `${Math.max(Math.min(rect.left - 30, innerWidth - slip.offsetWidth - 30), 8) - desk.left}px`;
}

/** @param {number} offset @param {DOMRect} rect */
export async function lookUp(offset, rect) {
  const html = await getHtml(`${location.pathname}word/`, { at: offset });
  if (state.clicked !== offset || !getSelection().isCollapsed) return;
  $("word-entries").innerHTML = html;
  openSlip(rect, true);
}

/** @param {HTMLElement} sign */
export function showReadings(sign) {
  $("word-entries").replaceChildren(
    element("h2", "", "Other readings"),
    Object.assign(element("p", "readings", sign.dataset.detail), { dir: "auto" }),
  );
  openSlip(sign.getBoundingClientRect(), false);
}

/** @param {number} offset */
export async function showGloss(offset) {
  $("gloss").lastElementChild.innerHTML = await getHtml(`${location.pathname}gloss/`, { at: offset });
  $("word").hidden = true;
  $("gloss").showModal();
}
