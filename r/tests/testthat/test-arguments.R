test_that("option values become command-line arguments", {
  expect_equal(format_option("min_iki", 1e5), "--min-iki=100000")
  expect_equal(format_option("tied_sigmas", TRUE), "--tied-sigmas=true")
  expect_equal(format_option("by", c("a", "b")), "--by=a,b")
  expect_equal(format_option("fluent_only", c("a, b", "c")), "--fluent-only=\"a, b\",c")
  expect_equal(format_option("covariate", "poly(x, 2)"), "--covariate=poly(x, 2)")
  expect_equal(format_option("prior", c("a(1, 2)", "b")), c("--prior=a(1, 2)", "--prior=b"))
  expect_equal(format_option("column", c(iki = "rt")), "--column=iki=rt")
  expect_equal(format_option("levels", list(time = c("pre", "post"))), "--levels=time=pre,post")
  expect_equal(format_option("formula", iki ~ a + (1 | b)), "--formula=iki ~ a + (1 | b)")
  expect_equal(format_option("seed", NULL), character())
  expect_error(format_option("seed", NA), "seed is NA", class = "keymix_input_error")
})

test_that("numbers have a decimal point under any OutDec", {
  previous_options <- options(OutDec = ",")
  on.exit(options(previous_options))
  expect_equal(format_column(c(0.125, 1234567.5)), c("0.125", "1234567.5"))
})

test_that("arguments that cmd.exe would interpret are rejected", {
  expect_error(quote_arguments("a\"&calc", "keymix.cmd"), class = "keymix_input_error")
  expect_length(quote_arguments("a\"&calc", "keymix"), 1)
})

test_that("a missing program names KEYMIX", {
  previous_program <- Sys.getenv("KEYMIX")
  on.exit(Sys.setenv(KEYMIX = previous_program))
  Sys.setenv(KEYMIX = tempfile())
  expect_error(fit_model("data.csv"), "KEYMIX is .* not a file", class = "keymix_error")
})

test_that("labels stay text, and their formula guard is removed", {
  expect_equal(convert_column(c("1", "2"), "participant"), c("1", "2"))
  expect_equal(convert_column(c("01", "2"), "group"), c("01", "2"))
  expect_equal(convert_column(c("1.5E-4", NA, "Inf"), "mean"), c(1.5e-4, NA, Inf))
  expect_equal(
    convert_column(c("'=1", "'NA", "'.", "''-", "'s", "'-1"), "word"),
    c("=1", "NA", ".", "'-", "'s", "'-1")
  )
})
