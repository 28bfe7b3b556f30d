# Runs the script in `.request` as Rscript would, and returns each value that its variables took,
# the files that it read, and the error that ended it. All of this sees base alone.
#
# A call to `reach` is put before each statement, which leaves the statement's value as it is.
# Outside loops, that call first notes what the statements before it have changed. In a loop's
# first rounds, it notes a value that is about to be replaced.
#
# Not local() or eval(), under which sys.nframe() would tell a script that it is being sourced.
as.function(envir = baseenv(), alist({
    request <- get(".request", globalenv())
    rm(".request", envir = globalenv())

    ## Statements

    statements <- list()
    rounds <- numeric()  # How often each has run, as far as that is counted.
    traced_file <- srcfile(request$path)  # Tells a statement's line from one in a function.
    WRAPPERS <- c(
        "invisible", "suppressMessages", "suppressPackageStartupMessages", "suppressWarnings",
        "system.time", "try", "tryCatch", "withCallingHandlers"
    )
    POSITIONS <- c(
        "grep", "match", "max.col", "order", "order.dendrogram", "sample", "sample.int",
        "seq_along", "seq_len", "which", "which.max", "which.min"
    )
    KEEPERS <- c("(", "[", "as.integer", "as.vector", "head", "rev", "sort", "tail", "unname")

    is_one_of <- function(code, names) {
        if (is.call(code) && identical(code[[1]], quote(`::`))) code <- code[[3]]
        is.name(code) && as.character(code) %in% names
    }

    is_call_to <- function(code, names) is.call(code) && is_one_of(code[[1]], names)

    gives_positions <- function(code) {
        if (!is.call(code) || length(code) < 2) return(FALSE)
        last <- length(code)
        if (is_call_to(code, "%>%")) {
            step <- if (is.call(code[[3]])) code[[3]][[1]] else code[[3]]
            gives_positions(as.call(list(step, code[[2]], NULL)))
        } else if (is_call_to(code, KEEPERS)) {
            gives_positions(code[[2]])
        } else if (is_call_to(code, "with")) {
            gives_positions(code[[last]])
        } else if (is_call_to(code, c("apply", "sapply"))) {
            is_one_of(code[[last]], POSITIONS)
        } else if (is_call_to(code, "$")) {
            is_one_of(code[[3]], c("order", "rowInd", "colInd", "id.med"))
        } else {
            is_call_to(code, POSITIONS)
        }
    }

    described <- function(code) {
        about <- list(target = "", fresh = FALSE, counter = FALSE, positions = FALSE)
        if (is_call_to(code, "for")) {
            about[c("target", "fresh", "counter")] <- list(as.character(code[[2]]), TRUE, TRUE)
        } else if (is_call_to(code, c("<-", "<<-", "="))) {
            root <- code[[2]]
            while (is.call(root) && length(root) > 1) root <- root[[2]]
            about$target <- as.character(root)[[1]]
            about$fresh <- !is.call(code[[2]]) && !about$target %in% all.vars(code[[3]])
            about$positions <- gives_positions(code[[3]])
        }
        c(about, list(names = all.vars(code)))
    }

    traced <- function(code, line, in_loop = FALSE) {
        number <- length(statements) + 1L
        statements[[number]] <<- c(described(code), line = line, in_loop = in_loop)
        rounds[[number]] <<- 0
        parts <- integer()
        if (is_call_to(code, c("{", "if"))) {
            parts <- seq_along(code)[-seq_len(1 + is_call_to(code, "if"))]
        } else if (is_call_to(code, c("for", "while", "repeat"))) {
            parts <- length(code)
            in_loop <- TRUE
        } else if (is_call_to(code, WRAPPERS) && length(code) > 1 && is_call_to(code[[2]], "{")) {
            parts <- 2
        } else if (statements[[number]]$target == "main" && is_call_to(code[[3]], "function")) {
            code[[3]][[3]] <- traced(code[[3]][[3]], line, in_loop)
        }
        places <- attr(code, "srcref")
        for (part in parts) {
            inner_line <- if (is.list(places)) places[[part]][[1]] else line
            code[[part]] <- traced(code[[part]], inner_line, in_loop)
        }
        # A call in every round would slow a tight loop a hundredfold.
        key <- as.character(number)
        is_followed[[key]] <- TRUE
        hook <- bquote(if (`$`(.(is_followed), .(as.name(key)))) .(reach)(.(number)))
        place <- srcref(traced_file, c(line, 0, line, 0))
        structure(call("{", hook, code), srcref = list(place, place, place))
    }

    ## Variables

    current_line <- NULL
    is_followed <- new.env()  # By number. A statement in a loop is, for its first rounds.
    clock <- 0
    last_run <- numeric()  # When each statement last began, since the variables were last noted.
    main_frame <- NULL
    assigned <- character()
    latest <- list()
    values <- list()
    notes <- list()

    reach <- function(number) {
        statement <- statements[[number]]
        if (!statement$in_loop) {
            note_changes()
        } else if (rounds[[number]] > request$rounds) {
            is_followed[[as.character(number)]] <- FALSE
        } else {
            is_replacing <- rounds[[number]] > 0 && statement$fresh && !statement$counter
            if (is_replacing) note_changes(only = statement$target)
            rounds[[number]] <<- rounds[[number]] + 1
        }
        if (!identical(parent.frame(), globalenv())) main_frame <<- parent.frame()
        current_line <<- statement$line
        clock <<- clock + 1
        last_run[number] <<- clock
    }

    is_data <- function(value) {
        is_picture <- inherits(value, c("gg", "grob", "recordedplot", "trellis"))
        !(is.function(value) || is_picture || inherits(value, "connection"))
    }

    note_changes <- function(only = NULL) {
        run <- statements[order(last_run, na.last = NA)]
        if (is.null(only)) {
            for (number in which(!is.na(last_run))) is_followed[[as.character(number)]] <- TRUE
            last_run <<- numeric()
        }
        if (!length(run)) return()
        targets <- vapply(run, `[[`, "", "target")
        assigned <<- union(assigned, targets)
        now <- as.list(globalenv(), sorted = TRUE)
        if (!is.null(main_frame)) {
            locals <- mget(intersect(ls(main_frame), assigned), main_frame)
            now[names(locals)] <- locals
        }
        if (!is.null(only)) now <- now[intersect(only, names(now))]
        is_new <- function(name) !identical(now[name], latest[name])
        changed <- Filter(function(name) is_new(name) && is_data(now[[name]]), names(now))
        latest[changed] <<- now[changed]
        makers <- lapply(changed, function(name) {
            mentions <- vapply(run, function(statement) name %in% statement$names, NA)
            c(Find(length, list(which(targets == name), which(mentions), length(run))))
        })
        for (at in order(vapply(makers, max, 0))) {
            name <- changed[[at]]
            last <- run[[max(makers[[at]])]]
            is_target <- last$target == name
            values[[name]] <<- c(values[[name]], unname(now[name]))
            notes[[length(notes) + 1]] <<- list(
                name = name,
                line = last$line,
                fresh = is_target && any(vapply(run[makers[[at]]], `[[`, NA, "fresh")),
                counter = is_target && last$counter,
                positions = is_target && last$positions
            )
        }
    }

    ## Files

    home <- normalizePath(".", "/")
    started <- Sys.time()
    first_seen <- numeric()  # When each file had last been changed, as the script first met it.

    see_files <- function(paths) {
        if (!is.character(paths)) return()
        paths <- normalizePath(paths[file.exists(paths) & !dir.exists(paths)], "/")
        paths <- setdiff(paths, names(first_seen))
        first_seen[paths] <<- as.numeric(file.mtime(paths))
    }

    # Readers in compiled code open no connection, but look at the path first.
    watch_files <- function() {
        arguments <- list(
            description = c("file", "gzfile", "bzfile", "xzfile", "unz"),
            path = c("normalizePath", "path.expand"),
            "c(...)" = "file.exists"
        )
        for (argument in names(arguments)) {
            tracer <- as.call(list(see_files, parse(text = argument)[[1]]))
            for (name in arguments[[argument]]) {
                suppressMessages(trace(name, tracer, print = FALSE, where = baseenv()))
            }
        }
    }

    files_read <- function() {
        tracingState(FALSE)
        paths <- as.character(names(first_seen))
        changed <- file.mtime(paths)
        is_output <- as.numeric(changed) != first_seen | (changed > started & changed <= Sys.time())
        system <- c(R.home(), .libPaths(), tempdir(), "/etc", "/proc", "/sys", "/dev", "/usr")
        system <- paste0(normalizePath(system, "/", mustWork = FALSE), "/")
        system <- system[!startsWith(paste0(home, "/"), system)]
        is_system <- vapply(paths, function(path) any(startsWith(path, system)), NA)
        paths <- sort(paths[is_output %in% FALSE & !is_system], method = "radix")
        shown <- vapply(paths, relative, "", USE.NAMES = FALSE)
        list(path = shown, md5 = unname(tools::md5sum(paths)))
    }

    relative <- function(path) {
        from <- strsplit(home, "/", fixed = TRUE)[[1]]
        to <- strsplit(path, "/", fixed = TRUE)[[1]]
        both <- seq_len(min(length(from), length(to)))
        shared <- sum(cumprod(from[both] == to[both]))
        if (shared < 2) return(path)
        paste(c(rep("..", length(from) - shared), to[-seq_len(shared)]), collapse = "/")
    }

    ## The run

    no_window <- function(...) grDevices::pdf(NULL)
    options(device = no_window)
    stand_ins <- list(
        commandArgs = function(trailingOnly = FALSE) {
            given <- as.character(request$arguments)
            own <- c("R", "--no-echo", paste0("--file=", request$path), if (length(given)) "--args")
            c(if (!trailingOnly) own, given)
        }
    )
    list2env(stand_ins, as.environment("Autoloads"))
    windows <- list(X11 = no_window, x11 = no_window, quartz = no_window, windows = no_window)
    windows$View <- function(...) invisible()
    attach(windows, name = "no windows", warn.conflicts = FALSE)

    run_script <- function() {
        source <- srcfilecopy(request$path, request$lines)
        steps <- parse(text = request$lines, srcfile = source, keep.source = TRUE)
        watch_files()
        for (number in seq_along(steps)) {
            step <- traced(steps[[number]], attr(steps, "srcref")[[number]][[1]])
            result <- do.call(withVisible, list(step), envir = globalenv())
            if (result$visible) eval(quote(base::print(x)), list(x = result$value), globalenv())
        }
    }

    # In a loop's later rounds, only R knows which statement is running.
    locate <- function(condition) {
        for (place in lapply(sys.calls(), attr, "srcref")) {
            if (identical(attr(place, "srcfile"), traced_file)) current_line <<- place[[1]]
        }
    }

    error <- NULL
    tryCatch(
        withRestarts(
            withCallingHandlers(run_script(), error = locate),
            end_of_code = function() NULL
        ),
        error = function(condition) {
            error <<- list(message = conditionMessage(condition), line = current_line)
        }
    )
    note_changes()
    grDevices::graphics.off()
    column <- function(field) unlist(lapply(notes, `[[`, field))
    fields <- c("name", "line", "fresh", "counter", "positions")
    list(
        layout = 1L,
        files = files_read(),
        error = error,
        assignments = sapply(fields, column, simplify = FALSE),
        values = values
    )
}))()
