"""Welch's t-test between the traces of one fixed X448 secret and those of random secrets."""

import random
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from cryptography.hazmat.primitives.asymmetric import x448

from hardening.leakage_probe import Probe

_FALSE_ALARMS = 1e-5  # the chance that code with no leak fails, over a whole trace


class Result(NamedTuple):
    traces: int  # on each side
    steps: dict  # the number of a step, and |t| for each of its samples

    @property
    def t(self):
        return np.concatenate(list(self.steps.values()))

    @property
    def threshold(self):
        return threshold(len(self.t), self.traces)

    @property
    def leaks(self):
        """How many samples pass the threshold, in each step."""
        limit = self.threshold
        return {step: int((t > limit).sum()) for step, t in self.steps.items()}


def threshold(samples, traces):
    """Shares the false alarms among the samples. The usual 4.5 suits only a single sample."""
    z = -NormalDist().inv_cdf(_FALSE_ALARMS / samples / 2)
    freedom = traces - 1  # the least that Welch's test can have
    # Student's quantile from the normal one: Abramowitz and Stegun, 26.7.5.
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


def moments(traces):
    """The mean and the variance of each sample, without keeping the traces."""
    count = total = squares = 0
    for trace in traces:
        wide = trace.astype(np.int64)
        count, total, squares = count + 1, total + wide, squares + wide * wide
    return total / count, (count * squares - total * total) / (count * (count - 1))


def welch(one, other, traces):
    """|t| from two sides' moments. With no noise, two constants give either 0 or infinity."""
    gap = abs(one[0] - other[0])
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(gap == 0, 0, gap / np.sqrt((one[1] + other[1]) / traces))


def _sampled_steps(count, each=4):
    """Runs at both ends, where a blinded scalar is weakest, and a spread between them."""
    middle = [count * (n + 1) // (each + 1) for n in range(each)]
    return [*range(each), *middle, *range(count - each, count)]


def measure(elf, *, hardened, traces, steps=None):
    """Test early, middle and late steps, or those given. Both sides have the same peer."""
    rng = random.Random(448)
    fixed = rng.randbytes(56)
    peer = x448.X448PrivateKey.from_private_bytes(rng.randbytes(56)).public_key()
    probe = Probe(elf, hardened)

    def inputs(secret):
        return secret, peer.public_bytes_raw(), *([rng.randbytes(64)] if hardened else [])

    shared, count = probe.run(*inputs(fixed))
    assert shared == x448.X448PrivateKey.from_private_bytes(fixed).exchange(peer), "wrong result"
    steps = steps or _sampled_steps(count)
    ends = np.cumsum([len(window) for window in probe.trace(steps, *inputs(fixed))])

    def side(secrets):
        return moments(np.concatenate(probe.trace(steps, *inputs(secret))) for secret in secrets)

    t = welch(side([fixed] * traces), side(rng.randbytes(56) for _ in range(traces)), traces)
    return Result(traces, dict(zip(steps, np.split(t, ends[:-1]), strict=True)))
