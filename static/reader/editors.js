// The panel's forms: a description's wording, a comment's commentator and date, and a choice of dictionary.

import { all, element, first, on, targetOf } from "../elements.js";
import { isComposing } from "../keyboard.js";
import { getIfPossible, inTurn } from "../request.js";
import { commit } from "./deciding.js";
import { focusOn, goTo, say } from "./focus.js";
import { voiceOf } from "./margin.js";
import { paintFocus } from "./paint.js";
import { choiceButton, showPanel } from "./panel.js";
import { $, config, documentApi, spanOf, state } from "./state.js";
import { catchUp } from "./status.js";
import { discard, keepUnsaved, showUnsaved, unsavedFor, unsavedNamed } from "./unsaved.js";

const wording = $("wording");
const TRIPLE = ["subject", "predicate", "object"];
/** @type {Choice[]} */
let best = [];

/** @param {Choice[]} choices */
const showChoices = (choices) => $("choices").replaceChildren(...choices.map((choice) => choiceButton(choice)));

/** @param {boolean} isTriple */
function showTriple(isTriple) {
  wording.isTriple.checked = wording.label.hidden = isTriple;
  $("triple").hidden = !isTriple;
}

/** The descriptions that begin like what is typed. Before anything is, the best ones, or else any. */
async function complete() {
  const text = wording.label.value;
  const matching = () => getIfPossible(`${config.api}descriptions/`, { text: text.slice(0, 200), limit: 8 });
  const found = !text && best.length ? best : (await matching())?.results;
  if (text === wording.label.value) showChoices(found ?? []);
}

/** The best descriptions for a selection, offered as soon as it is made. */
export async function offerBest() {
  const { focus } = state;
  const [start, end] = focus.start === null ? [0, config.length] : spanOf(focus);
  best = (await getIfPossible(`${documentApi}best-descriptions/`, { start, end }))?.choices ?? [];
  if (state.focus !== focus) return;
  if (state.editing === "scd" && !wording.label.value) complete();
  if (focus.type === "selection" && !state.linking && !config.placing) {
    focus.runners_up = best;
    focus.calibrated = true;
    showPanel();
  }
}

/** @param {Kind} kind */
const fieldsOf = (kind) => /** @type {HTMLInputElement[]} */ (all(`.editor[data-for="editing-${kind}"] [name]`));
/** @param {HTMLInputElement} field */
const valueKey = (field) => (field.type === "checkbox" ? "checked" : "value");
const typedValues = () =>
  Object.fromEntries(fieldsOf(state.editing).map((field) => [field.name, field[valueKey(field)]]));

/** @type {(item: Item, kind: Kind) => Values} */
function storedValues(item, kind) {
  if (kind === "inline") return { commentator: item.commentator ?? "", date: item.date ?? "" };
  const parts = TRIPLE.map((name, index) => [name, item.triple?.[index] ?? ""]);
  return { label: item.triple ? "" : (item.label ?? ""), isTriple: Boolean(item.triple), ...Object.fromEntries(parts) };
}

/** The field into which the open editor takes what is typed. */
export const editorField = () =>
  fieldsOf(state.editing).find((field) => field.type !== "checkbox" && field.checkVisibility());

function keepTyped() {
  const [typed, stored] = [typedValues(), storedValues(state.focus, state.editing)];
  if (Object.keys(typed).some((name) => name !== "isTriple" && typed[name] !== stored[name])) keepUnsaved(typed);
  else discard();
}

/** @param {...(string | Node)} parts */
function warn(...parts) {
  $("overtaken").replaceChildren(...parts);
  $("overtaken").hidden = !parts.length;
}

/** @param {Kind} kind */
export function openEditor(kind, unsaved = unsavedFor(state.focus, kind)) {
  const { focus } = state;
  state.editing = kind;
  if (unsaved && unsaved.focus.key === focus.key) state.seen = unsaved.seen;
  const values = unsaved?.values ?? storedValues(focus, kind);
  for (const field of fieldsOf(kind)) Object.assign(field, { [valueKey(field)]: values[field.name] });
  if (kind === "scd") showTriple(Boolean(values.isTriple));
  if (unsaved) {
    discard(unsaved.key);
    keepTyped();
  }
  editorOvertaken(focus);
  if (kind === "scd") {
    showChoices(focus.runners_up ?? []);
    if (!focus.runners_up?.length) offerBest();
  }
  (editorField() ?? first("#dictionaries > *")).focus();
  if (!unsaved) editorField()?.select();
}

/**
 * Tells what has become of the item under the open editor. What was typed stays, whatever that is.
 * @param {Item} present
 */
