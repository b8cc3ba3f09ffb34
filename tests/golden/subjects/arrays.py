import numpy as np


def centred(samples: np.ndarray) -> np.ndarray:
    if samples.ndim != 1:
        raise ValueError("one dimension only")
    return (samples - samples.mean()) / 3


def ramp(steps: int):
    return np.arange(100) * min(steps, 5)


def has_gaps(samples):
    return np.isnan(samples).any()
