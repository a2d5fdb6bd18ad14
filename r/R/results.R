# These columns hold labels or typed text, also where every value looks like a number.
TEXT_COLUMNS <- c(
  "model", "participant", "session", "level", "contrast", "within", "problems", "reason",
  "character", "previous", "bigram", "word", "final_word", "context", "file", "factor", "log_session"
)

# Reads the CSV files that keymix wrote; the manifest tells them from the user's own files.
read_results <- function(directory, summary) {
  manifest <- readLines(file.path(directory, ".keymix-files"), encoding = "UTF-8")
  is_in_manifest <- function(file) any(endsWith(manifest, paste0(" ", file)))
  files <- Filter(is_in_manifest, list.files(directory, "\\.csv$"))
  factor_names <- if ("cells.csv" %in% files) read_factor_names(file.path(directory, "cells.csv"))
  tables <- lapply(file.path(directory, files), read_result_table, factor_names)
  names(tables) <- gsub("-", "_", sub("\\.csv$", "", files))
  # The draws are read now, so that the object outlives a temporary directory.
  models <- as.character(tables[["convergence"]]$model)
  draws_files <- structure(sprintf("draws/%s.csv", models), names = models)
  draws <- lapply(Filter(is_in_manifest, draws_files), function(file) {
    read_result_table(file.path(directory, file))
  })
  structure(
    c(tables, list(draws = draws, directory = normalizePath(directory), summary = summary)),
    class = "keymix_results"
  )
}

# The factors' columns follow the estimates.
read_factor_names <- function(cells_file) {
  columns <- names(read_result_table(cells_file))
  setdiff(columns[-seq_len(match("upper", columns))], "converged")
}

# The columns in factor_names stay text, so that levels such as 1.1 and 1.10 stay distinct.
read_result_table <- function(file, factor_names = NULL) {
  table <- utils::read.csv(
    file,
    colClasses = "character", na.strings = "", check.names = FALSE, encoding = "UTF-8"
  )
  names(table) <- remove_formula_guard(sub("^\ufeff", "", names(table)))
  table[] <- Map(convert_column, table, names(table), list(factor_names))
  table
}

convert_column <- function(texts, name, factor_names = NULL) {
  values <- texts[!is.na(texts)]
  if (name %in% c(TEXT_COLUMNS, factor_names)) {
    remove_formula_guard(texts)
  } else if (all(values %in% c("true", "false"))) {
    as.logical(texts)
  } else if (all(grepl("^-?((0|[1-9][0-9]*)(\\.[0-9]+)?(E-?[0-9]+)?|Inf)$", values))) {
    as.numeric(texts)
  } else {
    remove_formula_guard(texts)
  }
}

# keymix puts an apostrophe before text that a spreadsheet would evaluate, or R would read as NA.
remove_formula_guard <- function(texts) {
  formula <- "[=@]|[-+](?![0-9.]+$)"
  missing <- "(NA|N/A|n/a|<NA>|NaN|NULL|null|\\.|#N[A-Z/!]+|#I/T)$"
  sub(sprintf("^'(?='*\\s*(%s|%s))", formula, missing), "", texts, perl = TRUE)
}

as_draws_df.keymix_results <- function(x, model = names(x$draws)[1], ...) {
  if (length(model) != 1 || !model %in% names(x$draws)) {
    signal_error(
      sprintf("model is '%s', and must be one of: %s.", toString(model), toString(names(x$draws))),
      "keymix_input_error"
    )
  }
  signal_unconverged_models(x$convergence[x$convergence$model == model, ])
  as_draws_df(x$draws[[model]])
}

as_draws.keymix_results <- function(x, ...) as_draws_df(x, ...)

print.keymix_results <- function(x, ...) {
  writeLines(x$summary)
  writeLines(strwrap(paste("Data frames:", toString(paste0("$", names(Filter(is.data.frame, x)))))))
  invisible(x)
}
