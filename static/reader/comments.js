// Marking, splitting and joining comments, and saying what they explain.

import { save } from "../request.js";
import { annotationApi, change, commit, decide, saved } from "./deciding.js";
import { focusOn, say } from "./focus.js";
import { textOf } from "./offsets.js";
import { paintFocus } from "./paint.js";
import { showPanel } from "./panel.js";
import { comments, config, inOrder, overlaps, shownItems, spanOf, state } from "./state.js";
import { wordAt } from "./words.js";

/** @param {Span} bounds @param {string} message */
function propose(bounds, message) {
  state.draft = bounds;
  showPanel();
  paintFocus();
  say(message);
}

/** Words that reach out of a comment widen it. */
export async function markCommentary() {
  const [start, end] = spanOf(state.focus);
  const met = comments().filter((comment) => overlaps(comment, start, end));
  if (!met.length) return commit("inline");
  if (met.length > 1) return say(`These words touch ${met.length} comments. Join those first, with M.`);
  const [comment] = met;
  getSelection().removeAllRanges();
  focusOn(comment);
  if (start >= comment.start && end <= comment.end) {
    const isAll = textOf(start, end) === textOf(comment.start, comment.end);
    return propose(
      isAll ? null : [start, end],
      `These words are commentary already.${isAll ? "" : " A cuts the comment down to them."}`,
    );
  }
  await change({ span: [Math.min(start, comment.start), Math.max(end, comment.end)] });
}

/** @param {Item} comment @param {string} action @param {Values} values */
async function reshape(comment, action, values) {
  const decision = await save("POST", annotationApi(comment, action), values);
  await saved(comment, decision.summary);
  focusOn(state.items.get(comment.key));
}

export async function split() {
  const { focus, draft, clicked } = state;
  const at = draft && draft[1] < focus.end ? draft[1] : clicked !== null && wordAt(clicked)[0];
  if (!(at > focus.start && at < focus.end))
    return say("To split, click the word that begins the second comment, or move the end back to it.");
  state.draft = null;
  if (focus.type === "annotation") return reshape(focus, "split/", { at, revision: state.seen });
  await decide("accept");
  const accepted = comments().find((comment) => overlaps(comment, focus.start, focus.end));
  await reshape(accepted, "split/", { at, revision: accepted.revision });
}

/** If words lie between the two, they are shown as taken in, and only a second M saves that. */
export async function join() {
  const { focus, joining } = state;
  const [start, end] = joining ? [state.draft[0], joining.after] : spanOf(focus);
  const next =
    joining?.next ??
    shownItems()
      .filter((item) => item.kind === "inline" && item.start >= end)
      .sort(inOrder)
      .map((item) => ({ ...item }))[0];
  if (!next || next.start - end > config.longestStep)
    return say("No comment follows closely enough to be joined with this one.");
  /** @type {Span} */
  const bounds = [start, next.end];
  const between = /[\p{L}\p{N}]/u.test(textOf(end, next.start)) || next.start - end > 8;
  if (!joining && (between || focus.type === "suggestion")) {
    state.joining = { next, after: end };
    return propose(
      bounds,
      between ? `Joining takes in the ${(next.start - end).toLocaleString()} characters between the two.` : "",
    );
  }
  Object.assign(state, { joining: null, draft: bounds });
  if (next.type === "suggestion") return commit("inline");
  if (focus.type === "annotation")
    return reshape(focus, "join/", { revision: state.seen, following: next.id, following_revision: next.revision });
  focusOn(state.items.get(next.key) ?? next);
  await change({ span: bounds, revision: next.revision });
}

export async function setLemma() {
  if (state.focus.type === "selection") {
    await change({ lemma: spanOf(state.focus) });
    return getSelection().removeAllRanges();
  }
  const comment = state.focus;
  state.linking = comment;
  focusOn({
    type: "selection",
    start: comment.lemma?.[0] ?? wordAt(Math.max(comment.start - 3, 0))[0],
    end: comment.lemma?.[1] ?? comment.start,
  });
  say("Select the words that the comment explains.");
}
