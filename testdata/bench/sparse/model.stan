// stanc: --O1
// Non-centred, with the likelihood as one glm call.
data {
  int N, K;
  matrix[N, K] x;
  array[N] int y;
  real expected;
}
transformed data {
  real tau0 = expected / (K - expected) * 2 / sqrt(N);
}
parameters {
  real alpha;
  real<lower=0> tau, slab;
  vector<lower=0>[K] lambda;
  vector[K] z;
}
transformed parameters {
  vector[K] beta = z .* inv_sqrt(inv_square(tau * lambda) + inv(slab));
}
model {
  alpha ~ normal(0, 2);
  tau ~ cauchy(0, tau0);
  slab ~ inv_gamma(2, 8);
  lambda ~ cauchy(0, 1);
  z ~ std_normal();
  y ~ bernoulli_logit_glm(x, alpha, beta);
}
