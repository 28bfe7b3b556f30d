"""Damaged files, and objects that cannot cross."""

import gzip
import struct
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from pyhclust import options, read_rdata, read_rds, write_rds

HEADER = b"X\n" + struct.pack(">3i", 2, 0x40000, 0x20300)
SAMPLE = """list(
    hclust(dist(c(a = 1, b = 2, c = 4))), dist(1:3), iris[1:2, 4:5], as.character(1:2), diag(2)
)"""
LIST, DOUBLE, TEXT, STRING, NULL = 19, 14, 16, 9, 254


def integers(*values):
    return struct.pack(f">{len(values)}i", *values)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "object.rds"


@pytest.mark.parametrize(
    "how",
    [
        "compress = FALSE",
        "compress = 'gzip'",
        "compress = 'bzip2'",
        "compress = 'xz'",
        "compress = 'zstd'",
        "ascii = TRUE",
    ],
)
def test_a_truncated_file_is_refused(r, path, how):
    r(f"saveRDS({SAMPLE}, path, {how})", path=str(path))
    whole = path.read_bytes()
    for length in [*range(0, len(whole), 13), len(whole) - 1]:
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"cannot read .*object\.rds: .*damaged"):
            read_rds(path)


@pytest.mark.parametrize("compress", ["gzip", "bzip2", "xz", "zstd"])
def test_a_changed_byte_fails_the_checksum(path, compress):
    write_rds(np.random.default_rng(0).random(500), path, compress=compress)
    data = bytearray(path.read_bytes())
    data[2000] ^= 1
    path.write_bytes(data)
    with pytest.raises(ValueError, match="damaged"):
        read_rds(path)


@pytest.mark.filterwarnings("ignore:left out of")
def test_any_changed_byte_gives_an_object_or_a_value_error(r, path):
    r(f"saveRDS({SAMPLE}, path, compress = FALSE)", path=str(path))
    whole, random, read = path.read_bytes(), np.random.default_rng(0), 0
    for position, byte in random.integers(0, [len(whole), 256], (400, 2)):
        path.write_bytes(whole[:position] + bytes([byte]) + whole[position + 1 :])
        with suppress(ValueError):
            read_rds(path)
            read += 1
    assert 0 < read < 400


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a file from R"),
        (b"a,b\n1,2\n", "not a file from R"),
        (HEADER + integers(NULL, 0), "more data after the end"),
        (HEADER + integers(DOUBLE, -5), "length -5"),
        (HEADER + integers(DOUBLE, 2**26), "truncated|too large"),
        (HEADER + integers(DOUBLE, -1, 2**16, 0), "too large"),
        (HEADER + integers(LIST, 2**31 - 1), "too large"),
        (HEADER + integers(LIST, 2_000_001), "more than 2,000,000 objects"),
        (HEADER + integers(TEXT, 2**31 - 1), "too large"),
        (HEADER + integers(TEXT, 1, STRING, 2**31 - 1), "truncated|too large"),
        (HEADER + integers(TEXT, 1, DOUBLE, 0), "other than text"),
        (HEADER + integers(LIST, 1) * 200 + integers(NULL), "nested too deeply"),
        (HEADER + integers(LIST, 1) * 10**6, "nested too deeply"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_impossible_content_is_refused(path, content, message):
    path.write_bytes(gzip.compress(content, 1))
    with pytest.raises(ValueError, match=message):
        read_rds(path)


@pytest.mark.parametrize(
    "code",
    [
        "1:2e9",
        "numeric(1e6)",
        "rep(list(vector('list', 1000)), 1000)",
        "strrep('x', 1e7)",
        "rep(strrep('x', 1000), 1e4)",
    ],
)
def test_a_small_file_that_expands_past_the_memory_is_refused(r, path, code):
    r(f"saveRDS({code}, path)", path=str(path))
    with options(memory=2**22), pytest.raises(ValueError, match=r"too large: .* needs .*iB"):
        read_rds(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("x$merge[2, 2] <- 7L", "row 2 of merge holds 7"),
        ("x$merge[1, 1] <- NA", "row 1 of merge holds nan"),
        ("x$merge <- NULL", "has no merge"),
        ("x$height <- 1", "height has 1 values"),
        ("x$order[] <- 1L", "order must list each"),
        ("x$labels <- 'a'", "1 labels for 3"),
        ("x <- structure(d, Size = 100L)", "has 3 values, but its Size"),
        ("x <- structure(d, Size = 3.5)", "has 3 values, but its Size"),
        ("x <- structure(d, Size = NA)", "has 3 values, but its Size"),
        ("x <- structure(d, Size = NULL)", "has 3 values, but its Size"),
        ("x <- structure(d, Labels = 'a')", "1 labels for 3"),
        ("x <- cars; x$m <- array(1, c(50, 2, 2))", r"column 'm': its shape is \(50, 2, 2\)"),
        ("x <- as.roman(4)", "'roman' has no form in Python"),
        ("x <- mean", "a function has no form in Python"),
    ],
)
def test_malformed_and_unsupported_objects_are_refused(r, path, change, message):
    r(f"d <- dist(1:3); x <- hclust(d); {change}; saveRDS(x, path)", path=str(path))
    with pytest.raises(ValueError, match=message):
        read_rds(path)


def test_the_wrong_reader_names_the_right_one(r, path):
    r("save(cars, file = path)", path=str(path))
    with pytest.raises(ValueError, match="Use read_rdata"):
        read_rds(path)
    r("saveRDS(cars, path)", path=str(path))
    with pytest.raises(ValueError, match="Use read_rds"):
        read_rdata(path)


def test_a_missing_file_is_not_called_damaged(path):
    with pytest.raises(FileNotFoundError):
        read_rds(path)


def containing_itself():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"a": {1}}, "type set has no form in R"),
        (pd.DataFrame({"a": [1, 2]}, ["x", "x"]), "'x' is repeated"),
        (pd.DataFrame({"wait": [{1}]}), "column 'wait'"),
        ([2**53 + 1], "beyond 2"),
        ([10**30], "beyond 2"),
        ("a\0b", "null character"),
        ("\ud800", "surrogates"),
        (containing_itself(), "contains itself"),
    ],
    ids=lambda each: ascii(each) if isinstance(each, str) else "",
)
def test_a_failed_write_leaves_the_old_file(path, value, message):
    path.write_bytes(b"old")
    with pytest.raises((TypeError, ValueError), match=message):
        write_rds(value, path)
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]
