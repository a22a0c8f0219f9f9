"""The compiled loop behind Alg. 6. Importing this module loads numba."""

import numpy as np
from numba import njit
from scipy import sparse

# So many consecutive windows share one pass over the rows of each of their words, in vector registers.
BLOCK = 64
# Weights below this share of the highest are lost in single precision anyway.
NEGLIGIBLE = 1e-7


def best_rows(
    by_word: sparse.csr_array, columns: np.ndarray, width: int, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For the window around each word, the description with the highest cosine (or -1), and that cosine.

    `by_word` is (words, descriptions) with columns of unit length. `columns` numbers the text's words below `width`.
    """
    kept = np.flatnonzero(weights >= NEGLIGIBLE * weights.max())
    starts = np.pad(by_word.indptr, (0, width - by_word.shape[0]), "edge").astype(np.uint64)
    index = starts, by_word.indices.astype(np.uint32), by_word.data
    kernel = weights[kept[0] : kept[-1] + 1].astype(np.float32)
    return _slide(*index, by_word.shape[1], columns, kernel, len(weights) // 2 - kept[0])


@njit(cache=True, nogil=True)
def _aligned_zeros(height: int) -> np.ndarray:
    """(height, BLOCK), starting on a cache line: a vector that straddles two lines costs twice."""
    room = np.zeros(height * BLOCK + 16, np.float32)
    skipped = np.int64(-room.ctypes.data % 64) // 4
    return room[skipped : skipped + height * BLOCK].reshape(height, BLOCK)


@njit(cache=True, nogil=True, fastmath=True)
def _slide(
    starts: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    height: int,
    words: np.ndarray,
    weights: np.ndarray,
    reach: int,
) -> tuple[np.ndarray, np.ndarray]:
    padded = -(-len(words) // BLOCK) * BLOCK
    best_rows, cosines = np.full(padded, -1, np.int32), np.zeros(padded, np.float32)
    sums = _aligned_zeros(height)
    # Each distinct word of a block gets a slot, with its influence in each of the block's windows.
    slots, distinct = np.full(len(starts), -1, np.int32), np.empty(BLOCK + len(weights), np.int32)
    influences = np.zeros((len(distinct), BLOCK), np.float32)
    for first in range(0, padded, BLOCK):
        used = 0
        for place in range(max(first - reach, 0), min(first - reach + BLOCK + len(weights) - 1, len(words))):
            if slots[words[place]] < 0:
                slots[words[place]], distinct[used] = used, words[place]
                used += 1
            offset = place - first + reach
            for window in range(max(offset - len(weights) + 1, 0), min(offset + 1, BLOCK)):
                influences[slots[words[place]], window] += weights[offset - window]
        squares = np.zeros(BLOCK, np.float32)
        for slot in range(used):
            word, influence = distinct[slot], influences[slot].copy()
            for entry in range(starts[word], starts[word + 1]):
                row, value = rows[entry], values[entry]
                for window in range(BLOCK):
                    sums[row, window] += value * influence[window]
            squares += influence * influence
            influences[slot], slots[word] = 0, -1
        best, best_row = np.zeros(BLOCK, np.float32), np.full(BLOCK, -1, np.int32)
        for row in range(height):
            for window in range(BLOCK):
                total, highest, owner = sums[row, window], best[window], best_row[window]
                best_row[window] = np.int32(row) if total > highest else owner
                best[window] = total if total > highest else highest
        sums[:] = 0
        best_rows[first : first + BLOCK] = best_row
        cosines[first : first + BLOCK] = np.minimum(best / np.sqrt(squares + 1e-30), 1)
    return best_rows[: len(words)], cosines[: len(words)]
