// Sending forms: once however often one clicks, and without losing the place on the page.

import { on } from "./elements.js";
import { csrfToken, explain, LAYER, showFailure, UNREACHABLE } from "./request.js";

const SENT_FROM = "sent from";
const address = () => location.pathname + location.search;

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** By then the first click has often put something else under the pointer. @param {HTMLElement} clicked @param {MouseEvent} event */
function swallowSecondClick(clicked, event) {
  if (event.detail > 1 && !clicked.closest("[data-repeats], label:has(textarea, input:not([type=checkbox]))"))
    swallow(event);
}
on("click", "button, a, summary, label, [type=checkbox]", swallowSecondClick, true);

/** For each form, the key under which what it now holds is sent. The server takes each key once. */
let keys = new WeakMap();
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
on("input", "form", (form) => keys.delete(form));

/** @param {HTMLFormElement} form @param {Event} event */
function beforeSending(form, event) {
  // Signing in again in another tab changes the token.
  if (form.csrfmiddlewaretoken) form.csrfmiddlewaretoken.value = csrfToken();
  if (form.ariaBusy) swallow(event);
}
on("submit", "form", beforeSending, true);

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "get") return;
  Object.assign(detail.headers, LAYER, { "X-CSRFToken": csrfToken() });
  if (!detail.elt.matches("form")) return;
  if (!keys.has(detail.elt)) keys.set(detail.elt, newKey());
  const button = detail.triggeringEvent?.submitter;
  detail.headers["Idempotency-Key"] = `${keys.get(detail.elt)} ${[...detail.elt.elements].indexOf(button)}`;
});

document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr } }) => {
  if (!elt.matches("form[method=post]")) return;
  elt.ariaBusy = "true";
  showFailure(null);
  xhr.addEventListener("loadend", () => {
    // Without an answer the key stays, as the request may have arrived all the same.
    if (xhr.status) keys.delete(elt);
    if (!xhr.getResponseHeader("HX-Redirect")) elt.ariaBusy = null;
  });
});

document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  if (!elt.matches("form[method=post]") || xhr.status >= 400) return;
  elt.dispatchEvent(new Event("saved", { bubbles: true }));
  if (xhr.getResponseHeader("HX-Redirect")) sessionStorage.setItem(SENT_FROM, JSON.stringify([address(), scrollY]));
});

document.addEventListener("htmx:sendError", ({ detail }) => {
  // A page that only keeps itself up to date has saved nothing, and will try again.
  if (!detail.elt.matches("[hx-trigger^=every]")) showFailure(UNREACHABLE);
});
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) =>
  showFailure(explain(xhr.status, xhr.getResponseHeader("Content-Type"), xhr.responseText)),
);

addEventListener("pageshow", () => {
  keys = new WeakMap();
  for (const form of document.forms) form.ariaBusy = null;
  const [from, height] = JSON.parse(sessionStorage.getItem(SENT_FROM)) ?? [];
  sessionStorage.removeItem(SENT_FROM);
  if (from !== address() || height < 100 || document.body.matches(".reader")) return;
  // What was done, and its Undo, come along.
  document.getElementById("messages").classList.add("following");
  scrollTo(0, height);
});
