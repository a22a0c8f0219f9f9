// What every page does: failures, menus, ticks, times, and dropping files.

import { keepFormDrafts } from "./drafts.js";
import { all, on } from "./elements.js";
import "./forms.js";
import { showFailure } from "./request.js";

keepFormDrafts();

on("click", "#failure button", () => showFailure(null));

on("click", "#theme", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
});

/** @param {Node} except */
function closeMenus(except) {
  for (const menu of all(".menu[open]")) if (!menu.contains(except)) menu.removeAttribute("open");
}
on("click", "*", (clicked) => closeMenus(clicked.closest(".menu > div > :is(a, button)") ? null : clicked));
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
for (const cell of /** @type {HTMLTableCellElement[]} */ (all("td.number"))) {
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
on("input", "[data-percent]", (/** @type {HTMLInputElement} */ slider) => {
  slider.previousElementSibling.textContent = `${Math.round(slider.valueAsNumber * 100)}%`;
});

/** @type {(selector: string, within?: ParentNode) => HTMLInputElement[]} */
const inputs = all;

function countTicks() {
  for (const { form, dataset } of inputs("[data-tick-all]")) {
    const count = all(`[name=${dataset.tickAll}]:checked:enabled`, form).length;
    for (const counter of all(`[data-count=${dataset.tickAll}]`, form)) counter.textContent = String(count);
    for (const button of inputs(`[data-needs=${dataset.tickAll}]`, form)) button.disabled = !count;
  }
}
on("change", "[data-tick-all]", (/** @type {HTMLInputElement} */ { form, dataset, checked }) => {
  for (const box of inputs(`[name=${dataset.tickAll}]:enabled`, form)) box.checked = checked;
});
document.addEventListener("change", countTicks);
addEventListener("pageshow", countTicks);
document.addEventListener("htmx:afterSettle", countTicks);

/** @type {(entry: FileSystemEntry) => Promise<File[]>} */
async function filesIn(entry) {
  if (entry.isFile)
    return [await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  // A folder is listed a batch at a time.
  for (;;) {
    const batch = await new Promise((resolve) => reader.readEntries(resolve));
    if (!batch.length) return files;
    for (const inner of batch) files.push(...(await filesIn(inner)));
  }
}

/** @param {HTMLElement} zone @param {File[]} files */
function upload(zone, files) {
  const chosen = new DataTransfer();
  for (const file of files) if (!/^(\.|~\$|Thumbs\.db$|desktop\.ini$)/.test(file.name)) chosen.items.add(file);
  const [input, ...others] = inputs("input", zone);
  for (const other of others) other.value = "";
  input.files = chosen.files;
  zone.querySelector("progress").hidden = false;
  input.form.requestSubmit();
}
on(
  "change",
  ".drop input",
  (/** @type {HTMLInputElement} */ input) => input.files.length && upload(input.closest(".drop"), [...input.files]),
);
on("dragover", ".drop", (zone, event) => {
  event.preventDefault();
  zone.classList.add("over");
});
on("dragleave", ".drop", (zone) => zone.classList.remove("over"));
on("drop", ".drop", async (zone, event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const lists = items.map((item) =>
    item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : [item.getAsFile()],
  );
  upload(zone, (await Promise.all(lists)).flat());
});
on("htmx:afterRequest", "form:has(.drop)", (form) => {
  form.querySelector("progress").hidden = true;
  for (const input of inputs("[type=file]", form)) input.value = "";
});
