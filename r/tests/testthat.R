library(testthat)
library(keymix)

test_check("keymix")
