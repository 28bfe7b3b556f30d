# Records the conformance suite of this R's platform: Rscript conformance.R FILE.json.gz
#
# The cases avoid what differs between R versions: sample, canberra on signed data, and
# minkowski with the powers 3 and 4.

LINKAGES <- c("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")

# Draws from 0 to `levels - 1`, divided by `by`.
draws <- function(n, width, levels, by = 1) matrix(floor(runif(n * width) * levels) / by, n)

with_gaps <- function(x) {
  x[col(x) > 1 & runif(length(x)) < 0.2] <- NA
  x
}

case <- function(x, metric = "euclidean", scaled = FALSE, p = 2) {
  list(x = as.matrix(x) + 0, metric = metric, scaled = scaled, p = p)
}

set.seed(1)
cases <- list(
  "five points" = case(cbind(c(4, 0, 2, 3, 2), c(2, 2, 3, 2, 2))),
  "two points" = case(c(0, 1)),
  "identical points" = case(matrix(1, 8, 2)),
  "evenly spaced" = case(1:16),
  "evenly spaced tenths" = case(1:16 / 10),
  "chain" = case((1:20)^2),
  "simplex" = case(diag(9)),
  "square grid" = case(expand.grid(1:5, 1:5)),
  "square grid, manhattan" = case(expand.grid(1:5, 1:5), "manhattan"),
  "grid of tenths" = case(expand.grid(1:6, 1:4) / 10),
  "cube" = case(expand.grid(0:1, 0:1, 0:1, 0:1)),
  "ratings" = case(draws(40, 5, 5)),
  "ratings, scaled" = case(draws(30, 4, 5), scaled = TRUE),
  "ratings, manhattan" = case(draws(30, 6, 5), "manhattan"),
  "ratings, maximum" = case(draws(30, 3, 7), "maximum"),
  "ratings with gaps" = case(with_gaps(draws(25, 4, 5))),
  "duplicates" = case(draws(30, 2, 3)),
  "one decimal" = case(draws(40, 2, 30, by = 10)),
  "one decimal, minkowski" = case(draws(25, 3, 10, by = 10), "minkowski", p = 1.5),
  "counts, canberra" = case(draws(25, 5, 4) + 1, "canberra"),
  "presence, binary" = case(draws(30, 8, 2), "binary"),
  "far from zero" = case(draws(25, 2, 20, by = 10) + 1e6),
  "no ties" = case(draws(25, 3, 1e6, by = 1e6)),
  "no ties, scaled" = case(draws(25, 6, 1e6, by = 1e3), scaled = TRUE),
  "iris" = case(iris[1:4]),
  "mtcars" = case(mtcars),
  "USArrests, scaled" = case(USArrests, scaled = TRUE),
  "stackloss" = case(stackloss),
  "cars" = case(cars),
  "airquality in May, scaled" = case(airquality[1:31, 1:4], scaled = TRUE)
)

# Past 1,024 rows, pyhclust merges by other routes. Only checksums of these trees are stored.
large_tables <- list(
  "2,000 ratings" = draws(2000, 5, 5),
  "3,000 rows with one decimal" = draws(3000, 3, 30, by = 10),
  "1,500 duplicates" = draws(1500, 2, 6, by = 10)
)

# As in pyhclust/validation/_conformance/c_library.py.
c_functions <- list(
  log = log, log2 = log2, log10 = log10, log1p = log1p, exp = exp, expm1 = expm1,
  pow = function(x) x^1.5, tanh = tanh, acos = function(x) acos(x / 4)
)
c_arguments <- seq_len(100000) / 25013

quoted <- function(text) paste0('"', text, '"')
json_array <- function(items) paste0("[", paste(items, collapse = ","), "]")
json_object <- function(...) {
  fields <- c(...)
  paste0("{", paste0(quoted(names(fields)), ":", fields, collapse = ",\n"), "}")
}
# 17 digits give back every bit.
numbers <- function(values) json_array(ifelse(is.na(values), "null", sprintf("%.17g", values + 0)))
rows <- function(x) json_array(apply(x, 1, numbers))

# As in pyhclust/validation/_conformance/checksum.py.
checksum <- function(values) {
  file <- tempfile()
  writeBin(as.double(unlist(values, use.names = FALSE)), file, endian = "little")
  quoted(substr(unname(tools::md5sum(file)), 1, 12))
}

recorded_large_case <- function(name) {
  d <- dist(large_tables[[name]])
  tree_checksum <- function(method) checksum(hclust(d, method)[c("merge", "height", "order")])
  json_object(
    name = quoted(name),
    x = rows(large_tables[[name]]),
    checksums = json_object(vapply(LINKAGES, tree_checksum, ""))
  )
}

recorded_tree <- function(method, d) {
  tree <- hclust(d, method)
  json_object(merge = rows(tree$merge), height = numbers(tree$height), order = numbers(tree$order))
}

recorded_case <- function(name) {
  given <- cases[[name]]
  points <- if (given$scaled) scale(given$x) else given$x
  d <- dist(points, given$metric, p = given$p)
  json_object(
    name = quoted(name),
    x = rows(given$x),
    scaled = if (given$scaled) rows(points) else "null",
    metric = quoted(given$metric),
    p = given$p,
    d = numbers(as.vector(d)),
    trees = json_object(vapply(LINKAGES, recorded_tree, "", d))
  )
}

path <- commandArgs(trailingOnly = TRUE)
if (length(path) != 1) stop("usage: Rscript conformance.R FILE.json.gz", call. = FALSE)
suite <- json_object(
  format = 1,
  r_version = quoted(getRversion()),
  cases = json_array(vapply(names(cases), recorded_case, "")),
  large_cases = json_array(vapply(names(large_tables), recorded_large_case, "")),
  c_library = json_object(vapply(c_functions, function(f) checksum(f(c_arguments)), ""))
)
output <- gzfile(path, "wb", compression = 9)
writeLines(suite, output)
close(output)
