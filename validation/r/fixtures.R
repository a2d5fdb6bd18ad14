# Writes fixed draws, and the results of R's posterior and loo for them, which RReferenceFixtures reads.
# From the repository root: Rscript validation/r/fixtures.R
suppressMessages({ library(posterior); library(loo) })
set.seed(1)
write_fixture <- function(table, name) {
  write.csv(table, file.path("src/test/resources/org/keymix/posterior", name), row.names = FALSE, quote = FALSE)
}
simulate_ar1 <- function(phi, n, chains = 4) {
  c(replicate(chains, sqrt(1 - phi^2) * arima.sim(list(ar = phi), n)))
}

n <- 500
draws <- signif(data.frame(
  independent = rnorm(4 * n),
  correlated = simulate_ar1(0.7, n),
  sticky = simulate_ar1(0.995, n),
  antithetic = simulate_ar1(-0.6, n),
  cauchy = rcauchy(4 * n),
  shifted = simulate_ar1(0.3, n) + rep(c(0, 0, 0, 2), each = n),
  wider = rnorm(4 * n) * rep(c(1, 1, 1, 3), each = n),
  tied = round(2 * simulate_ar1(0.5, n))
), 6)
write_fixture(draws, "diagnostics-draws.csv")

shapes <- list(c(4, 500), c(1, 2000), c(3, 333), c(2, 15))
write_fixture(do.call(rbind, lapply(names(draws), function(name) do.call(rbind, lapply(shapes, function(shape) {
  x <- matrix(draws[[name]][seq_len(prod(shape))], ncol = shape[1])
  suppressWarnings(data.frame(series = name, chains = shape[1], length = shape[2], rhat = rhat(x),
    ess_bulk = ess_bulk(x), ess_tail = ess_tail(x), mcse = mcse_mean(x),
    lower = quantile(x, 0.025), upper = quantile(x, 0.975)))
})))), "diagnostics-expected.csv")

# A normal likelihood, with observations from the mode to outliers whose Pareto k is well above 1.
normal <- signif(data.frame(mu = 0.2 * simulate_ar1(0.4, n), sigma = exp(0.12 * simulate_ar1(0.6, n))), 6)
write_fixture(normal, "loo-draws.csv")
y <- c(0, 0.3, -1, 1.5, 2, -2.5, 3, 3.5, -4, 5, 7, 12)
write_fixture(do.call(rbind, lapply(c(2000, 400, 100), function(size) {
  log_lik <- sapply(y, function(value) dnorm(value, normal$mu[1:size], normal$sigma[1:size], log = TRUE))
  r_eff <- relative_eff(exp(log_lik), chain_id = rep(1:4, each = size / 4))
  fit <- suppressWarnings(loo(log_lik, r_eff = r_eff))
  data.frame(draws = size, y = y, r_eff = r_eff, elpd = fit$pointwise[, "elpd_loo"],
    p_loo = fit$pointwise[, "p_loo"], k = fit$diagnostics$pareto_k)
})), "loo-expected.csv")
cat("posterior", format(packageVersion("posterior")), "and loo", format(packageVersion("loo")), "\n")
