// stanc: --O1
data {
  int<lower=1> N, K;
  matrix[N, K] x;
  vector[N] y;
}
parameters {
  real alpha;
  real<lower=0> sigma, tau, slab;
  vector<lower=0>[K] lambda;
  vector[K] z;
}
model {
  y ~ normal_id_glm(x, alpha, z .* inv_sqrt(inv(slab) + inv_square(tau * lambda)), sigma);
  z ~ std_normal();
  lambda ~ cauchy(0, 1);
  tau ~ cauchy(0, 0.05);
  slab ~ inv_gamma(2, 8);
  alpha ~ normal(0, 5);
  sigma ~ normal(0, 2);
}
