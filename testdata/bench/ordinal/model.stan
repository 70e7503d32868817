data {
  int<lower=1> N, K;
  matrix[N, K] x;
  array[N] int<lower=0, upper=4> rating;
}
transformed data {
  array[N] int grade;
  for (n in 1:N) {
    grade[n] = rating[n] + 1;
  }
}
parameters {
  vector[K] beta;
  ordered[4] cuts;
}
model {
  grade ~ ordered_logistic_glm(x, beta, cuts);
  beta ~ normal(0, 2);
  cuts ~ normal(0, 5);
}
