// The mixture with iki ~ cell + (1 | participant) + (1 | bigram), for data that identify every effect
// well: all are centred, and each term's mean is separated to remove its correlation with beta.
functions {
  #include rowwise.stanfunctions
}
data {
  int N, G, S, K, L, B;
  array[G] int participant_index, cell, first, last;
  array[K] int location;
  array[N] int bigram;
  vector[N] iki;
}
transformed data {
  vector[N] x = log(iki);
}
parameters {
  vector[K] shifted_beta, theta;
  vector<lower=0>[K] delta;
  vector<lower=0>[L] sigma, gap;
  vector<lower=0>[2] sd_beta;  // participants, bigrams
  real<lower=0> sd_theta;
  real z_mean;
  sum_to_zero_vector[S] intercepts;
  sum_to_zero_vector[B] bigrams;
  vector[G] participant_theta;
}
transformed parameters {
  vector[K] beta = shifted_beta - z_mean * sqrt(square(sd_beta[1]) / S + square(sd_beta[2]) / B);
  vector[L] sigma_hesitant = sigma + gap;
}
model {
  vector[G] m0 = shifted_beta[cell] + intercepts[participant_index];
  vector[N] y = x - bigrams[bigram];
  beta ~ normal(5, 1);
  delta ~ std_normal();
  theta ~ std_normal();
  sigma ~ student_t(7, 0, 2);
  gap ~ std_normal();
  sd_beta ~ normal(0, 2.5);
  sd_theta ~ student_t(7, 0, 1);
  z_mean ~ std_normal();
  participant_theta ~ normal(theta[cell], sd_theta);
  target += -0.5 * dot_self(intercepts) / square(sd_beta[1]) - (S - 1) * log(sd_beta[1]);
  target += -0.5 * dot_self(bigrams) / square(sd_beta[2]) - (B - 1) * log(sd_beta[2]);
  target += rowwise_mixture(y, m0, m0 + delta[cell], sigma[location[cell]], sigma_hesitant[location[cell]],
                            participant_theta, first, last);
}
