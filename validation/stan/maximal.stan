// mixture-maximal for one within-participant factor crossed with location.
// The likelihood depends only on the sum of a quantity's four group terms in each cell, so each
// participant has one multivariate normal vector of cell values, with the covariance the terms imply.
functions {
  #include mixture.stanfunctions

  // sds: participant, participant:factor, participant:location, participant:cell.
  matrix strata_cholesky(vector sds, data matrix same_factor, data matrix same_location) {
    vector[4] v = square(sds);
    return cholesky_decompose(add_diag(v[1] + v[2] * same_factor + v[3] * same_location, v[4]));
  }

  // Cell values (participants x cells), each conditional on the preceding cells. Cell k has the
  // centred parameterisation if centred[k] is 1, and the non-centred one otherwise.
  matrix cell_values_lp(matrix raw, vector centre, matrix cholesky_factor, data array[] int centred) {
    int S = rows(raw);
    int K = cols(raw);
    matrix[S, K] z;
    matrix[S, K] values;
    for (k in 1:K) {
      vector[S] expected = rep_vector(centre[k], S);
      for (j in 1:(k - 1)) expected += cholesky_factor[k, j] * z[:, j];
      if (centred[k]) {
        values[:, k] = raw[:, k];
        z[:, k] = (raw[:, k] - expected) / cholesky_factor[k, k];
        target += -S * log(cholesky_factor[k, k]);
      } else {
        values[:, k] = expected + cholesky_factor[k, k] * raw[:, k];
        z[:, k] = raw[:, k];
      }
    }
    target += std_normal_lpdf(to_vector(z));
    return values;
  }
}
data {
  int M, G, S, K, L;
  array[G] int participant_index, cell, first, last;
  array[K] int factor, location;
  matrix[M, 3] powers;
  vector[M] count;
  matrix[G, 3] sums;
  array[3, K] int centred;  // beta, delta, theta
}
transformed data {
  matrix[K, K] same_factor, same_location;
  for (i in 1:K) for (j in 1:K) {
    same_factor[i, j] = factor[i] == factor[j];
    same_location[i, j] = location[i] == location[j];
  }
  array[G] int value_index;
  for (g in 1:G) value_index[g] = (cell[g] - 1) * S + participant_index[g];
}
parameters {
  vector[K] beta, theta;
  vector<lower=0>[K] delta;
  vector<lower=0>[L] sigma, gap;
  vector<lower=0>[4] sd_beta, sd_delta, sd_theta;
  matrix[S, K] raw_beta, raw_delta, raw_theta;
}
transformed parameters {
  vector[L] sigma_hesitant = sigma + gap;
}
model {
  vector[G] b = to_vector(cell_values_lp(raw_beta, beta,
      strata_cholesky(sd_beta, same_factor, same_location), centred[1]))[value_index];
  vector[G] log_d = to_vector(cell_values_lp(raw_delta, log(delta),
      strata_cholesky(sd_delta, same_factor, same_location), centred[2]))[value_index];
  vector[G] t = to_vector(cell_values_lp(raw_theta, theta,
      strata_cholesky(sd_theta, same_factor, same_location), centred[3]))[value_index];
  beta ~ normal(5, 1);
  delta ~ std_normal();
  theta ~ std_normal();
  sigma ~ student_t(7, 0, 2);
  gap ~ std_normal();
  sd_beta[1] ~ normal(0, 2.5);
  sd_beta[2:4] ~ normal(0, 0.5);
  sd_delta ~ normal(0, 0.5);
  sd_theta ~ student_t(7, 0, 1);
  target += grouped_mixture(b, b + exp(log_d), sigma[location[cell]], sigma_hesitant[location[cell]], t,
                            powers, count, sums, first, last);
}
