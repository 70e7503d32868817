// stanc: --O1
// Vectorised over the animals, with the sightings counted once and non-centred years.
data {
  int I, T;
  array[I, T] int seen;
  vector[I] weight;
}
transformed data {
  array[T - 1] vector[I] survived = rep_array(rep_vector(0, I), T - 1);
  array[T - 1] vector[I] vanished = survived;
  int found = 0, chances = 0;
  for (i in 1:I) {
    int first = T, last = 1;
    for (t in 1:T) if (seen[i, t]) {
      first = min(first, t);
      last = t;
    }
    for (t in first:(last - 1)) {
      survived[t, i] = 1;
      found += seen[i, t + 1];
      chances += 1;
    }
    if (last < T) vanished[last, i] = 1;
  }
}
parameters {
  real mu, beta;
  real<lower=0> tau;
  vector<offset=mu, multiplier=tau>[T - 1] year;
  real<lower=0, upper=1> p;
}
model {
  vector[I] effect = beta * weight;
  vector[I] unseen = rep_vector(1, I);
  mu ~ normal(0, 1.5);
  beta ~ std_normal();
  tau ~ std_normal();
  year ~ normal(mu, tau);
  found ~ binomial(chances, p);
  for (back in 1:(T - 1)) {
    int t = T - back;
    vector[I] phi = inv_logit(year[t] + effect);
    unseen = 1 + phi .* ((1 - p) * unseen - 1);
    target += dot_product(survived[t], log(phi)) + dot_product(vanished[t], log(unseen));
  }
}
