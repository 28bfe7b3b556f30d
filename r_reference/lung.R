# Saves pvclust's lung table, and its result for 1,000 replicates. This takes about ten minutes.

data(lung, package = "pvclust")
print(system.time(result <- pvclust::pvclust(lung, nboot = 1000, iseed = 1, quiet = TRUE)))
answers <- list(lung = lung, count = result$count, edges = result$edges, next_draw = runif(1))
saveRDS(answers, "fixtures/data/lung.rds", compress = "xz")
