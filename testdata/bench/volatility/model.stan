// stanc: --O1
data {
  int<lower=1> T;
  vector[T] y;
}
transformed data {
  vector[T] y_squared = square(y);
}
parameters {
  real mu;
  real<lower=-1, upper=1> phi;
  real<lower=0> sigma;
  real first;
  vector[T] shock;
}
model {
  // h is the log variance less mu, in units of sigma.
  vector[T] h;
  h[1] = first / sqrt(1 - square(phi));
  for (t in 2:T) {
    h[t] = fma(phi, h[t - 1], shock[t - 1]);
  }
  target += -0.5 * (T * mu + sigma * sum(h) + exp(-mu) * dot_product(y_squared, exp(-sigma * h)));
  shock ~ std_normal();
  first ~ std_normal();
  mu ~ cauchy(0, 10);
  sigma ~ cauchy(0, 5);
}
