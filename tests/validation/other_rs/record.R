# Makes the files beside it:
#   python -m r_reference rscript PLATFORM tests/validation/other_rs/record.R PLATFORM
x <- readRDS("fixtures/core/inputs/usarrests.rds")
scaled <- scale(x)
answers <- list(
  scaled = scaled,
  d = dist(x),
  tree = hclust(dist(x), "average"),
  scaled_tree = hclust(dist(scaled), "ward.D2"),
  minkowski = dist(x / 7, "minkowski", p = 3)
)
saveRDS(answers, file.path("tests/validation/other_rs", paste0(commandArgs(TRUE), ".rds")))
