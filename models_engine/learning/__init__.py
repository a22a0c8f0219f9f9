"""What the methods share: term vectors, solvers, calibration, metrics and storage."""
