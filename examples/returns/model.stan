// Non-centred, with a vectorised likelihood.
data {
  int T;
  vector[T] y;
}
parameters {
  real mu;
  real<lower=0, upper=1> phi;
  real<lower=0> sigma;
  real<lower=2> nu;
  vector[T] shock;
}
transformed parameters {
  vector[T] h = sigma * shock;
  h[1] /= sqrt(1 - square(phi));
  for (t in 2:T) h[t] = fma(phi, h[t - 1], h[t]);
  h += mu;
}
model {
  mu ~ normal(0, 5);
  phi ~ beta(20, 1.5);
  sigma ~ normal(0, 0.5);
  nu ~ gamma(2, 0.1);
  shock ~ std_normal();
  y ~ student_t(nu, 0, exp(0.5 * h));
}
