// The mixture with iki ~ cell + frequency + (language | participant) + (1 | bigram).
functions {
  #include rowwise.stanfunctions
  #include slopes.stanfunctions
}
data {
  int N, G, S, K, L, B;
  array[G] int participant_index, cell, first, last;
  array[K] int location;
  vector[K] second_language;
  array[N] int bigram;
  vector[N] iki, frequency;
}
transformed data {
  vector[N] x = log(iki);
  vector[N] centred_frequency = frequency - mean(frequency);
  real sd_frequency = sd(frequency);
}
parameters {
  vector[K] shifted_beta, theta;
  vector<lower=0>[K] delta;
  vector<lower=0>[L] sigma, gap;
  real<multiplier=0.01> beta_frequency;
  vector<lower=0>[3] sd_beta;  // participants' intercepts, their slopes, bigrams
  real<lower=-1, upper=1> cor_beta;
  real<lower=0> sd_theta;
  vector[3] z_mean;
  sum_to_zero_vector[S] intercepts, slopes;
  sum_to_zero_vector[B] bigrams;
  vector[G] z_theta;
}
transformed parameters {
  vector[2] mean_effect = mean_effects(z_mean[1:2], sd_beta[1:2], cor_beta, S);
  vector[K] beta = shifted_beta - mean_effect[1] - mean_effect[2] * second_language
                   - z_mean[3] * sd_beta[3] / sqrt(B);
  vector[L] sigma_hesitant = sigma + gap;
}
model {
  vector[G] m0 = shifted_beta[cell] + intercepts[participant_index] + slopes[participant_index] .* second_language[cell];
  vector[N] y = x - bigrams[bigram] - beta_frequency * centred_frequency;
  beta ~ normal(5, 1);
  beta_frequency ~ normal(0, 1 / sd_frequency);
  delta ~ std_normal();
  theta ~ std_normal();
  sigma ~ student_t(7, 0, 2);
  gap ~ std_normal();
  sd_beta ~ normal(0, 2.5);
  target += log1m(square(cor_beta));  // LKJ(2)
  sd_theta ~ student_t(7, 0, 1);
  z_mean ~ std_normal();
  z_theta ~ std_normal();
  intercepts ~ deviations(slopes, sd_beta[1:2], cor_beta);
  target += -0.5 * dot_self(bigrams) / square(sd_beta[3]) - (B - 1) * log(sd_beta[3]);
  target += rowwise_mixture(y, m0, m0 + delta[cell], sigma[location[cell]], sigma_hesitant[location[cell]],
                            theta[cell] + sd_theta * z_theta, first, last);
}
