// stanc: --O1
// Non-centred, as each child has few visits.
data {
  int N, J, K;
  array[N] int child;
  matrix[N, K] x;
  vector[N] y;
}
parameters {
  row_vector[K] mu;
  vector<lower=0>[K] tau;
  cholesky_factor_corr[K] L;
  matrix[J, K] z;
  real<lower=0> sigma;
}
transformed parameters {
  matrix[J, K] beta = rep_matrix(mu, J) + z * diag_pre_multiply(tau, L)';
}
model {
  mu ~ normal(0, 5);
  tau ~ exponential(1);
  L ~ lkj_corr_cholesky(2);
  to_vector(z) ~ std_normal();
  sigma ~ exponential(1);
  y ~ normal(rows_dot_product(x, beta[child]), sigma);
}
