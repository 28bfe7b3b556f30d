# Saves every numeric table of `datasets` as one long data frame, column after column. The Rs of
# other platforms read them from there, since each parsed its own copy with its own arithmetic.

numbers <- function(x) {
  if (is.data.frame(x)) x <- as.matrix(as.data.frame(x)[vapply(x, is.numeric, NA)])
  if (is.numeric(x) && length(dim(x)) <= 2) matrix(as.double(x), NROW(x))
}
tables <- Filter(length, lapply(as.list(as.environment("package:datasets"), sorted = TRUE), numbers))

cells <- data.frame(
  table = rep(factor(names(tables), names(tables)), lengths(tables)),
  column = unlist(lapply(tables, col), use.names = FALSE),
  value = unlist(tables, use.names = FALSE)
)
saveRDS(cells, "fixtures/data/datasets.rds", version = 2, compress = "xz")
