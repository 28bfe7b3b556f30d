# Runs the cases that answers.py wrote into the current folder. Numbers cross as binary doubles.

read_input <- function(file, type, shape) {
  structure(as.vector(readBin(file, "double", file.size(file) / 8), type), dim = shape)
}

save_answer <- function(answer, file) {
  if (inherits(answer, "hclust")) answer <- answer[c("merge", "height", "order")]
  writeBin(as.double(unlist(answer, use.names = FALSE)), file)
}

options(warn = -1)
source("cases.R")
