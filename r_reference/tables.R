# Saves the public tables in fixtures/data.

write.csv(USArrests, "fixtures/data/usarrests.csv")
write.csv(mtcars, "fixtures/data/mtcars.csv")
write.csv(iris, "fixtures/data/iris.csv", row.names = FALSE)
write.csv(airquality, "fixtures/data/airquality.csv", row.names = FALSE)
