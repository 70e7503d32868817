// stanc: --O1
// Centred, as the readings pin each exposure down. They enter through their means and their scatter.
data {
  int N, R;
  matrix[N, R] reading;
  vector[N] age;
  array[N] int ill;
}
transformed data {
  vector[N] average = reading * rep_vector(1.0 / R, R);
  real scatter = sum(square(reading - rep_matrix(average, R)));
  matrix[N, 1] ages = to_matrix(age);
}
parameters {
  real mu, alpha, beta, gamma;
  vector[1] trend;
  real<lower=0> tau, sigma;
  vector[N] exposure;
}
transformed parameters {
  real slope = trend[1];
}
model {
  [mu, alpha, beta, gamma, slope] ~ normal(0, 2);
  [tau, sigma] ~ std_normal();
  exposure ~ normal_id_glm(ages, mu, trend, tau);
  average ~ normal(exposure, sigma / sqrt(R));
  target += -N * (R - 1) * log(sigma) - 0.5 * scatter / square(sigma);
  ill ~ bernoulli_logit_glm(ages, alpha + beta * exposure, [gamma]');
}
