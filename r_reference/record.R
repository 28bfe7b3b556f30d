# Saves this R's core answers as the reference or, given the argument "differences", only those
# that differ from the reference.

source("r_reference/core.R")

answers <- core_answers()
if (identical(commandArgs(trailingOnly = TRUE), "differences")) {
  save_answers(answers[differing(answers, read_answers(REFERENCE_FILE))], OWN_FILE)
} else {
  save_answers(answers, REFERENCE_FILE)
}
