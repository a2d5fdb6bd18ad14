// mixture and mixture-maximal over one vector, laid out as in problem.py. Stan samples z with a unit metric,
// and the parameters are origin + metric_root * z. Stan's dense metric would be refactorised for every draw.
functions {
  // Normal deviations from `expected`: centred where centring is 1, and non-centred where it is 0.
  vector deviations_lp(vector raw, vector expected, real scale, data vector centring, data real typical_sd) {
    vector[rows(raw)] deviation = exp((1 - centring) * log(scale / typical_sd)) .* (raw - centring .* expected);
    target += -0.5 * dot_self(deviation) / square(scale) - sum(centring) * log(scale);
    return deviation;
  }

  // The likelihood depends only on the sum of the strata, so a participant's slots are one multivariate normal.
  // Each slot is conditional on the preceding slots.
  vector slots_lp(vector raw, vector expected, vector sds, data array[] matrix stratum_masks, data vector centring,
                  data real typical_sd) {
    int J = rows(stratum_masks[1]);
    int S = rows(raw) %/% J;
    matrix[J, J] covariance = square(sds[1]) * stratum_masks[1];
    for (t in 2:rows(sds)) covariance += square(sds[t]) * stratum_masks[t];
    matrix[J, J] factor = cholesky_decompose(covariance);
    matrix[S, J] values = to_matrix(expected, S, J);
    for (j in 1:J) {
      int slot_start = (j - 1) * S + 1;
      vector[S] deviation = deviations_lp(segment(raw, slot_start, S), values[:, j], factor[j, j],
                                          segment(centring, slot_start, S), typical_sd);
      values[:, j] += deviation;
      for (k in (j + 1):J) values[:, k] += factor[k, j] / factor[j, j] * deviation;
    }
    return to_vector(values);
  }
}
data {
  int D, S, J, K, L, T, B, W;
  int<lower=0, upper=1> maximal;
  vector[D] origin;
  matrix[D, D] metric_root;
  array[J * S] int participant_index, cell, location;
  array[T] matrix[J, J] stratum_masks;
  array[3] vector[J * S] centring;
  vector[3] typical_sd;
  vector[J * S] group_median, n, sx, sxx;
  array[B] int block_group;  // the group of each block of W distinct values
  matrix[W, B] x, count;
}
transformed data {
  int N = J * S;
  int P = 3 * K + 2 * L;
  matrix[W, B] x2 = square(x);
  array[B] int a1_index, a2_index;
  for (b in 1:B) {
    a1_index[b] = N + block_group[b];
    a2_index[b] = N + a1_index[b];
  }
}
parameters {
  vector[D] z;
  // Not part of the model. stanc stores expressions that depend on it as a struct of arrays, which Eigen vectorises.
  vector[1] soa_dummy;
}
model {
  vector[D] position = origin + metric_root * z;
  vector[K] beta = segment(position, 1, K);
  vector[K] log_delta = segment(position, K + 1, K);
  vector[K] theta = segment(position, 2 * K + 1, K);
  vector[K] delta = exp(log_delta);
  vector[L] sigma = exp(segment(position, 3 * K + 1, L));
  vector[L] gap = exp(segment(position, 3 * K + L + 1, L));
  target += sum(log_delta) + sum(segment(position, 3 * K + 1, 2 * L));
  soa_dummy ~ std_normal();
  beta ~ normal(5, 1);
  delta ~ std_normal();
  theta ~ std_normal();
  sigma ~ student_t(7, 0, 2);
  gap ~ std_normal();

  vector[N] m0, m1, t;
  if (maximal) {
    array[3] vector[T] sds;
    for (q in 1:3) for (pair in 1:(T %/% 2)) {
      int pair_end = P + (q - 1) * T + 2 * pair;
      real radius = typical_sd[q] * exp(position[pair_end - 1]);
      real angle_fraction = inv_logit(position[pair_end]);
      sds[q, 2 * pair - 1] = radius * cos(angle_fraction * pi() / 2);
      sds[q, 2 * pair] = radius * sin(angle_fraction * pi() / 2);
      target += log(square(radius) * angle_fraction * (1 - angle_fraction));
    }
    sds[1, 1] ~ normal(0, 2.5);
    sds[1, 2:T] ~ normal(0, 0.5);
    sds[2] ~ normal(0, 0.5);
    sds[3] ~ student_t(7, 0, 1);
    matrix[N, 3] raw = to_matrix(tail(position, 3 * N), N, 3);
    m0 = slots_lp(raw[:, 1], beta[cell], sds[1], stratum_masks, centring[1], typical_sd[1]) - group_median;
    m1 = m0 + exp(slots_lp(raw[:, 2], log_delta[cell], sds[2], stratum_masks, centring[2], typical_sd[2]));
    t = slots_lp(raw[:, 3], theta[cell], sds[3], stratum_masks, centring[3], typical_sd[3]);
  } else {
    real sd_beta = typical_sd[1] * exp(position[P + 1]);
    real sd_theta = typical_sd[3] * exp(position[P + 2]);
    vector[S] intercepts = segment(position, P + 3, S);
    target += position[P + 1] + position[P + 2];
    sd_beta ~ normal(0, 2.5);
    sd_theta ~ student_t(7, 0, 1);
    intercepts ~ normal(0, sd_beta);
    m0 = beta[cell] + intercepts[participant_index] - group_median;
    m1 = m0 + delta[cell];
    t = theta[cell] + deviations_lp(tail(position, N), theta[cell], sd_theta, centring[3], typical_sd[3]);
  }

  vector[N] p0 = inv_square(sigma)[location];
  vector[N] p1 = inv_square(sigma + gap)[location];
  // The log odds that a value is a hesitation are a0 + a1 x + a2 x^2.
  vector[N] a0 = t + log(sigma ./ (sigma + gap))[location] + 0.5 * (p0 .* square(m0) - p1 .* square(m1));
  vector[N] a1 = p1 .* m1 - p0 .* m0;
  vector[N] a2 = 0.5 * (p0 - p1);
  target += -dot_product(n, log1p_exp(t) + log(sigma)[location])
            - 0.5 * dot_product(p0, sxx - 2 * m0 .* sx + n .* square(m0));
  vector[3 * N] coefficients = append_row(a0, append_row(a1, a2));
  vector[3 * N] a = coefficients + rep_matrix(0, 3 * N, 1) * soa_dummy;
  matrix[W, B] log_odds = rep_matrix(a[block_group]', W) + diag_post_multiply(x, a[a1_index])
                          + diag_post_multiply(x2, a[a2_index]);
  target += sum(count .* log(1 + exp(log_odds)));
}
