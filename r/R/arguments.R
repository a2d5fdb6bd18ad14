# The options whose value is a comma-separated list.
LIST_OPTIONS <- c("by", "covariate", "fluent-only", "keep", "locations", "outcome")

# Returns the command-line arguments. Data frames are written as CSV files to work_directory.
build_arguments <- function(command, input, options, output_path, work_directory) {
  if (length(options) > 0 && (is.null(names(options)) || !all(nzchar(names(options))))) {
    signal_error(
      "Every argument after input needs an option's name, as in by = \"language\". Give several paths as one vector.",
      "keymix_input_error"
    )
  }
  level_arguments <- if (command != "transitions") {
    format_option("levels", collect_factor_levels(input, options))
  }
  if (is.data.frame(input)) input <- write_input_table(input, "data", work_directory)
  if (!is.character(input) || length(input) == 0 || anyNA(input)) {
    signal_error("input must be a data frame or a vector of paths.", "keymix_input_error")
  }
  option_arguments <- Map(function(name, value) {
    if (is.data.frame(value)) value <- write_input_table(value, name, work_directory)
    format_option(name, value)
  }, names(options), options)
  c(
    unlist(option_arguments, use.names = FALSE), level_arguments,
    paste0("--out=", path.expand(output_path)), "--", path.expand(input)
  )
}

# Each element becomes one --name=value, and a named element --name=key=value. A vector of a list
# option becomes one list, so that its elements may contain commas.
format_option <- function(name, value) {
  option_name <- gsub("[_.]", "-", name)
  is_item_vector <- option_name %in% LIST_OPTIONS && length(value) > 1
  if (inherits(value, "formula")) {
    value <- list(value)
  } else if (is_item_vector) {
    value <- list(unlist(value, use.names = FALSE))
  }
  if (length(value) == 0) {
    return(character())
  }
  texts <- vapply(value, format_option_value, "", name = name, USE.NAMES = FALSE)
  keys <- names(value)
  if (!is.null(keys)) texts <- ifelse(nzchar(keys), paste0(keys, "=", texts), texts)
  paste0("--", option_name, "=", texts)
}

format_option_value <- function(value, name) {
  if (inherits(value, "formula")) {
    return(deparse1(value))
  }
  if (anyNA(value)) signal_error(sprintf("%s is NA.", name), "keymix_input_error")
  texts <- format_column(value)
  if (length(texts) == 1) {
    return(if (startsWith(texts, "~/")) path.expand(texts) else texts)
  }
  paste(ifelse(grepl("[,\"]", texts), quote_csv_field(texts), texts), collapse = ",")
}

# The level order of each R factor named in by, unless the levels option gives it.
collect_factor_levels <- function(input, options) {
  columns <- do.call(c, unname(Filter(is.data.frame, list(input, options[["design"]]))))
  explicit_names <- c(names(options[["levels"]]), sub("=.*", "", unlist(options[["levels"]])))
  by_names <- parse_by_names(options)
  factors <- Filter(is.factor, columns[intersect(setdiff(by_names, explicit_names), names(columns))])
  orders <- lapply(factors, function(column) setdiff(levels(droplevels(column)), c(NA, "")))
  orders[lengths(orders) > 1]
}

parse_by_names <- function(options) {
  by <- as.character(options[["by"]])
  trimws(if (length(by) == 1) strsplit(by, ",")[[1]] else by)
}

write_input_table <- function(table, name, directory) {
  format_fields <- function(column) {
    ifelse(is.na(column), "", quote_csv_field(enc2utf8(format_column(column))))
  }
  lines <- c(
    paste(format_fields(names(table)), collapse = ","),
    do.call(paste, c(unname(lapply(table, format_fields)), sep = ","))
  )
  file <- file.path(directory, paste0(name, ".csv"))
  writeLines(lines, file, useBytes = TRUE)
  file
}

# Numbers get a decimal point and no exponent, whatever the options OutDec and scipen are.
format_column <- function(values) {
  if (is.logical(values)) {
    tolower(values)
  } else if (is.numeric(values)) {
    formatC(as.double(values), digits = 15, format = "fg", width = 1, decimal.mark = ".")
  } else {
    as.character(values)
  }
}

quote_csv_field <- function(texts) paste0("\"", gsub("\"", "\"\"", texts, fixed = TRUE), "\"")
