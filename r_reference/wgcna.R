# Records WGCNA's colours, and the answers of WGCNA and fastcluster. See wgcna.py.

writeLines(WGCNA::standardColors(), "pyhclust/_tree/modules/standard_colors.txt")

# The answer is NULL where R stops.
asked <- function(f, ...) {
  warned <- FALSE
  note <- function(w) {
    warned <<- TRUE
    invokeRestart("muffleWarning")
  }
  answer <- tryCatch(withCallingHandlers(f(...), warning = note), error = function(e) NULL)
  list(arguments = list(...), answer = answer, warned = warned)
}

colour <- function(labels, ...) asked(WGCNA::labels2colors, labels = labels, ...)
text <- matrix(c("b", "c", "a", "b", NA, "z"), 2)
colours <- list(
  every = colour(0:435),
  doubles = colour(c(3, 0, 1, 3)),
  missing = colour(c(0, NA, 1)),
  missing_integers = colour(c(2L, NA), naColor = "white"),
  zero_is_not_grey = colour(0:2, zeroIsGrey = FALSE),
  repeated = colour(c(435, 436, 870, 871)),
  repeated_and_missing = colour(c(NA, 436)),
  own = colour(0:7, colorSeq = c("red", "#00FF00")),
  matrix = colour(matrix(c(0, 5, 2, 3, 1, 1), 2), commonColorCode = FALSE),
  text = colour(c("b", "a", NA, "0", "B", "10", "9"), naColor = "white"),
  logical = colour(c(TRUE, FALSE, NA)),
  factor = colour(factor(c("z", "a", NA), c("q", "z", "a"))),
  factor_of_numbers = colour(factor(c(2, 10, 1, 0))),
  text_matrix = colour(text),
  text_columns = colour(text, commonColorCode = FALSE),
  frame = colour(data.frame(a = c("x", "b"), b = factor(c("y", "x"), c("y", "x"))))
)

set.seed(1)
tables <- list(
  iris = as.matrix(iris[1:4]),
  integers = matrix(as.double(sample(0:3, 180, TRUE)), 60),
  tenths = matrix(round(rnorm(160), 1), 80)
)

cuts <- list()
for (x in tables) for (method in c("average", "single", "centroid")) {
  tree <- hclust(dist(unname(x)), method)
  cuts <- c(cuts, list(asked(WGCNA::cutreeStatic, dendro = tree)))
  for (h in c(-1, quantile(tree$height, c(0.5, 0.8, 0.95, 1), type = 1))) for (size in c(0, 2.5, 5)) {
    cuts <- c(cuts, list(asked(WGCNA::cutreeStatic, dendro = tree, cutHeight = h, minSize = size)))
  }
}

trees <- list()
for (x in tables) for (method in c("average", "single", "complete", "mcquitty", "ward.D2")) {
  tree <- fastcluster::hclust(dist(x), method)
  trees <- c(trees, list(list(x = x, method = method, tree = tree[c("merge", "height", "order")])))
}

answers <- list(labels2colors = colours, cutreeStatic = cuts, fastcluster = trees)
saveRDS(answers, "fixtures/wgcna.rds", compress = "xz")
