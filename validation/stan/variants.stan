// The mixture over locations, with tied sigmas, truncation or fluent-only locations.
functions {
  #include mixture.stanfunctions
}
data {
  int M, G, S;
  int K, H;  // locations; the first H have hesitations, and the rest are fluent only
  array[G] int participant_index, cell, first, last;  // sorted by cell
  matrix[M, 3] powers;
  vector[M] count;
  matrix[G, 3] sums;
  int<lower=0, upper=1> tied, truncated;
  vector[2] limits;
}
transformed data {
  int J = 0;  // groups with hesitations
  for (g in 1:G) J += cell[g] <= H;
  array[J] int mixed_cell = cell[1:J];
  matrix[J, 3] mixed_sums = sums[1:J];
  if (H < K && (tied || truncated)) reject("fluent-only locations are not combined with other variants");
}
parameters {
  vector[K] shifted_beta;
  vector<lower=0>[H] delta;
  vector[H] theta;
  vector<lower=0>[tied ? 1 : K] spread;
  // Tied, this is d: half-N(0, 1) truncated at the common sigma, and not renormalised.
  vector<lower=0, upper=(tied ? spread[1] : positive_infinity())>[H] gap;
  real<lower=0> sd_beta, sd_theta;
  real z_mean;
  sum_to_zero_vector[S] u;
  vector[J] z_theta;
}
transformed parameters {
  vector[K] beta = shifted_beta - z_mean * sd_beta / sqrt(S);
  vector[K] sigma = tied ? spread[1] - gap : spread;
  vector[H] sigma_hesitant = tied ? spread[1] + gap : spread[1:H] + gap;
}
model {
  vector[G] m = shifted_beta[cell] + u[participant_index];
  vector[J] m0 = m[1:J];
  vector[J] m1 = m0 + delta[mixed_cell];
  vector[J] s0 = sigma[mixed_cell];
  vector[J] s1 = sigma_hesitant[mixed_cell];
  vector[J] t = theta[mixed_cell] + sd_theta * z_theta;
  beta ~ normal(5, 1);
  delta ~ std_normal();
  theta ~ std_normal();
  spread ~ student_t(7, 0, 2);
  gap ~ std_normal();
  sd_beta ~ normal(0, 2.5);
  sd_theta ~ student_t(7, 0, 1);
  z_mean ~ std_normal();
  z_theta ~ std_normal();
  target += -0.5 * dot_self(u) / square(sd_beta) - (S - 1) * log(sd_beta);
  target += grouped_mixture(m0, m1, s0, s1, t, powers, count, mixed_sums, first[1:J], last[1:J]);
  for (g in (J + 1):G)
    target += -sums[g, 1] * log(sigma[cell[g]])
              - 0.5 * (sums[g, 3] - 2 * m[g] * sums[g, 2] + sums[g, 1] * square(m[g])) / square(sigma[cell[g]]);
  if (truncated) {
    vector[J] fluent_mass = Phi((log(limits[2]) - m0) ./ s0) - Phi((log(limits[1]) - m0) ./ s0);
    vector[J] hesitant_mass = Phi((log(limits[2]) - m1) ./ s1) - Phi((log(limits[1]) - m1) ./ s1);
    target += -dot_product(mixed_sums[:, 1], log(inv_logit(-t) .* fluent_mass + inv_logit(t) .* hesitant_mass));
  }
}
