// mixture-robust over locations, on the ms scale. Groups are ordered by location, then participant.
data {
  int M, S, K;
  vector[M] y, count;  // the distinct intervals of each group
  array[M] int group;
  vector[S * K] row_count;
  vector[2] limits;
}
transformed data {
  vector[M] x = log(y);
  array[S * K] int location, participant;
  for (k in 1:K) for (s in 1:S) {
    location[(k - 1) * S + s] = k;
    participant[(k - 1) * S + s] = s;
  }
}
parameters {
  vector[K] beta, theta, rho;
  vector<lower=0>[K] delta, sigma, gap;
  vector<lower=0>[2] sd_beta, sd_delta, sd_theta;  // participant, participant:location
  real<lower=0> sd_sigma, sd_rho;
  vector[S * K] group_beta, z_group_delta, z_group_theta;
  vector[S] z_delta, z_theta, z_sigma, z_rho;
}
transformed parameters {
  vector[K] sigma_hesitant = sigma + gap;
}
model {
  vector[S * K] m1 = group_beta
      + delta[location] .* exp(sd_delta[1] * z_delta[participant] + sd_delta[2] * z_group_delta);
  vector[S * K] s0 = sigma[location] .* exp(sd_sigma * z_sigma[participant]);
  vector[S * K] s1 = s0 + gap[location];
  vector[S * K] p = inv_logit(theta[location] + sd_theta[1] * z_theta[participant] + sd_theta[2] * z_group_theta);
  vector[S * K] r = inv_logit(rho[location] + sd_rho * z_rho[participant]);
  vector[S * K] rate = 2 * exp(-group_beta);
  vector[S * K] fluent_weight = (1 - p) .* (1 - r);
  vector[S * K] fast_weight = (1 - p) .* r;

  beta ~ normal(5, 1);
  delta ~ std_normal();
  theta ~ normal(-1, 1);
  sigma ~ lognormal(-1, 0.5);
  gap ~ std_normal();
  rho ~ normal(-3.5, 0.5);
  sd_beta[1] ~ normal(0, 2.5);
  sd_beta[2] ~ normal(0, 0.5);
  sd_delta ~ normal(0, 0.3);
  sd_theta ~ normal(0, 0.6);
  sd_sigma ~ normal(0, 0.25);
  sd_rho ~ normal(0, 0.5);
  // Beta's two strata are marginalised into the covariance of a participant's K values.
  matrix[K, K] factor = cholesky_decompose(add_diag(rep_matrix(square(sd_beta[1]), K, K), square(sd_beta[2])));
  for (s in 1:S) to_matrix(group_beta, S, K)[s]' ~ multi_normal_cholesky(beta, factor);
  z_group_delta ~ std_normal();
  z_group_theta ~ std_normal();
  z_delta ~ std_normal();
  z_theta ~ std_normal();
  z_sigma ~ std_normal();
  z_rho ~ std_normal();

  // The density of y, times y.
  target += dot_product(count, log(
      (fluent_weight ./ s0 / sqrt(2 * pi()))[group] .* exp(-0.5 * square((x - group_beta[group]) ./ s0[group]))
      + (p ./ s1 / sqrt(2 * pi()))[group] .* exp(-0.5 * square((x - m1[group]) ./ s1[group]))
      + fast_weight[group] .* square(rate[group] .* y) .* exp(-rate[group] .* y)));
  for (g in 1:(S * K))
    target += -row_count[g] * log(
        fluent_weight[g] * (lognormal_cdf(limits[2] | group_beta[g], s0[g]) - lognormal_cdf(limits[1] | group_beta[g], s0[g]))
        + p[g] * (lognormal_cdf(limits[2] | m1[g], s1[g]) - lognormal_cdf(limits[1] | m1[g], s1[g]))
        + fast_weight[g] * (gamma_cdf(limits[2] | 2, rate[g]) - gamma_cdf(limits[1] | 2, rate[g])));
}
