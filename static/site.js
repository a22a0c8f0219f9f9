// What every page does: failures, menus, ticks, times, and dropping files.

import { keepFormDrafts } from "./drafts.js";
import "./forms.js";
import { showFailure } from "./request.js";

keepFormDrafts();

const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });

on("click", "#failure button", () => showFailure(null));

on("click", "#theme", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.dataset.theme = dark ? "light" : "dark"));
});

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(except)) menu.open = false;
}
document.addEventListener("click", (event) => closeMenus(event.target.closest(".menu > div > :is(a, button)") ? null : event.target));
// Before any other listener, so that Esc closes the menu and nothing else.
addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Escape" || !document.querySelector(".menu[open]")) return;
    closeMenus(null);
    event.preventDefault();
  },
  true,
);

/** On a narrow screen tables lose their heads, and the style sheet puts these before the figures. */
for (const cell of document.querySelectorAll("td.number")) {
  const heading = cell.closest("table").tHead?.rows[0].cells[cell.cellIndex];
  if (heading && !heading.querySelector(".unseen")) cell.dataset.heading = heading.textContent;
}

function showTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}
showTimes();
document.addEventListener("htmx:afterSwap", showTimes);
on("input", "[data-percent]", (slider) => (slider.previousElementSibling.value = `${Math.round(slider.value * 100)}%`));

function countTicks() {
  for (const all of document.querySelectorAll("[data-tick-all]")) {
    const name = all.dataset.tickAll;
    const count = all.form.querySelectorAll(`[name=${name}]:checked:enabled`).length;
    for (const counter of all.form.querySelectorAll(`[data-count=${name}]`)) counter.textContent = count;
    for (const button of all.form.querySelectorAll(`[data-needs=${name}]`)) button.disabled = !count;
  }
}
on("change", "[data-tick-all]", (all) => {
  for (const box of all.form.querySelectorAll(`[name=${all.dataset.tickAll}]:enabled`)) box.checked = all.checked;
});
document.addEventListener("change", countTicks);
addEventListener("pageshow", countTicks);
document.addEventListener("htmx:afterSettle", countTicks);

async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const files = [];
  // A folder is listed a batch at a time.
  for (let batch; (batch = await new Promise((resolve) => reader.readEntries(resolve))).length; ) {
    for (const inner of batch) files.push(...(await filesIn(inner)));
  }
  return files;
}

function upload(zone, files) {
  const chosen = new DataTransfer();
  for (const file of files) if (!/^(\.|~\$|Thumbs\.db$|desktop\.ini$)/.test(file.name)) chosen.items.add(file);
  const [input, ...others] = zone.querySelectorAll("input");
  for (const other of others) other.value = "";
  input.files = chosen.files;
  zone.querySelector("progress").hidden = false;
  input.form.requestSubmit();
}
on("change", ".drop input", (input) => input.files.length && upload(input.closest(".drop"), [...input.files]));
on("dragover", ".drop", (zone, event) => {
  event.preventDefault();
  zone.classList.add("over");
});
on("dragleave", ".drop", (zone) => zone.classList.remove("over"));
on("drop", ".drop", async (zone, event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const lists = items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : [item.getAsFile()]));
  upload(zone, (await Promise.all(lists)).flat());
});
on("htmx:afterRequest", "form:has(.drop)", (form) => {
  form.querySelector("progress").hidden = true;
  for (const input of form.querySelectorAll("[type=file]")) input.value = "";
});
