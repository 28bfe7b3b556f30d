# Saves the data of each port from the R package that has it. Run it in this folder.

data(khan, package = "dendextend")
write.csv(khan$train, "sample_distances/expression.csv")
samples <- data.frame(tumour = khan$train.classes, source = khan$cellType)
write.csv(samples, "sample_distances/samples.csv", row.names = colnames(khan$train))
write.table(khan$test, "correlation_trees/ratios.txt", sep = "\t", quote = FALSE)

data(lung, package = "pvclust")
saveRDS(lung, "gene_modules/lung.rds", compress = "xz")

write.csv(MASS::UScrime, "bootstrap/crime.csv", row.names = FALSE)
write.csv(MASS::fgl, "principal_components/glass.csv", row.names = FALSE)

data(dune, dune.env, package = "vegan")
write.csv(dune, "ecological_sites/species.csv")
write.csv(dune.env, "ecological_sites/environment.csv")

survey <- transform(MASS::survey, id = 1:237, Left.Handed = W.Hnd == "Left")
measured <- c("id", "Wr.Hnd", "NW.Hnd", "Pulse", "Height")
asked <- c("id", "Sex", "Age", "Left.Handed", "Fold", "Clap", "Exer", "Smoke")
write.csv(survey[measured], "survey/measurements.csv", row.names = FALSE)
write.csv(survey[asked], "survey/answers.csv", row.names = FALSE)

write.csv(state.x77, "choosing_k/states.csv")
