// stanc: --O1
data {
  int<lower=1> N, J;
  array[N] int<lower=1, upper=J> clinic;
  vector[N] x, exposure;
  array[N] int<lower=0> y;
}
transformed data {
  matrix[N, 2] design = append_col(x, log(exposure));
}
parameters {
  real base;
  real<lower=0> tau;
  vector[J] level;
  real beta;
  real<lower=0> phi;
}
model {
  y ~ neg_binomial_2_log_glm(design, level[clinic], [beta, 1]', phi);
  level ~ normal(base, tau);
  base ~ normal(0, 2);
  tau ~ std_normal();
  beta ~ std_normal();
  phi ~ gamma(2, 0.1);
}
