import bz2
import gzip
import io
import lzma
import random
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyhclust import options, read_csv
from pyhclust._io.table import limits
from tests.exact import assert_same_bits

DATA = Path(__file__).parents[2] / "fixtures" / "data"
LABELS = ["007", "NA", "Zürich", "007", 'say "a, b"; c']
CLEAN = """"","x","y z"
"007",6.310724,-2
"NA",NA,1e-05
"Zürich",1.5,
"007",3,4
"say ""a, b""; c",5,6.25
"""
R_TABLE = """matrix(c(6.310724, NA, 1.5, 3, 5, -2, 1e-5, NA, 4, 6.25), 5,
                    dimnames = list(labels, c("x", "y z")))"""
VALUES = [
    [float.fromhex("0x1.93e2e6ea85448p+2"), -2],
    [np.nan, 1e-5],
    [1.5, np.nan],
    [3, 4],
    [5, 6.25],
]


def read(content, *arguments, **keywords):
    file = io.StringIO(content) if isinstance(content, str) else io.BytesIO(content)
    return read_csv(file, *arguments, **keywords)


def assert_is_clean(frame):
    assert frame.index.tolist() == LABELS
    assert frame.columns.tolist() == ["x", "y z"]
    assert_same_bits(frame, VALUES)


@pytest.mark.parametrize(
    ("name", "labels"), [("usarrests", 1), ("mtcars", 1), ("airquality", None)]
)
def test_real_tables_are_read_as_in_r(r, name, labels):
    path = DATA / f"{name}.csv"
    expected = r("as.matrix(read.csv(path, row.names = labels))", path=str(path), labels=labels)
    frame = read_csv(path)
    assert_same_bits(frame, expected)
    assert isinstance(frame.index, pd.RangeIndex) == (labels is None)
    pd.testing.assert_frame_equal(read_csv(path, labels), frame)


@pytest.mark.parametrize(
    "call",
    [
        "write.csv(x, path)",
        "write.csv(x, path, na = '')",
        "write.csv2(x, path)",
        "write.table(x, path)",
        "write.table(x, path, dec = ',')",
        "write.table(x, path, sep = '\t')",
        "write.table(x, path, sep = '\t', dec = ',', col.names = NA, na = '')",
        "write.table(x, path, sep = ',', qmethod = 'double')",
        "write.csv(x, gzfile(path))",
        "write.csv(x, path, fileEncoding = 'CP1252', eol = '\r\n')",
    ],
)
def test_what_r_writes(r, tmp_path, call):
    path = tmp_path / "table"
    r(f"x <- {R_TABLE}; {call}; NULL", path=str(path), labels=LABELS)
    assert_is_clean(read_csv(path))


@pytest.mark.parametrize(
    "call",
    [
        "write.csv(x, path)",
        "write.csv2(x, path)",
        "write.table(x, path)",
        "write.table(x, path, sep = ',')",
        "write.table(x, path, sep = '\t', qmethod = 'double')",
    ],
)
def test_quotes_and_backslashes_in_labels(r, tmp_path, call):
    labels = ['a"b', "c\\", '5" x', 'q" ,r', 'q" ;r', 'size 5"', "a\\b", "it's", "l\nm"]
    path = tmp_path / "table"
    r(f"x <- cbind(a = 1:9, b = 0.5); rownames(x) <- s; {call}; NULL", path=str(path), s=labels)
    assert read_csv(path).index.tolist() == labels


