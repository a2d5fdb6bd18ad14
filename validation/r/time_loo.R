# For LooBenchmark: reads a draws x rows matrix of log-likelihoods, with four stacked chains, from standard
# input, and prints loo's CPU seconds, elpd, SE and p_loo.
suppressMessages(library(loo))
dimensions <- as.integer(commandArgs(trailingOnly = TRUE))
input <- file("stdin", "rb")
log_lik <- matrix(readBin(input, "double", prod(dimensions), endian = "big"), dimensions[1])
close(input)
time <- system.time({
  r_eff <- relative_eff(exp(log_lik), chain_id = rep(1:4, each = dimensions[1] / 4), cores = 1)
  estimates <- loo(log_lik, r_eff = r_eff, cores = 1)$estimates
})
cat(sprintf("%.3f", c(sum(time[1:2]), estimates["elpd_loo", ], estimates["p_loo", "Estimate"])))
