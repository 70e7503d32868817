"""Times the jitted value and gradient of a NumPyro potential. The `numpyro` script beside it runs it."""
import json
import sys
import time
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from jax.flatten_util import ravel_pytree
from numpyro.distributions import constraints
from numpyro.infer.util import potential_energy, unconstrain_fn

numpyro.enable_x64()
numpyro.enable_validation(False)


def flat(name, support, *shape):
    return numpyro.sample(name, dist.ImproperUniform(support, (), shape))


def observe_logits(eta, y):
    numpyro.sample("y", dist.BernoulliLogits(eta), obs=y.astype(float))


# What depends only on the data is done in NumPy, and so is not timed.
def wells(data):
    d, a, e = ((data[name] - data[name].mean()) / scale for name, scale in (("dist", 100), ("arsenic", 1), ("educ", 4)))
    design = np.stack([d, a, e, d * a, d * e, a * e])
    observe_logits(flat("alpha", constraints.real) + flat("beta", constraints.real, 6) @ design, data["switched"])


def election(data):
    black, female = data["black"], data["female"]
    design = np.stack([np.ones(len(black)), black, female, data["v_prev_full"], female * black])
    eta = numpyro.sample("beta", dist.Normal(0, 100).expand([5])) @ design
    for name, grouping in zip("abcde", ("age", "edu", "age_edu", "state", "region_full")):
        sigma = numpyro.sample(f"sigma_{name}", dist.Uniform(0, 100))
        effect = numpyro.sample(name, dist.Normal(0, sigma).expand([int(data[f"n_{grouping}"])]))
        eta += effect.at[data[grouping] - 1].get(mode="promise_in_bounds")
    observe_logits(eta, data["y"])


def irt(data):
    items, people = data["y"].shape
    sigma_theta, sigma_a, sigma_b = (numpyro.sample(f"sigma_{name}", dist.HalfCauchy(2)) for name in ("theta", "a", "b"))
    theta = numpyro.sample("theta", dist.Normal(0, sigma_theta).expand([people]))
    a = numpyro.sample("a", dist.LogNormal(0, sigma_a).expand([items]))
    b = numpyro.sample("b", dist.Normal(numpyro.sample("mu_b", dist.Normal(0, 5)), sigma_b).expand([items]))
    observe_logits(a[:, None] * (theta - b[:, None]), data["y"])


def mixture(data):
    mu = flat("mu", constraints.ordered_vector, 2)
    numpyro.factor("mu_prior", dist.Normal(0, 2).log_prob(mu).sum())
    sigma = numpyro.sample("sigma", dist.HalfNormal(2).expand([2]))
    theta = numpyro.sample("theta", dist.Beta(5, 5))
    first, second = (dist.Normal(mu[k], sigma[k]).log_prob(data["y"]) for k in range(2))
    numpyro.factor("y", jnp.logaddexp(jnp.log(theta) + first, jnp.log1p(-theta) + second).sum())


def main(folder):
    model = {f.__name__: f for f in (wells, election, irt, mixture)}[folder.name]
    data = {name: np.asarray(value) for name, value in json.loads((folder / "data.json").read_text()).items()}
    point = json.loads((folder / "expected.json").read_text())["points"][0]["params"]
    point = {name: jnp.asarray(value, dtype=float) for name, value in point.items()}
    start, unravel = ravel_pytree(unconstrain_fn(model, (data,), {}, point))
    evaluate = jax.value_and_grad(lambda q: potential_energy(model, (data,), {}, unravel(q)))

    def step(_, state):
        # Each point depends on the last gradient, as in a leapfrog, so none can be skipped. It moves too little to show.
        value, gradient = evaluate(state[0])
        return state[0] - 1e-200 * gradient, state[1] + value

    loop = jax.jit(lambda q, calls: jax.lax.fori_loop(0, calls, step, (q, 0.0)))

    def batch(calls):
        before = time.process_time_ns()  # XLA works on a thread of its own
        jax.block_until_ready(loop(start, calls))
        return time.process_time_ns() - before

    batch(1)  # compiles
    calls = 1
    while min(batch(calls), batch(calls)) < 2e7:
        calls *= 2
    best = min(batch(calls) for _ in range(15)) / calls
    print(json.dumps({"grad_ns": best, "grad_norm": float(jnp.linalg.norm(jax.jit(evaluate)(start)[1]))}))


main(Path(sys.argv[1]))
