# Checks that this R gives the recorded answers, and says where they are not the reference's.

source("r_reference/core.R")

answers <- core_answers()
reference <- read_answers(REFERENCE_FILE)
recorded <- if (file.exists(OWN_FILE)) modifyList(reference, read_answers(OWN_FILE)) else reference

unexpected <- differing(answers, recorded)
if (length(unexpected)) {
  stop(length(unexpected), " answers are not as recorded, such as ", unexpected[1], call. = FALSE)
}

suite_in <- function(path) {
  lines <- readLines(path)
  lines[!startsWith(lines, '"r_version"')]
}
suite <- tempfile()
system2(file.path(R.home("bin"), "Rscript"), c("r_reference/conformance.R", shQuote(suite)))
if (!identical(suite_in(suite), suite_in("pyhclust/validation/_conformance/x86_64.json.gz"))) {
  stop("the conformance suite is not as recorded", call. = FALSE)
}

changed <- differing(answers, reference)
metrics <- unique(vapply(strsplit(changed, "/"), `[`, "", 3))
cat(sprintf(
  "R %s: the conformance suite and %d answers are as recorded; %d differ from the reference%s\n",
  getRversion(), length(answers), length(changed),
  if (length(changed)) sprintf(" (%s)", toString(metrics)) else ""
))
