"""How sure a measured share is."""

import math


def wilson_interval(successes: int, trials: int, z: float = 1.96) -> tuple[float, float]:
    """The 95% interval of a share. Unlike the usual one, it stays honest when nearly all trials succeed."""
    if not trials:
        return 0.0, 1.0
    middle = (successes + z**2 / 2) / (trials + z**2)
    half = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4) / (trials + z**2)
    return max(0.0, middle - half), min(1.0, middle + half)
