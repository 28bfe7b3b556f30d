# R's half of _worker.py. Everything here sees base alone, so the user's code can mask nothing.

options(keep.source = FALSE, echo = FALSE, device = "pdf")  # As under Rscript.

script <- NULL
# Scripts find their own folder in commandArgs(), and may end with quit(). Autoloads is always on
# the search path, just before base.
local(envir = list2env(list(here = environment())), {
    stand_ins <- list(
        commandArgs = function(trailingOnly = FALSE) {
            if (trailingOnly) character() else c("R", "--no-echo", sprintf("--file=%s", here$script))
        },
        quit = function(save = "default", status = 0, runLast = TRUE) {
            if (status != 0) stop("the code quit with status ", status, call. = FALSE)
            invokeRestart("end_of_code")
        }
    )
    list2env(c(stand_ins, q = stand_ins$quit), as.environment("Autoloads"))
})

# One valid text, whatever the condition holds.
message_of <- function(condition) {
    text <- enc2utf8(paste(conditionMessage(condition), collapse = "\n"))
    iconv(text, "UTF-8", "UTF-8", sub = "byte")
}

# The innermost line of `source` among the running calls, or else `line`.
line_in <- function(source, calls, line) {
    for (call in calls) {
        place <- attr(call, "srcref")
        if (identical(attr(place, "srcfile"), source)) line <- place[[1]]
    }
    line
}

# Under Rscript a function does not keep its source. Braces keep theirs here, for the lines.
without_source <- function(code) {
    if (!is.call(code) || !"function" %in% all.names(code)) return(code)
    if (identical(code[[1]], quote(`function`))) code[4] <- list(NULL)
    for (at in seq_along(code)) if (is.call(code[[at]])) code[[at]] <- without_source(code[[at]])
    code
}

# Runs the code of a request. Every value is printed as at the top level, except the last.
outcome_of <- function(request) {
    script <<- request$script
    scope <- if (request$is_check) new.env(parent = asNamespace("stats")) else globalenv()
    list2env(request$values, scope)
    source <- srcfilecopy(if (is.null(script)) "<code>" else basename(script), request$lines)
    result <- list(value = NULL, visible = FALSE)
    warnings <- character()
    line <- NULL

    run <- function() {
        steps <- parse(text = request$lines, srcfile = source, keep.source = TRUE,
                       encoding = "UTF-8")
        places <- attr(steps, "srcref")
        for (number in seq_along(steps)) {
            if (result$visible) eval(quote(base::print(x)), list(x = result$value), scope)
            line <<- places[[number]][[1]]
            # R compiles a loop, and keeps the lines within it only if it knows the loop's own.
            step <- call("{", without_source(steps[[number]]))
            attr(step, "srcref") <- places[c(number, number)]
            # Not eval(), under which sys.nframe() would tell a script that it is being sourced.
            result <<- do.call(withVisible, list(step), envir = scope)
        }
    }
    keep <- function(warning) {
        level <- getOption("warn")
        if (level >= 0 && level < 2) warnings <<- c(warnings, message_of(warning))
        muffle <- findRestart("muffleWarning")
        if (level < 2 && !is.null(muffle)) invokeRestart(muffle)
    }
    locate <- function(error) line <<- line_in(source, sys.calls(), line)
    tryCatch(
        {
            withRestarts(
                withCallingHandlers(run(), warning = keep, error = locate),
                end_of_code = function() result$visible <<- FALSE,
                # Where R goes if stop() is given a condition that is no error.
                abort = function() stop(trimws(geterrmessage()))
            )
            list(value = result$value, visible = result$visible, warnings = warnings)
        },
        error = function(error) {
            if (is.null(line)) {  # The parser stopped, and says where.
                place <- regexec(":([0-9]+):[0-9]+", message_of(error))
                line <- as.integer(regmatches(message_of(error), place)[[1]][-1])
            }
            list(error = message_of(error), line = line, warnings = warnings)
        }
    )
}

versions <- new.env()
loaded_packages <- function() {
    loaded <- loadedNamespaces()
    for (name in loaded[!loaded %in% names(versions)]) {
        versions[[name]] <- getNamespaceVersion(name)[[1]]
    }
    # R's own packages have its version.
    found <- unlist(mget(loaded, versions))
    found[found != versions$base]
}

# R compiles and loads on first use. Done here, that is not repeated in each fork.
without_source <- compiler::cmpfun(without_source)
outcome_of <- compiler::cmpfun(outcome_of)
loaded_packages <- compiler::cmpfun(loaded_packages)
outcome_of(list(lines = "function() NULL", values = list(), is_check = TRUE))
loaded_packages()

list(
    answer = function(path) {
        outcome <- outcome_of(readRDS(path))
        connection <- file(path, "wb")
        on.exit(close(connection))
        outcome$packages <- loaded_packages()
        serialize(outcome, connection, xdr = FALSE, version = 2)
    },
    finish = function() {
        grDevices::graphics.off()
        if (length(getAllConnections()) > 3) closeAllConnections()  # It is slow even for none.
        unlink(list.files(tempdir(), all.files = TRUE, full.names = TRUE, no.. = TRUE), TRUE)
    }
)
