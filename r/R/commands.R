analyse_study <- function(input, ..., out = tempfile("keymix-"), quiet = !interactive()) {
  run_analysis("analyse", input, list(...), out, quiet)
}

fit_model <- function(input, ..., out = tempfile("keymix-"), quiet = !interactive()) {
  run_analysis("fit", input, list(...), out, quiet)
}

read_transitions <- function(input, ..., quiet = !interactive()) {
  # The file holds typed text, so it is deleted once it is read.
  output_directory <- create_temp_directory()
  on.exit(unlink(output_directory, recursive = TRUE))
  output_file <- file.path(output_directory, "transitions.csv")
  run <- run_keymix("transitions", input, list(...), output_file, quiet)
  transitions <- read_result_table(output_file, parse_by_names(list(...)))
  attr(transitions, "summary") <- run$summary
  signal_notes(run$summary)
  transitions
}

run_analysis <- function(command, input, options, output_directory, quiet) {
  run <- run_keymix(command, input, options, output_directory, quiet)
  results <- read_results(run$output_path, run$summary)
  signal_notes(run$summary)
  signal_unconverged_models(results$convergence)
  if (run$status == EXIT_INCOMPLETE) {
    warning(warningCondition(run$error_message, class = "keymix_incomplete_warning"))
  }
  results
}

signal_notes <- function(summary) {
  for (note in grep("^(Note|Skipped|Files ignored|Not a log)", summary, value = TRUE)) {
    message(structure(
      class = c("keymix_note", "message", "condition"),
      list(message = paste0(note, "\n"), call = NULL)
    ))
  }
}

signal_unconverged_models <- function(convergence) {
  unconverged <- convergence[convergence$converged %in% FALSE, ]
  if (NROW(unconverged) > 0) {
    warning(warningCondition(
      paste0(unconverged$model, " did not converge. ", unconverged$problems, collapse = "\n"),
      models = unconverged$model,
      class = "keymix_convergence_warning"
    ))
  }
}
