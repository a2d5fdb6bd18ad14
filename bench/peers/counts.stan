// The binomial and negative binomial models with y ~ language * location + (language | participant).
functions {
  #include slopes.stanfunctions
}
data {
  int N, S, K;
  int<lower=0, upper=1> is_binomial;
  array[N] int participant_index, cell, edits, total;
  vector[K] second_language;
}
transformed data {
  vector[N] has_slope = second_language[cell];
}
parameters {
  vector[K] shifted_beta;
  vector<lower=0>[2] sd_beta;
  real<lower=-1, upper=1> cor_beta;
  vector<lower=0>[1 - is_binomial] shape;
  vector[2] z_mean;
  sum_to_zero_vector[S] intercepts, slopes;
}
transformed parameters {
  vector[2] mean_effect = mean_effects(z_mean, sd_beta, cor_beta, S);
  vector[K] beta = shifted_beta - mean_effect[1] - mean_effect[2] * second_language;
}
model {
  vector[N] eta = shifted_beta[cell] + intercepts[participant_index] + slopes[participant_index] .* has_slope;
  sd_beta ~ std_normal();
  target += log1m(square(cor_beta));  // LKJ(2)
  z_mean ~ std_normal();
  intercepts ~ deviations(slopes, sd_beta, cor_beta);
  if (is_binomial) {
    beta ~ normal(0, 2.5);
    edits ~ binomial_logit(total, eta);
  } else {
    beta ~ normal(4, 3);
    shape ~ inv_gamma(0.4, 0.3);
    total ~ neg_binomial_2_log(eta, shape[1]);
  }
}
