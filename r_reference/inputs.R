# Saves the inputs of the core fixtures. Every version of R reads them from there, because
# `sample` and some tables have changed over the years.

source("r_reference/core.R")

set.seed(1)
drawn <- function(values, n, width) matrix(sample(values, n * width, replace = TRUE), n)

tables <- list(
  usarrests = USArrests,
  mtcars = mtcars,
  iris = iris[1:4],
  airquality = airquality,
  integers = drawn(-2:2, 30, 3),
  tenths = drawn(-20:20 / 10, 30, 4),
  # R 4.6 changes how it takes powers at 11, on the way in and, for p below 1, on the way out.
  elevens = cbind(0, rep(c(0, 11, 11^3, 11^4), each = 8) + runif(32, 0, 1e-6)),
  gaps = cbind(drawn(1:9 / 10, 30, 1), drawn(c(-3:3, NA, NA), 30, 3)),
  extremes = drawn(c(0, 2^-1074, -2^-1022, 1e-162, 1, -1, 1e154, -1.7e308, Inf, -Inf, NA), 30, 3)
)

dir.create("fixtures/core/inputs", recursive = TRUE, showWarnings = FALSE)
for (name in names(tables)) {
  x <- unname(as.matrix(tables[[name]]))
  storage.mode(x) <- "double"
  save_frame(as.data.frame(x), sprintf("fixtures/core/inputs/%s.rds", name))
}