SAVED_FORMS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "compressed utf-16": gzip.compress(CLEAN.encode("utf-16")),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "spaces": CLEAN.replace(",", " , ").replace("a ,  b", "a, b").replace("\n", " \n "),
    "empty rows": "\n,,\n" + CLEAN.replace("\n", "\n\n , ,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "separator after the data": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "title": f"Results\n{CLEAN}",
    "padded title": f"Results,,\n,,\n{CLEAN}",
    "title with commas": f"Results, by town, in May\n\n{CLEAN}",
    "export details": f"Year,2020\nBy,lab 3\n{CLEAN}",
    "comments": f"# one, two, three, four\n# five\n{CLEAN}",
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_what_people_save(form):
    assert_is_clean(read(SAVED_FORMS[form]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_one_letter_outside_ascii(encoding):
    for letter in bytes(range(161, 256)).decode("cp1252") + "€ŠœŸ":
        assert read(f"x,n\n1,caf{letter}".encode(encoding), "n").index[0] == f"caf{letter}"


@pytest.mark.parametrize("early", ["a", "ä"])
@pytest.mark.parametrize("shift", [0, 1])
def test_letters_around_the_end_of_the_first_megabyte(early, shift):
    start = f",x\n{early},1\n" + f"{'a' * 997},1\n" * 1048
    label = "a" * (2**20 - len(start.encode()) - shift) + "ü"
    assert read(f"{start}{label},2\n".encode()).index[-1] == label
    late = f"{start}{label}ü,2\n".replace("ü", "aaü", 1).encode("cp1252")
    if early == "a":
        with pytest.raises(ValueError, match="cp1252, with encoding="):
            read(late)
    assert read(late, encoding="cp1252" if early == "a" else None).index[-1].endswith("aüü")


@pytest.mark.parametrize(
    ("content", "columns", "values"),
    [
        ("a b\n1\t2\n3\t4\n", ["a", "b"], [[1, 2], [3, 4]]),
        ("x\n1.5\n2\n", ["x"], [[1.5], [2]]),
        ("My title\na,x\n1,2\n3,4\n", ["a", "x"], [[1, 2], [3, 4]]),
        ('"x"\n"a" 1\n"b" 2\n', ["x"], [[1], [2]]),
        ('"x" \n"a" 1 \n"b" 2 \n', ["x"], [[1], [2]]),
        ('"1","2"\n3,4\n5,6\n', ["1", "2"], [[3, 4], [5, 6]]),
        (",0,1\n0,3,4\n1,5,6\n", ["0", "1"], [[3, 4], [5, 6]]),
        (",1,2\np,3,4\nq,5,6\n", ["1", "2"], [[3, 4], [5, 6]]),
        ("1 2\na 3 4\nb 5 6\n", ["1", "2"], [[3, 4], [5, 6]]),
        ('"a","b"\n"1,5","2"\n"3","4,25"\n', ["a", "b"], [[1.5, 2], [3, 4.25]]),
        ("a;b\n1.5;2\n3;1.234\n", ["a", "b"], [[1.5, 2], [3, 1.234]]),
        ("a;b\n1,234;2\n3;4\n", ["a", "b"], [[1.234, 2], [3, 4]]),
        ("   a    b\n 1.5    2\n  30    4\n", ["a", "b"], [[1.5, 2], [30, 4]]),
        (",a\nk;p;c,1\nk;p;d,2\n", ["a"], [[1], [2]]),
        (",my x\nPlot 12,3\nPlot 13,4\n", ["my x"], [[3], [4]]),
        (',a\n"two,\nlines",1\n5" disk,2\n', ["a"], [[1], [2]]),
        ("a,b\n\n,2\n3,4\n5,6\n", ["a", "b"], [[np.nan, 2], [3, 4], [5, 6]]),
        ("a b\nx 1990 2000\ny 1980 1970\n", ["a", "b"], [[1990, 2000], [1980, 1970]]),
        ("a,b\n\xa01,2\xa0\n", ["a", "b"], [[1, 2]]),
        ("a,a,b\n1,2,\n3,4,\n", ["a", "a", "b"], [[1, 2, np.nan], [3, 4, np.nan]]),
    ],
)
def test_small_and_odd_tables(content, columns, values):
    frame = read(content)
    assert frame.columns.tolist() == columns
    assert_same_bits(frame, values)


def test_each_column_has_its_own_type_as_in_r(r):
    content = "i,d,l,s,big\n-0,-0,TRUE,Inf,-0\n1,1.0,F,-inf,3000000000\nNA,,NA,0x1p-2,NaN\n"
    assert_same_bits(read(content), r("as.matrix(read.csv(text = lines))", lines=content))


def test_text_columns_are_kept_and_can_be_picked_or_dropped():
    iris = read_csv(DATA / "iris.csv")
    assert iris["Species"].tolist()[49:51] == ["setosa", "versicolor"]
    for choice in ({"drop": "Species"}, {"columns": range(1, 5)}, {"columns": "Sepal.Length:4"}):
        pd.testing.assert_frame_equal(read_csv(DATA / "iris.csv", **choice), iris.iloc[:, :4])
    assert read_csv(DATA / "iris.csv", columns=[5, 1]).equals(iris.iloc[:, [4, 0]])
    assert read_csv(DATA / "iris.csv", "Species").index.tolist() == iris["Species"].tolist()
    assert read("a,b\nx,1\nNA,2\n")["a"].isna().tolist() == [False, True]


def test_row_names_never_become_data_by_default():
    content = '"","name","x"\n"1","a",5\n"2","b",6\n'
    assert read(content, "name").to_dict() == {"x": {"a": 5, "b": 6}}
    assert read("x,\n5,a\n6,b\n", 2).to_dict() == {"x": {"a": 5, "b": 6}}
    assert read(content, False).columns.tolist() == ["X", "name", "x"]


@pytest.mark.parametrize(
    ("content", "message", "settled", "last_row"),
    [
        ("1,2\n3,4\n", "line 1 may be a header or data", {"header": False}, [3, 4]),
        ("a,1,2\nb,3,4\nc,5,6\n", "header=True or", {"header": True, "row_names": 1}, [5, 6]),
        ("r 6,0 x\ns 9,5 y\n", "decimal marks", {"sep": " ", "header": True, "columns": 2}, [9.5]),
        ("?,?\n1,2\n3,4\n", "header or data", {"header": False, "na_strings": "?"}, [3, 4]),
        ("4o,1\n5,2\n6,7\n", "may be a header or data", {"header": True}, [6, 7]),
        ("a,1990,2000\nb,1993,1994\n", "header=False", {"header": True, "drop": 1}, [1993, 1994]),
        ("a\tb\n1\t2\n3\t1,234\n", "'1,234' on line 3", {"thousands": ","}, [3, 1234]),
        ("a;b\n1;2\n3;1.234\n", r"dec='\.' or thousands='\.'", {"dec": "."}, [3, 1.234]),
        ('a,b\n1.5,2\n3,"1,234.5"\n', "thousands=','", {"thousands": ","}, [3, 1234.5]),
        ('"x"\n1,5\n2,5\n', "sep=';'", {"sep": ";"}, [2.5]),
        (",a,b\np,1,2\nq,3,4o\n", r"line 3 \(row 'q'\) has '4o' in column 'b'", {"drop": "b"}, [3]),
        ("a,b\n1,2\n3,n/a\n", "na_strings='n/a'", {"na_strings": ["n/a", 3]}, [np.nan] * 2),
        ("a,b\n1,2\nT,4\n", "'T' in column 'a'", {"text": "a", "row_names": "a"}, [4]),
        ("a,b\n1,2\n3,4\n5", "line 4 has 1 of the table's 2", {"fill": True}, [5, np.nan]),
        ("a,b\n1,2\n3,4\nSource: us\n", "nrows=", {"nrows": 2}, [3, 4]),
        ("a,b\nkg,cm\n1,2\n3,4\n", "skip=", {"skip": 2, "header": False}, [3, 4]),
        ("a,b\n1,2\n".encode("utf-16-le"), "encoding=", {"encoding": "utf-16-le"}, [1, 2]),
    ],
)
def test_a_doubt_is_named_and_an_option_settles_it(content, message, settled, last_row):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert_same_bits(read(content, **settled).iloc[-1], last_row)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (",,\n\n", "it is empty"),
        ("a,b\n", "no rows of data"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 cells"),
        (',x\n"a,1\n"b",2\n', "line 2 has a stray or unclosed quote"),
        ('"x"\n"a" 4o\n"b" 5\n"c" 6\n', "'4o'"),
        ("x y\na n/a 1\nb 2 3\nc 4 5\n", "line 2 .* 'n/a'"),
        ("a,b\n\nn/a,n/a\n\n1,2\n\n3,4\n", "'n/a'"),
        ("a;b\n1,5;2,5\n3;4.5\n", "decimal mark was taken to be ','"),
        ("a,b\n" + "1,2\n" * 200_000 + "4o,2\n", "line 200002 has '4o' in column 'a'"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "damaged or cut short"),
        (CLEAN.encode("utf-16")[:-1], "not text in utf-16"),
        (bytes(range(256)), "not text"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_bad_files_are_refused(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    "keywords",
    [{"row_names": 9}, {"row_names": 0}, {"drop": "w"}, {"sep": "ab"}, {"dec": ";"}, {"skip": -1}],
)
def test_bad_arguments_are_refused(keywords):
    with pytest.raises(ValueError, match=r"no column|must be"):
        read(CLEAN, **keywords)


def test_damage_gives_a_table_or_a_value_error():
    rng = random.Random(1)
    refused = 0
    for _ in range(1500):
        form = rng.choice([*SAVED_FORMS.values()])
        content = bytearray(form.encode() if isinstance(form, str) else form)
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(content) + 1)
            content[start : start + rng.choice([0, 1, 5, 999])] = rng.choice(
                [b"", b",", b'"', b"\n", b"\0", b" ", b"\t", b";", b"\x81", b"1", b"x"]
            )
        try:
            assert len(read(bytes(content))) > 0
        except ValueError as error:
            refused += 1
            assert "line " in str(error) or ": it " in str(error) or "compressed" in str(error)  # noqa: PT017
    assert 0 < refused < 1500


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("LINES", b"a\n1" + b"\n" * 2000),
        ("LINE_CHARACTERS", b"1" * 2000),
        ("COLUMNS", b"a," * 2000),
        ("CELLS", b"a,b\n" + b"1,2\n" * 600),
        ("CHARACTERS", b"a,b\n" + b"1,2\n" * 600),
        ("EXPANDED_CHARACTERS", gzip.compress(b"a\n" + (b"0" * 999 + b"\n") * 2000, mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(monkeypatch, limit, content):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(ValueError, match="past the limit of"):
        read(content)


def test_memory_follows_the_result_and_the_budget(tmp_path):
    row = ",".join(["0.123456789012345"] * 500)
    path = tmp_path / "large.csv"
    path.write_text(",".join(["v"] * 500) + f"\n{row}" * 4000)
    read(CLEAN)
    tracemalloc.start()
    frame = read_csv(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert frame.shape == (4000, 500)
    assert peak < 2 * frame.size * 8 < path.stat().st_size
    with options(memory=1000), pytest.raises(MemoryError, match="needs"):
        read_csv(path)


@pytest.mark.parametrize("first", ["utf-8", "cp1252"])
def test_lines_in_two_encodings_are_refused(tmp_path, first):
    second = "cp1252" if first == "utf-8" else "utf-8"
    path = tmp_path / "joined.csv"
    path.write_bytes(",a\nZürich,1\n".encode(first) + "Genève,2\nKöln,3\n".encode(second))
    with pytest.raises(ValueError, match="mixes two"):
        read_csv(path)
