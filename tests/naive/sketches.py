"""Sketches of runs of hash values."""

from functools import cache

from scipy.integrate import quad


def minimizer(runs, w):
    return {min(run[i : i + w]) for run in runs for i in range(len(run) - w + 1)}


def minhash(runs, size):
    return set(sorted({x for run in runs for x in run})[:size])


def fracminhash(runs, scaled):
    return {x for run in runs for x in run if x <= int(2.0**64 / scaled)}


def weight(hash_value, w):
    x = hash_value / 2**64
    if w == 1:
        return 1
    alpha, beta = _alpha_beta(w)
    return alpha + beta * _chosen(x, w) if x < 2 / w else 0


def _chosen(x, w):
    return (1 - x) ** (w - 1) * (1 + (w - 1) * x)


@cache
def _alpha_beta(w):
    m1, m2, m3 = (quad(lambda x, n=n: _chosen(x, w) ** n, 0, 2 / w)[0] for n in (1, 2, 3))
    beta = (m2 - m1) / (m2 * m2 - m1 * m3)
    return (1 - beta * m2) / m1, beta
