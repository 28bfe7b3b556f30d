# The core cases, and how their answers are stored. This file runs in R 3.4 and later.
#
# Answers are a list of double vectors with names such as "iris/raw/minkowski/3/average/height".
# On disk they are one long data frame, since that is what pyreadr reads.

source("r_reference/tree_or_null.R")

LINKAGES <- c("ward.D", "single", "complete", "average", "mcquitty", "median", "centroid", "ward.D2")
REFERENCE_FILE <- "fixtures/core/reference.rds"
OWN_FILE <- sprintf("fixtures/core/r-%s.rds", getRversion()[, 1:2])
KEPT_DISTANCES <- 500

MEASURES <- rbind(
  data.frame(form = "raw", metric = c("euclidean", "maximum", "manhattan"), p = 2),
  data.frame(form = "raw", metric = c("canberra", "binary"), p = 2),
  data.frame(form = "raw", metric = "minkowski", p = c(3, 4, 1 / 3, 1 / 4)),
  data.frame(form = "scaled", metric = c("euclidean", "canberra", "minkowski"), p = c(2, 2, 3))
)

under <- function(prefix, answers) setNames(answers, sprintf("%s/%s", prefix, names(answers)))

tree_answers <- function(d, method) {
  tree <- tree_or_null(d, method)
  if (is.null(tree)) return(list(merge = NA, height = NA, order = NA, clusters = NA))
  c(tree[c("merge", "height", "order")], list(clusters = cutree(tree, k = 4)))
}

measure_answers <- function(x, metric, p) {
  d <- suppressWarnings(dist(x, metric, p = p))
  trees <- lapply(LINKAGES, function(method) under(method, tree_answers(d, method)))
  c(list(dist = head(c(d), KEPT_DISTANCES)), do.call(c, trees))
}

table_answers <- function(x) {
  forms <- list(raw = x, scaled = scale(x))
  one <- function(form, metric, p) {
    under(sprintf("%s/%s/%.17g", form, metric, p), measure_answers(forms[[form]], metric, p))
  }
  measured <- Map(one, as.character(MEASURES$form), as.character(MEASURES$metric), MEASURES$p)
  c(list(scale = forms$scaled), do.call(c, unname(measured)))
}

core_answers <- function() {
  one <- function(path) {
    under(sub("[.]rds$", "", basename(path)), table_answers(as.matrix(readRDS(path))))
  }
  answers <- do.call(c, lapply(Sys.glob("fixtures/core/inputs/*.rds"), one))
  lapply(answers, function(values) replace(as.double(values), is.na(values), NA))
}

# The names of the answers that are not, bit for bit, as expected.
differing <- function(answers, expected) {
  same <- function(name) identical(answers[[name]], expected[[name]], num.eq = FALSE)
  Filter(Negate(same), union(names(answers), names(expected)))
}

save_frame <- function(frame, path) saveRDS(frame, path, version = 2, compress = "xz")

save_answers <- function(answers, path) {
  save_frame(path = path, data.frame(
    r_version = factor(as.character(getRversion())),
    name = rep(factor(names(answers), names(answers)), lengths(answers)),
    value = unlist(answers, use.names = FALSE)
  ))
}

read_answers <- function(path) with(readRDS(path), split(value, name))
