"""Minimising a loss. scipy's optimisers take longer to import than these small problems take to solve."""

from collections.abc import Callable

import numpy as np

MOST_NEWTON_STEPS = 50


def newton(
    loss: Callable[[np.ndarray], float],
    derivatives: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
    weights: np.ndarray,
    tolerance: float,
) -> np.ndarray:
    """For a convex loss with the gradient (d,) and Hessian (d, d), until a step gains less than that share of it."""
    current = loss(weights)
    for _ in range(MOST_NEWTON_STEPS):
        gradient, hessian = derivatives(weights)
        step = np.linalg.solve(hessian, -gradient)
        while (trial := loss(weights + step)) > current + 1e-9 * max(current, 1):
            step /= 2
        weights, gain, current = weights + step, current - trial, trial
        if gain < tolerance * current:
            break
    return weights


class Adam:
    """Changes an array of weights in place. The caller's schedule corrects the bias of the first steps."""

    def __init__(self, weights: np.ndarray, epsilon: float) -> None:
        self.weights, self.epsilon = weights, epsilon
        self.mean, self.square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, gradient: np.ndarray, rate: float | np.ndarray, forgetting: float) -> None:
        """`forgetting` is 1 - β₂."""
        self.mean += 0.1 * (gradient - self.mean)
        self.square += forgetting * (gradient * gradient - self.square)
        self.weights -= rate * self.mean / (np.sqrt(self.square) + self.epsilon)
