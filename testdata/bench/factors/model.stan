// The factors are integrated out, and the rows enter through their mean and a root of their scatter.
data {
  int N, P, F;
  matrix[N, P] y;
}
transformed data {
  row_vector[P] average = rep_row_vector(1.0 / N, N) * y;
  matrix[P, P] root = cholesky_decompose(crossprod(y - rep_matrix(average, N)));
}
parameters {
  vector[P] mu;
  vector[P * F - (F * (F - 1)) %/% 2] free;
  vector<lower=0>[P] psi;
}
transformed parameters {
  matrix[P, P] Sigma;
  {
    matrix[P, F] loading = rep_matrix(0, P, F);
    int at = 1;
    for (f in 1:F) {
      loading[f:P, f] = segment(free, at, P - f + 1);
      at += P - f + 1;
    }
    Sigma = add_diag(tcrossprod(loading), square(psi));
  }
}
model {
  matrix[P, P] L = cholesky_decompose(Sigma);
  mu ~ normal(0, 5);
  free ~ std_normal();
  psi ~ gamma(4, 4);
  target += -N * sum(log(diagonal(L)))
            - 0.5 * dot_self(to_vector(mdivide_left_tri_low(L, append_col(root, sqrt(N) * (average' - mu)))));
}
