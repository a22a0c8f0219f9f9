// Stepping through the text a word at a time. A word takes its clinging punctuation with it.

import { matchesIn } from "./offsets.js";

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const WORD = new RegExp(
  String.raw`[\p{Ps}\p{Pi}]*(?:${UNSPACED}\p{M}*[\p{P}--[\p{Ps}\p{Pi}]]*|[[^\s\p{Ps}]--${UNSPACED}]+)`,
  "gv",
);
const REACH = 300;

/** @param {number} offset */
const wordsAround = (offset) => matchesIn(WORD, Math.max(offset - REACH, 0), offset + REACH);

/**
 * The span with its start (edge 0) or end (edge 1) moved by one word, if a word is left in it.
 * @param {Span} span @param {number} edge @param {number} by
 */
export function moved(span, edge, by) {
  const edges = wordsAround(span[edge]).map((word) => word[edge]);
  const next = by > 0 ? edges.find((at) => at > span[edge]) : edges.findLast((at) => at < span[edge]);
  const result = /** @type {Span} */ (span.with(edge, next ?? span[edge]));
  return result[0] < result[1] ? result : span;
}

/** @param {number} offset */
export const wordAt = (offset) => wordsAround(offset).find(([, end]) => end > offset) ?? [offset, offset + 1];
