"""Times ArviZ on a fit of the radon model. The script beside this file runs it."""
import json
import sys
import time
from pathlib import Path

import arviz as az
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

matplotlib.use("svg")
FOLDER = Path(sys.argv[1])
SCALARS = ["mu", "tau", "beta", "sigma", "floor_ratio"]


def read():
    chains = [pd.read_csv(path, comment="#") for path in sorted(FOLDER.glob("draws/chain-*.csv"))]

    def column(name):
        return np.stack([chain[name] for chain in chains])

    alpha = np.stack([chain.filter(regex=r"^alpha\.") for chain in chains])
    return az.from_dict({
        "posterior": {"alpha": alpha} | {name: column(name) for name in SCALARS},
        "sample_stats": {"energy": column("energy__"), "diverging": column("divergent__") > 0},
    })


def with_log_lik(fit):
    data = pd.read_csv(FOLDER / "data.csv")
    county, _ = pd.factorize(data["county"], sort=True)
    draws = {name: values.values for name, values in fit.posterior.items()}
    sigma = draws["sigma"][..., None]
    z = (data["log_radon"].values - draws["alpha"][..., county] - draws["beta"][..., None] * data["floor"].values) / sigma
    return az.from_dict({"posterior": draws, "log_likelihood": {"y": -0.5 * z * z - np.log(sigma * np.sqrt(2 * np.pi))}})


def report(fit):
    """As many quantities as mcgen plots: ten traces, 40 rows of a forest, and the pairs of four."""
    az.summary(fit).to_html()
    ten = {"coords": {"alpha_dim_0": list(range(5))}}
    for plot, options in [
        (az.plot_trace_dist, ten),
        (az.plot_rank, ten | {"method": "envelope"}),
        (az.plot_forest, {"coords": {"alpha_dim_0": list(range(40))}, "combined": True}),
        (az.plot_energy, {}),
        (az.plot_pair, {"var_names": SCALARS[:4], "marginal": False}),
    ]:
        plot(fit, backend="matplotlib", **options).savefig(FOLDER / "plot.svg")
        plt.close("all")


def best(function, *args, tries=3):
    """The least nanoseconds of CPU time, and the result. The first call pays for lazy imports."""
    times = []
    for _ in range(tries):
        start = time.process_time_ns()
        result = function(*args)
        times.append(time.process_time_ns() - start)
    return min(times), result


found = {}
found["Read"], fit = best(read)
found["LogLik"], scored = best(with_log_lik, fit)
found["Summary"], _ = best(az.summary, fit)
found["LOO"], score = best(az.loo, scored)
found["Report"], _ = best(report, fit, tries=2)
print(json.dumps(found | {"ELPD": score.elpd}))
