// stanc: --O1
// Centred, as each rater has many ratings. Two vectorised calls of Phi beat ordered_probit, which loops.
data {
  int N, K, J, grades;
  matrix[N, K] x;
  array[N] int rater, y;
}
transformed data {
  array[N] int above;
  for (n in 1:N) above[n] = y[n] + 1;
}
parameters {
  ordered[grades - 1] cuts;
  vector[K] beta;
  real<lower=0> tau;
  vector[J] leniency;
}
model {
  vector[grades + 1] edges = append_row(append_row(-100, cuts), 100);
  vector[N] eta = x * beta + leniency[rater];
  cuts ~ normal(0, 3);
  beta ~ std_normal();
  tau ~ std_normal();
  leniency ~ normal(0, tau);
  target += sum(log(Phi(edges[above] - eta) - Phi(edges[y] - eta)));
}
