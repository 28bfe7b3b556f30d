"""The multiscale bootstrap of Suzuki and Shimodaira (2006), as R's pvclust runs it."""
