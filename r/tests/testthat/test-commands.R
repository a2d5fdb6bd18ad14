skip_if_not(nzchar(Sys.getenv("KEYMIX")) || nzchar(Sys.which("keymix")), "keymix is not installed")

simulate_intervals <- function() {
  set.seed(1)
  intervals <- expand.grid(
    row = 1:100, participant = sprintf("%02d", 1:6), time = c("pre", "post $(x) 'y'")
  )
  intervals$iki <- rlnorm(nrow(intervals), ifelse(intervals$time == "pre", 5.6, 5.3), 0.3)
  intervals[-1]
}

test_that("fit_model returns the estimates and draws of a data frame", {
  intervals <- simulate_intervals()
  results <- suppressMessages(fit_model(intervals, by = "time", model = "lognormal"))

  cells <- subset(results$cells, quantity == "median_ms")
  expect_equal(cells$time, levels(intervals$time))
  geometric_means <- exp(as.vector(tapply(log(intervals$iki), intervals$time, mean)))
  expect_equal(cells$mean, geometric_means, tolerance = 0.01)
  expect_setequal(results$participants$participant, levels(intervals$participant))
  expect_type(results$contrasts$bf10, "double")

  summaries <- posterior::summarise_draws(as_draws_df(results), "mean", "rhat")
  expect_equal(as.numeric(summaries$mean), results$parameters$mean)
  expect_equal(as.numeric(summaries$rhat), results$parameters$rhat)
  expect_output(print(results), "Data frames: .*\\$cells")
  expect_error(as_draws_df(results, model = "other"), "lognormal", class = "keymix_input_error")
})

test_that("invalid input is an error with the program's message", {
  expect_error(fit_model(simulate_intervals(), by = "tiem"), "time", class = "keymix_input_error")
  expect_error(fit_model(simulate_intervals(), drwas = 1), "--draws", class = "keymix_input_error")
})

test_that("analyse_study writes the report, and warns of unconverged models", {
  output_directory <- tempfile()
  dir.create(output_directory)
  writeLines("a,b", file.path(output_directory, "user.csv"))
  expect_warning(
    results <- suppressMessages(analyse_study(
      simulate_intervals(),
      by = "time", draws = 10, chains = 2, out = output_directory
    )),
    "did not converge",
    class = "keymix_convergence_warning"
  )
  expect_true(file.exists(file.path(results$directory, "report.html")))
  expect_true("lognormal" %in% results$comparison$model)
  expect_false("user" %in% names(results))
})

test_that("read_transitions labels a table of keys", {
  keys <- data.frame(
    participant = "P1", time = cumsum(c(0, 110, 120, 130, 400, 150)),
    key = c("a", "b", "c", "Space", "d", "e")
  )
  transitions <- suppressMessages(read_transitions(keys))
  expect_equal(transitions$iki, c(110, 120, 130, 400, 150))
  expect_equal(transitions$location[3:4], c("after word", "before word"))
})

test_that("labels with commas, accents or digits only keep their text and order", {
  skip_if_not(l10n_info()[["UTF-8"]])
  intervals <- simulate_intervals()
  levels(intervals$time) <- c("z, \"\u0141\u00f3d\u017a\"", "a")
  intervals$grade <- ifelse(intervals$participant %in% c("01", "02", "03"), "1", "2")
  intervals$x <- runif(nrow(intervals))
  results <- suppressWarnings(suppressMessages(fit_model(
    intervals,
    by = c("time", "grade"), covariate = "poly(x, 2)", model = "lognormal", loo = FALSE,
    draws = 10, chains = 1
  )))
  expect_equal(unique(results$cells$time), levels(intervals$time))
  expect_equal(unique(results$cells$grade), c("1", "2"))
  expect_true("slopes" %in% names(results))
  expect_false("comparison" %in% names(results))
})

test_that("incomplete results are read from the directory to which they were written", {
  skip_on_os("windows")
  output_directory <- tempfile()
  partial_directory <- file.path(output_directory, "partial")
  dir.create(partial_directory, recursive = TRUE)
  for (directory in c(output_directory, partial_directory)) {
    writeLines(c("0 parameters.csv", "0 convergence.csv"), file.path(directory, ".keymix-files"))
    writeLines(c("model", basename(directory)), file.path(directory, "parameters.csv"))
    writeLines(c("model,converged", "m,true"), file.path(directory, "convergence.csv"))
  }
  script <- tempfile()
  error_message <- sprintf(
    "keymix: Missing: draws/m.csv.\nThe finished results are in %s. To complete them, run: keymix",
    partial_directory
  )
  writeLines(c("#!/bin/sh", paste("echo", shQuote(error_message), ">&2"), "exit 4"), script)
  Sys.chmod(script, "0700")
  previous_program <- Sys.getenv("KEYMIX")
  on.exit(Sys.setenv(KEYMIX = previous_program))
  Sys.setenv(KEYMIX = script)
  expect_warning(
    results <- fit_model("data.csv", out = output_directory),
    class = "keymix_incomplete_warning"
  )
  expect_equal(results$parameters$model, "partial")
  expect_length(results$draws, 0)
})

test_that("read_transitions takes a factor in by, and a flag that is FALSE", {
  keys <- data.frame(participant = "P1", time = c(0, 110, 230, 390), key = c("a", "b", "c", "d"))
  design <- data.frame(participant = c("P1", "P2"), grade = factor(c("2", "1")))
  transitions <- suppressMessages(
    read_transitions(keys, design = design, by = "grade", mask_text = FALSE)
  )
  expect_equal(transitions$grade, rep("2", 3))
  expect_equal(transitions$participant, rep("P1", 3))
})
