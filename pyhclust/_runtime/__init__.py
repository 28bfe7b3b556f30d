"""How work runs: compiling, threads, progress and memory."""
