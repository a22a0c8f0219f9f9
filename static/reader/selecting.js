// What the scholar has selected: only what they could see, and only in the column where they began.

import { on } from "../elements.js";
import { selectedPieces, textOf } from "./offsets.js";
import { $, comments, commentsShapeTheText, overlaps } from "./state.js";

// What parts two comments that follow each other directly: a space, or the end of a line.
const SPACING = 2;

/** @param {Node} node */
const columnOf = (node) => {
  const cell = node.parentElement?.closest(".cell") ?? null;
  return cell && [...cell.parentElement.children].indexOf(cell);
};

// The other column is then not even shown as selected.
on("pointerdown", "#text *", (pressed) => {
  $("text").dataset.column = String(columnOf(pressed.firstChild ?? pressed));
});

/** {start, end, parts}, or null. There are several parts if the view leaves out text between them. */
export function selection() {
  const { anchorNode, isCollapsed } = getSelection();
  if (isCollapsed) return null;
  const column = columnOf(anchorNode);
  const pieces = selectedPieces((node) => column === null || columnOf(node) === column).filter((piece) =>
    textOf(...piece),
  );
  if (!pieces.length) return null;
  /** @param {number} from @param {number} to */
  const leftOut = (from, to) => {
    if (!commentsShapeTheText() || to - from <= SPACING) return false;
    return comments().some(
      (comment) => overlaps(comment, from - 1, to + 1) && !(comment.start < from && comment.end > to),
    );
  };
  /** @type {Span[]} */
  const parts = [];
  for (const [start, end] of pieces) {
    if (parts.length && !leftOut(parts.at(-1)[1], start)) parts.at(-1)[1] = end;
    else parts.push([start, end]);
  }
  return { start: parts[0][0], end: parts.at(-1)[1], parts };
}
