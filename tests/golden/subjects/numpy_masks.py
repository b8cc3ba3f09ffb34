# gen-tests: --max-executions 3000
import numpy as np

FREEZING = 32.0


def frost_days(readings: np.ndarray) -> int:
    return int(np.count_nonzero(readings <= FREEZING))


def capped(speeds, top=120):
    return np.where(speeds > top, top, speeds)
