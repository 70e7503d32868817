"""Writes special.json: python3 special.py > special.json (needs mpmath).

Each function maps to rows of its arguments and then its values. The incomplete
gamma and beta come from continued fractions and their slopes from differences,
which are not the methods under test. An argument sets a denser random sweep.
"""
import json
import random
import sys

from mpmath import besseli, digamma, erfc, exp, log, log1p, loggamma, mp, mpf, npdf, sqrt

mp.dps = 120
random.seed(1)
SWEEP = int(sys.argv[1]) if len(sys.argv) > 1 else 40


def fraction(first, term):
    """first + a1/(b1 + a2/(b2 + ...)), by Lentz's method."""
    value, c, d, n = first, first, 0, 1
    while abs(c * d - 1) > mpf(10) ** -75:
        a, b = term(n)
        c, d, n = b + a / c, 1 / (b + a * d), n + 1
        value *= c * d
    return value


def both(log_tail, upper):
    other = log1p(-exp(log_tail))
    return (other, log_tail) if upper else (log_tail, other)


def gamma_tails(a, x):
    front = a * log(x) - x - loggamma(a)
    if x > a + 3:
        return both(front - log(fraction(x + 1 - a, lambda n: (n * (a - n), x + 1 - a + 2 * n))), True)
    return both(front - log(fraction(a, lambda n: (-(a + n // 2) * x if n % 2 else n // 2 * x, a + n))), False)


def beta_tails(a, b, x):
    upper = x > (a + 1) / (a + b + 2)
    if upper:
        a, b, x = b, a, 1 - x

    def term(n):
        m = n // 2
        return (-(a + m) * (a + b + m) if n % 2 else m * (b - m)) * x / ((a + n - 1) * (a + n)), 1

    front = a * log(x) + b * log1p(-x) - log(a) - log_beta(a, b)
    return both(front - log(fraction(mpf(1), term)), upper)


def slopes(tails, at):
    h = at * mpf(10) ** -30
    return [(above - below) / (2 * h) for above, below in zip(tails(at + h), tails(at - h))]


def log_beta(a, b):
    return loggamma(a) + loggamma(b) - loggamma(a + b)


def log_phi(x):
    tail = erfc(abs(x) / sqrt(2)) / 2
    return (log(tail), npdf(x) / tail) if x < 0 else (log1p(-tail), npdf(x) / (1 - tail))


def spread(low, high):
    return float("%.6g" % 10 ** random.uniform(low, high))


def table(function, points):
    return [[*point, *map(float, function(*map(mpf, point)))] for point in points]


sizes = [1e-30, 1e-8, 0.3, 1, 2.5, 9.99, 10, 77.7, 1e6, 1e15]
pairs = [(a, b) for a in sizes for b in sizes] + [(spread(-3, 3), spread(-3, 3)) for _ in range(SWEEP)]
steps = pairs + [(x, -share * x) for x in sizes for share in (1e-9, 0.75)]
line = [0, 1e-20, 1e-3, 0.7, 1, 3, 8, 19.9, 20.1, 37, 45, 800, 1e6, 1e15]
line += [-x for x in line[1:]] + [round(random.uniform(-30, 30), 3) for _ in range(SWEEP)]

shapes = [1e-12, 0.01, 0.5, 1.0001, 4.5, 30.3, 1e3 + 0.1, 1e6 + 0.1, 1e9 + 0.1]
gammas = [(a, x) for a in shapes for x in (1e-200, 1e-4, 1, 1.01, 50, 1e12)]
gammas += [(a, a + z * a**0.5) for a in shapes for z in (-25, -2, -0.01, 0, 1, 25) if a + z * a**0.5 > 0]
gammas += [(spread(-2, 2.5), spread(-1, 2.5)) for _ in range(SWEEP)]
betas = [(a, b, x) for a in shapes[::2] for b in shapes[::2] for x in (1e-100, 1e-5, 0.3, 0.5)]
for a in shapes[2:]:
    for b in (b for b in shapes if b >= a):
        mean, sd = a / (a + b), (a * b / (a + b + 1)) ** 0.5 / (a + b)
        betas += [(a, b, mean + z * sd) for z in (-9, -0.1, 2) if 0 < mean + z * sd <= 0.5]
betas += [(spread(-2, 2.5), spread(-1, 2.5), spread(-2, -0.302)) for _ in range(SWEEP)]

tables = {
    "gamma": table(lambda x: (loggamma(x).real, digamma(x)), [(x,) for x in sizes + [5e-308, 1e300, -0.3, -7.9]]),
    "rising": table(lambda x, n: (loggamma(x + n) - loggamma(x), digamma(x + n) - digamma(x)), steps),
    "beta": table(lambda a, b: (log_beta(a, b),), pairs),
    "phi": table(log_phi, [(x,) for x in line]),
    "bessel": table(lambda x: (log(besseli(0, x)), besseli(1, x) / besseli(0, x)), [(x,) for x in line]),
    "incomplete gamma": table(lambda a, x: (*gamma_tails(a, x), *slopes(lambda t: gamma_tails(t, x), a)), gammas),
    "incomplete beta": table(
        lambda a, b, x: (*beta_tails(a, b, x), *slopes(lambda t: beta_tails(t, b, x), a),
                         *slopes(lambda t: beta_tails(a, t, x), b)), betas),
}
print("{\n" + ",\n".join(f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]" for name, rows in tables.items()) + "\n}")
