// stanc: --O1
// The likelihood in whole matrices, as dirichlet_multinomial takes one row at a time.
data {
  int N, K;
  vector[N] altitude;
  array[N, K] int trees;
}
transformed data {
  matrix[N, K] counts = to_matrix(trees);
  vector[K] ones = rep_vector(1, K);
  vector[N] total = counts * ones;
}
parameters {
  sum_to_zero_vector[K] base, slope;
  real<lower=0> precision;
}
model {
  matrix[N, K] odds = exp(rep_matrix(base', N) + altitude * slope');
  matrix[N, K] alpha = diag_pre_multiply(precision ./ (odds * ones), odds);
  base ~ normal(0, 2);
  slope ~ std_normal();
  precision ~ lognormal(2, 1);
  target += N * lgamma(precision) - sum(lgamma(total + precision)) + sum(lgamma(counts + alpha)) - sum(lgamma(alpha));
}
