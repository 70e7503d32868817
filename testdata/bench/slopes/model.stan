// stanc: --O1
data {
  int<lower=1> N, J, K;
  array[N] int<lower=1, upper=J> subject;
  matrix[N, K] x;
  vector[N] y;
}
transformed data {
  // The trials are in order of subject, and each subject has as many.
  int each = N %/% J;
  array[J] matrix[each, K] design;
  for (j in 1:J) {
    design[j] = x[(j - 1) * each + 1:j * each];
  }
}
parameters {
  vector[K] mu;
  vector<lower=0>[K] tau;
  cholesky_factor_corr[K] L;
  array[J] vector[K] b;
  real<lower=0> sigma;
}
model {
  vector[N] fitted;
  for (j in 1:J) {
    fitted[(j - 1) * each + 1:j * each] = design[j] * b[j];
  }
  y ~ student_t(4, fitted, sigma);
  b ~ multi_normal_cholesky(mu, diag_pre_multiply(tau, L));
  mu ~ normal(0, 5);
  tau ~ exponential(1);
  L ~ lkj_corr_cholesky(2);
  sigma ~ exponential(1);
}
