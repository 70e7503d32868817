// The Kalman filter in scalars, which is several times faster than matrices or gaussian_dlm_obs.
data {
  int T;
  vector[T] y;
}
parameters {
  real<lower=0> noise;
  vector<lower=0>[2] drift;
  real<lower=0, upper=1> damping;
}
model {
  real r = square(noise), q1 = square(drift[1]), q2 = square(drift[2]), damping2 = square(damping);
  real level = 0, slope = 0, p11 = 100, p12 = 0, p22 = 1;
  vector[T] error, spread;
  for (t in 1:T) {
    error[t] = y[t] - level;
    spread[t] = p11 + r;
    real k1 = p11 / spread[t], k2 = p12 / spread[t];
    real u12 = k2 * r, u22 = p22 - k2 * p12, u = u12 + u22;
    slope = fma(k2, error[t], slope);
    level = fma(k1, error[t], level) + slope;
    slope *= damping;
    p11 = fma(k1, r, u12) + u + q1;
    p12 = damping * u;
    p22 = fma(damping2, u22, q2);
  }
  noise ~ normal(0, 2);
  drift ~ std_normal();
  damping ~ beta(8, 2);
  error ~ normal(0, sqrt(spread));
}
