# Saves NCI60 as a matrix and a vector: pyreadr cannot read the list that ISLR2 keeps them in.

expression <- ISLR2::NCI60$data
types <- ISLR2::NCI60$labs
save(expression, types, file = "fixtures/data/nci60.rda", compress = "xz")