export function editorOvertaken(present) {
  const { focus, editing } = state;
  if (!present && focus.type === "annotation") {
    const [start, end] = spanOf(focus);
    discard();
    Object.assign(state, { focus: { type: "selection", start, end }, draft: null });
    keepTyped();
    warn("Someone has deleted this annotation. Saving adds it again, as you have it here.");
  } else if (present?.type === "annotation" && present.revision !== state.seen) {
    const now = editing === "inline" ? voiceOf(present) || "no commentator" : present.label;
    warn("Someone has changed this since you began. It now has “", element("bdi", "", now), "”.");
  } else warn();
  showPanel();
  paintFocus();
}

export function discardEditor() {
  discard();
  focusOn(state.items.get(state.focus.key) ?? (state.focus.key ? null : state.focus));
  $("text").focus({ preventScroll: true });
}

/**
 * Opens the editor again on an unsaved wording, wherever its annotation has got to.
 * @param {Unsaved} unsaved
 */
export async function resume(unsaved) {
  let { focus } = unsaved;
  const annotation = focus.type === "annotation" && (await getIfPossible(`${config.api}annotations/${focus.id}/`));
  const corrected = !annotation && focus.start !== null && unsaved.version !== config.version;
  if (corrected && state.focus?.type !== "selection")
    return say("The text has been corrected. Select the words again, and then press Continue.");
  if (corrected) focus = state.focus;
  else await goTo((annotation || focus).start ?? 0);
  focusOn(state.items.get(focus.key) ?? focus);
  if (unsaved.version === config.version) state.draft = unsaved.bounds;
  openEditor(unsaved.kind, unsaved);
  if (focus.type === "annotation" && !annotation) editorOvertaken(null);
}

/** @param {Choice} choice */
export const choose = (choice) =>
  state.focus.kind === "dictionary"
    ? commit("dictionary", { dictionary: choice.id })
    : commit("scd", { wording: { id: choice.id } });

/**
 * Runs something that may save. If someone else got there first, their work is shown, and the next try goes by it.
 * @param {() => unknown} action
 */
export async function showingConflicts(action) {
  try {
    await action();
  } catch (error) {
    if (error.isConflict) {
      await catchUp();
      state.seen = (state.linking ?? state.focus)?.revision;
      if (state.editing) keepTyped();
      if (state.editing && state.focus.type === "annotation")
        $("overtaken").append(" Save again to replace that with yours.");
    }
    throw error;
  }
}

/**
 * For a click or Enter, which is meant for what is in focus now, and not for what may have followed by its turn.
 * @param {() => unknown} action
 */
export function onWhatIsInFocus(action) {
  const { focus, editing } = state;
  const isSame = () =>
    state.editing === editing && (state.focus === focus || (focus?.key && state.focus?.key === focus.key));
  inTurn(() => isSame() && showingConflicts(action));
}

/** @param {HTMLFormElement} form @param {() => unknown} action */
function onSubmit(form, action) {
  form.addEventListener("input", keepTyped);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (state.editing) onWhatIsInFocus(action);
  });
}

if (config.canAnnotate) {
  onSubmit(wording, () => {
    const typed = wording.isTriple.checked
      ? { triple: TRIPLE.map((name) => wording[name].value) }
      : { label: wording.label.value };
    // An unchanged label is still the same description, with its URI if it has one.
    return commit("scd", {
      wording: typed.label && typed.label === state.focus.label ? { id: state.focus.description } : typed,
    });
  });
  onSubmit($("voice"), () => commit("inline", typedValues()));
  wording.isTriple.addEventListener("change", () => {
    showTriple(wording.isTriple.checked);
    editorField().focus();
  });
  wording.label.addEventListener("input", complete);
  wording.addEventListener("keydown", (event) => {
    // Enter also ends the composition of a Chinese or Tamil word, and must not save then.
    if (isComposing(event)) return;
    const choices = all("#choices button");
    const place = choices.indexOf(targetOf(event));
    if (event.key === "Enter" && event.target === wording.label && !event.shiftKey) wording.requestSubmit();
    else if (event.key === "ArrowDown") choices[place + 1]?.focus();
    else if (event.key === "ArrowUp" && place >= 0) (choices[place - 1] ?? editorField()).focus();
    else return;
    event.preventDefault();
  });
  on("click", "#panel button", (/** @type {ChoiceButton} */ { choice, dataset }) => {
    if (choice) onWhatIsInFocus(() => choose(choice));
    if (dataset.dictionary) onWhatIsInFocus(() => commit("dictionary", { dictionary: Number(dataset.dictionary) }));
  });
  on("click", "#unsaved button", (/** @type {HTMLButtonElement} */ { name, value: key }) => {
    if (name === "Continue") return inTurn(() => unsavedNamed(key) && resume(unsavedNamed(key)));
    discard(key);
    showUnsaved();
  });
}
