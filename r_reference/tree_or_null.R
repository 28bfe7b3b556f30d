# R's tree, or NULL where R has none. Distances of 1e300 or more must not reach hclust: it returns
# nonsense, and R can crash some time later.
tree_or_null <- function(d, method, members = NULL) {
  power <- if (method == "ward.D2") 2 else 1
  if (isTRUE(is.finite(max(abs(d))) && max(abs(d))^power >= 1e300)) return(NULL)
  tryCatch(hclust(d, method, members), error = function(e) NULL)
}
