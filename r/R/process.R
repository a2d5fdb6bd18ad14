EXIT_SUCCESS <- 0
EXIT_INVALID_INPUT <- 2
EXIT_NOT_CONVERGED <- 3
EXIT_INCOMPLETE <- 4

# Returns the exit status, the lines of the summary, the error message and the path of the results,
# or signals an error if keymix wrote none.
run_keymix <- function(command, input, options, output_path, quiet) {
  program <- find_program()
  work_directory <- create_temp_directory()
  on.exit(unlink(work_directory, recursive = TRUE))
  arguments <- c(
    program[-1], command, build_arguments(command, input, options, output_path, work_directory)
  )
  stdout_file <- file.path(work_directory, "stdout.txt")
  stderr_file <- file.path(work_directory, "stderr.txt")
  if (!quiet) message("Running keymix ", command, " ...")
  status <- suppressWarnings(system2(
    program[1], quote_arguments(arguments, program[1]),
    stdout = stdout_file, stderr = stderr_file
  ))
  error_message <- extract_error_message(readLines(stderr_file, warn = FALSE), status)
  if (!status %in% c(EXIT_SUCCESS, EXIT_NOT_CONVERGED, EXIT_INCOMPLETE)) {
    signal_error(error_message, if (status == EXIT_INVALID_INPUT) "keymix_input_error")
  }
  list(
    status = status, summary = readLines(stdout_file, warn = FALSE), error_message = error_message,
    output_path = if (status == EXIT_INCOMPLETE) find_partial_directory(error_message) else output_path
  )
}

# Incomplete results do not replace earlier ones, so the requested directory may hold another run's.
find_partial_directory <- function(error_message) {
  pattern <- "The finished results are in ([^\n]+?)\\. To complete them"
  directory <- regmatches(error_message, regexec(pattern, error_message, perl = TRUE))[[1]][2]
  if (is.na(directory) || !dir.exists(directory)) signal_error(error_message)
  directory
}

# Returns the executable and its leading arguments.
find_program <- function() {
  configured <- Sys.getenv("KEYMIX")
  path <- if (nzchar(configured)) path.expand(configured) else unname(Sys.which("keymix"))
  if (!utils::file_test("-f", path)) {
    signal_error(paste(
      if (nzchar(configured)) {
        sprintf("KEYMIX is '%s', which is not a file.", configured)
      } else {
        "keymix is not on the PATH."
      },
      "Give the path of keymix, keymix.cmd or keymix.jar with Sys.setenv(KEYMIX = ...)."
    ))
  }
  if (!grepl("\\.jar$", path, ignore.case = TRUE)) {
    return(path)
  }
  java_home <- Sys.getenv("JAVA_HOME")
  c(if (nzchar(java_home)) file.path(java_home, "bin", "java") else "java", "-jar", path)
}

quote_arguments <- function(arguments, executable) {
  # cmd.exe has no escape for these characters within quotes.
  unsafe <- grepl("[\"%\r\n]", arguments) & grepl("\\.(cmd|bat)$", executable, ignore.case = TRUE)
  if (any(unsafe)) {
    signal_error(
      sprintf(
        "keymix.cmd cannot take the quote, percent sign or line break in %s. Set KEYMIX to keymix.jar, or use a study file.",
        arguments[unsafe][1]
      ),
      "keymix_input_error"
    )
  }
  shQuote(enc2native(arguments))
}

# Standard error holds progress lines, then the message, which starts with "keymix: ".
extract_error_message <- function(lines, status) {
  start <- match(TRUE, startsWith(lines, "keymix: "))
  if (is.na(start)) {
    return(paste(c(sprintf("keymix exited with status %d.", status), lines), collapse = "\n"))
  }
  sub("^keymix: ", "", paste(lines[start:length(lines)], collapse = "\n"))
}

signal_error <- function(message, subclass = NULL) {
  stop(errorCondition(message, class = c(subclass, "keymix_error")))
}

create_temp_directory <- function() {
  directory <- tempfile("keymix-")
  dir.create(directory, mode = "0700")
  directory
}
