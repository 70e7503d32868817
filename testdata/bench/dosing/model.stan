// The gut is solved in closed form, which leaves one state for each dose; all doses share one solve.
functions {
  vector rates(real t, vector c, vector dose, real ka, real volume, real vmax, real km) {
    return dose * (ka * exp(-ka * t) / volume) - vmax * c ./ (km + c);
  }
}
data {
  int D, T;
  vector[D] dose;
  array[T] real hour;
  array[T] vector[D] concentration;
}
parameters {
  real<lower=0> ka, volume, vmax, km, sigma;
}
model {
  array[T] vector[D] c = ode_rk45(rates, rep_vector(0, D), 0, hour, dose, ka, volume, vmax, km);
  ka ~ lognormal(0, 0.5);
  volume ~ lognormal(log(30), 0.5);
  vmax ~ lognormal(0, 0.5);
  km ~ lognormal(log(5), 0.5);
  sigma ~ normal(0, 0.5);
  for (t in 1:T) concentration[t] ~ lognormal(log(c[t]), sigma);
}
