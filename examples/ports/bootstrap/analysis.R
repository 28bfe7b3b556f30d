# Which groups of social indicators survive resampling the states?

library(pvclust)

crime <- read.csv("crime.csv")
indicators <- log(crime[, names(crime) != "So"])

set.seed(2024)
fit <- pvclust(scale(indicators), method.hclust = "average", method.dist = "abscor",
               nboot = 200, r = seq(0.6, 1.4, by = 0.2), quiet = TRUE)
plot(fit)
pvrect(fit, alpha = 0.9)

tree <- fit$hclust
counts <- fit$count
support <- round(100 * fit$edges[, c("au", "bp")])
picked <- pvpick(fit, alpha = 0.9)
print(support)
print(picked$clusters)
