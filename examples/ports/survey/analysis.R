# Kinds of students, from a survey with numbers, categories, ranks, yes or no, and gaps.

library(cluster)

answers <- read.csv("answers.csv", stringsAsFactors = TRUE)
measurements <- read.csv("measurements.csv")
students <- merge(answers, measurements, by = "id")

students$Exer <- factor(students$Exer, c("None", "Some", "Freq"), ordered = TRUE)
students$Smoke <- factor(students$Smoke, c("Never", "Occas", "Regul", "Heavy"), ordered = TRUE)
students$Pulse[is.na(students$Pulse)] <- mean(students$Pulse, na.rm = TRUE)

gower <- daisy(students[, -1], metric = "gower", type = list(logratio = "Age"))
quartiles <- quantile(gower)

widths <- sapply(2:6, function(k) pam(gower, k, diss = TRUE)$silinfo$avg.width)
fit <- pam(gower, which.max(widths) + 1, diss = TRUE)
typical <- students[fit$id.med, ]
print(typical)
plot(silhouette(fit), border = NA, main = "Partitioning around medoids")

tree <- hclust(gower, method = "complete")
groups <- cutree(tree, k = length(fit$id.med))
plot(tree, labels = FALSE, main = "Gower's distance")

agreement <- table(pam = fit$clustering, tree = groups)
means <- aggregate(students[c("Age", "Height", "Pulse", "Left.Handed")],
                   list(cluster = fit$clustering), mean, na.rm = TRUE)
print(agreement)
print(round(means, 2))
