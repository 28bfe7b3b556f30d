"""Files that were once misread or refused. `cases/` has one of each kind, and others follow it."""

import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from pyhclust import as_dist, base, dist, read_csv
from pyhclust._cli.main import main
from pyhclust.validation._session import shared_session
from tests.exact import assert_same_bits

CASES = Path(__file__).parent / "cases"
DATA = Path(__file__).parents[2] / "fixtures" / "data"
NA = np.nan


def read(source, **options):
    return read_csv(source if isinstance(source, Path) else io.StringIO(source), **options)


def clusters(rows):
    return "".join(number for _, number in rows)


def labels(rows):
    return [label for label, _ in rows]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (CASES / "empty-last-column.csv", {"a": [5, 6, 5, 7], "b": [1, 9, 2, 8], "note": [NA] * 4}),
        (
            CASES / "empty-last-cells.tsv",
            {"a": [2, 4, 6, 8], "b": [1, 9, 2, 8], "c": [5, NA, NA, NA]},
        ),
        (
            CASES / "unnamed-last-column.csv",
            {"a": [NA, 4, 7, 1], "b": [2, 5, 8, 5], "c": [3, 6, 9, 2], "V4": [7, 1, 2, 3]},
        ),
        (CASES / "missing-row.csv", {"a": [1, NA, 3, 9], "b": [2, NA, 4, 9]}),
        ('"a" "b" "c"\n"1" 5  1\n"2" 6  9\n', {"a": [5, 6], "b": [NA, NA], "c": [1, 9]}),
        ('"a" "b"\n"1" 5 \n"2"  9\n"3" 1 2\n', {"a": [5, NA, 1], "b": [NA, 9, 2]}),
        ("# Run 7\n# a b\n1 2\n# half way\n3 4\n# end\n", {"a": [1, 3], "b": [2, 4]}),
        ("#OTU ID\ta\n7\t1\n9\t2\n", {"#OTU ID": [7, 9], "a": [1, 2]}),
        ("a,\n" + "1,\n" * 300 + "1,5\n", {"a": [1] * 301, "V2": [NA] * 300 + [5]}),
    ],
    ids=lambda value: getattr(value, "name", repr(value)[:20]),
)
def test_no_cell_shifts_and_no_row_is_lost(source, expected):
    frame = read(source)
    assert frame.columns.tolist() == [*expected]
    assert_same_bits(frame.astype(float).T, [*expected.values()])


@pytest.mark.parametrize(
    "source",
    [
        CASES / "comment-line.txt",
        CASES / "no-header.csv",
        ",3.5,4.25\n1.5,2,3\n2,7,1\n",
        ",3,4\n5,2,3\n2,7,1\n9,1,1\n",
        ",3.5,4.25\nb,2,3\nc,7,1\n",
        "Berlin,1990,1991\nBonn,1200,1500\nKiel,900,1100\n",
        ",1,2,3\n4,5,6,7\n8,9,10,11\n",
        "0,5,2\n5,0,3\n2,3,0\n",
        "1 0.5 0.2\n0.5 1 0.3\n0.2 0.3 1\n",
    ],
)
def test_a_first_row_that_may_be_data_raises_the_question(cluster, source):
    assert "--header or --no-header" in cluster.refusal(source)
    text = source.read_text() if isinstance(source, Path) else source
    assert len(read(source, header=False)) == len(re.findall("^[^#].*\n", text, re.MULTILINE))


@pytest.mark.parametrize(
    ("names", "index"),
    [
        ([0, 1, 2], [101, 7, 44]),
        ([0.5, 1.0, 4.0], None),
        ([404.5, 402.5, 400.5], [*"pqr"]),
        ([-1, 0, 1], [*"pqr"]),
        ([2000, 2010, 2020], [101, 7, 44]),
    ],
)
def test_pandas_names_columns_with_numbers(names, index):
    frame = pd.DataFrame([[5.5, 1, 7], [6, 9.25, 3], [5, 2, 8]], index, names)
    ours = read(frame.to_csv())
    assert ours.columns.tolist() == [*map(str, names)]
    assert_same_bits(ours, frame.to_numpy())


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("land,2015,2020", "a,1,2"),
        ("land,2020,2019,2018", "a,1,2,3"),
        ("land,code,1990,1991,1992", "a,A,1,2,3"),
        ("land,1990,1991,1992,", "a,1,2,3,"),
        ("land,2019,2020,Total", "a,1,2,3"),
        ("id,2019,2020,2021", "11,1500,2000,3"),
        ("name,x,y", "a,1,2,,"),
    ],
)
def test_headers_from_spreadsheets(header, row):
    frame = read(header + f"\n{row}" * 4)
    assert (len(frame), frame.columns.tolist()) == (4, header.strip(",").split(","))


def test_commas_in_the_labels_of_a_table_with_spaces():
    frame = read("name x y\nSmith,J 1 2\nLee,K 3 4\n", row_names=1)
    assert frame.to_dict("index") == {"Smith,J": {"x": 1, "y": 2}, "Lee,K": {"x": 3, "y": 4}}


@pytest.mark.parametrize("options", ["", "--drop choices", "--columns income"])
def test_a_list_in_one_column_does_not_make_decimals_of_another(cluster, options):
    path = CASES / "thousands.csv"
    assert "--thousands=','" in cluster.refusal(path, options)
    frame = read(path, thousands=",", text="choices")
    assert frame["income"].tolist() == [34500, 51000, 900, 40250]


def test_thousands_in_other_places():
    for other, options in (("0,25", {"drop": "b"}), ("0,25", {"text": "b"}), ("1,3", {})):
        with pytest.raises(ValueError, match="thousands=','"):
            read(f"a\tb\n34,500\t{other}\n900\t2\n", **options)
    with pytest.raises(ValueError, match="'34,500' on line 302"):
        read("a\tb\n" + "900\t1,3\n" * 300 + "34,500\t2\n")
    assert read("a\tb\n34,500\t0,25\n900\t2\n")["a"].tolist() == [34.5, 900]
    with pytest.raises(ValueError, match=r"thousands='\.'"):
        read("a;b\n1.254,5;1.5\n2;2.5\n")
    with pytest.raises(ValueError, match="'1,3' in column 'choices'"):
        read(CASES / "thousands.csv", thousands=",")


def test_row_numbers_point_at_the_rows_of_the_file(cluster):
    assert cluster(CASES / "missing-row.csv", "-k 2") == [["1", "1"], ["3", "1"], ["4", "2"]]
    assert "Left out, with every cell empty: row 2" in cluster.said
    assert labels(cluster(",\n1,2\n,\n3,9\n,\n", "--no-header -k 2")) == ["2", "4"]
    assert labels(cluster('x\n1\n""\n3\n', "-k 2")) == ["1", "3"]
    read(CASES / "missing-row.csv").to_excel("x.xlsx", index=False)
    assert labels(cluster(Path("x.xlsx"), "-k 2")) == ["1", "3", "4"]


@pytest.mark.parametrize(("header", "name"), [("a,b,c\n", "a"), ("", "V1")])
def test_a_count_from_any_number_stops_the_command(cluster, header, name):
    content = f"{header}101,1.5,2\n102,8,1\n103,2,2.5\n104,9,1\n"
    options = "" if header else "--no-header"
    assert f"{name!r} counts the rows, from 101 to 104" in cluster.refusal(content, options)
    assert clusters(cluster(content, f"{options} --row-names {name} -k 2")) == "1212"


def test_a_first_column_of_identifiers_holds_the_labels(cluster):
    assert clusters(cluster(CASES / "id-column.csv", "-k 3")) == "123123"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, (7, 3, 50, 9)) for name in ("ID#", "patient_id", "SampleNo", "userid", "No.")),
        ("PID", (7, 3, 50, 9)),
        ("n", (1, 2, 3, 4)),
        ("n", (0, 1, 2, 3)),
    ],
)
@pytest.mark.parametrize("place", [1, 2])
def test_identifiers_elsewhere_stop_the_command(cluster, name, cells, place):
    frame = pd.DataFrame({"a": [1.5, 2, 8, 9], "b": [2, 2, 1, 7]})
    frame.insert(place, name, cells)
    for has_labels in (False, True):
        assert f"column {name!r}" in cluster.refusal(frame.to_csv(index=has_labels))


@pytest.mark.parametrize(
    "content", ["lipid,x\n7,1\n3,5\n9,2\n", "x,id\n1,7\n5,7\n2,3\n", "x,id\n1,7.5\n5,1\n2,3\n"]
)
def test_measurements_are_no_identifiers(cluster, content):
    cluster(content, "-k 2")
    assert "Columns (2," in cluster.said


@pytest.mark.parametrize(
    "content",
    [
        "x,name,y\n1,a,2\n2,007,2\n9,c,1\n",
        "x,y,name\n1,2,a\n2,2,007\n9,1,c\n",
        '"","x","name"\n"1",1,"a"\n"2",2,"007"\n"3",9,"c"\n',
    ],
)
def test_the_only_column_of_distinct_text_holds_the_labels(cluster, content):
    assert cluster(content, "-k 2") == [["a", "1"], ["007", "1"], ["c", "2"]]
    assert "holds text" in cluster.refusal(content.replace("007", "a"))


def test_nearly_distances(cluster):
    path = CASES / "nearly-distances.txt"
    assert "Use --distances" in cluster.refusal(path, "--no-header")
    assert cluster.tree(path, "--no-header --distances").height.tolist() == [0.21, 0.5, 0.91]
    assert "Use --distances" in cluster.refusal("0,3,5\n3,0,20\n5,2,0\n", "--no-header")


@pytest.mark.parametrize("options", ["", "--header"])
def test_numbered_distances(cluster, options):
    tree = cluster.tree(CASES / "numbered-distances.csv", options)
    assert (tree.height.tolist(), list(tree.labels)) == ([2, 5], ["101", "102", "103"])


@pytest.mark.parametrize("save", ["cor(mtcars)", "cov(mtcars / 100)", "unname(cor(mtcars))"])
def test_similarities_are_called_so(r, cluster, save):
    path = Path("x.csv").resolve()
    r(f"write.csv({save}, path); NULL", path=str(path))
    message = cluster.refusal(path)
    assert "similarities" in message
    assert "--distances" not in message


PHYLIP = {
    "lower": (CASES / "lower.phy").read_text(),
    "wrapped": (CASES / "wrapped.phy").read_text(),
    "square": "4\r\na 0 .3 .5 .9\r\nb .3 0 .2 .8\r\nc .5 .2 0 .4\r\nd .9 .8 .4 0\r\n\r\n",
    "lower with a diagonal": "4\na 0\nb 0.3 0\nc 0.5 0.2 0\nd 0.9 0.8 0.4 0\n",
    "lower and wrapped": " 4\na\t\nb\t0.3\t\nc\t0.5\t0.2\t\nd\t0.9\t0.8\n0.4\n",
    "ten letters": "4\na 1\nb 2       0.3\nc_is_long_0.5 0.2\nd         0.9 0.8 0.4\n",
    "tabs": "4\na the first\nb the second\t0.3\nc\t0.5\t0.2\nd\t0.9\t0.8\t0.4\n",
}


@pytest.mark.parametrize("form", PHYLIP)
def test_phylip(cluster, form):
    tree = cluster.tree(PHYLIP[form])
    assert tree.height.tolist() == [0.2, 0.5, 0.9]
    assert [label[0] for label in tree.labels] == [*"abcd"]
    assert_same_bits(as_dist(read(PHYLIP[form])), [0.3, 0.5, 0.9, 0.2, 0.8, 0.4])
    assert "cut short" in cluster.refusal(PHYLIP[form].rstrip().rpartition("\n")[0])


def test_what_is_not_phylip(cluster):
    assert "line 3 (row 'b') has '0.3x'" in cluster.refusal(
        PHYLIP["square"].replace("b .3", "b 0.3x")
    )
    assert "mirror image" in cluster.refusal(PHYLIP["square"].replace("b .3", "b .7"))
    assert "--drop does not apply" in cluster.refusal(PHYLIP["square"], "--drop a")
    assert read("3\n0\n2\n1\n", header=False).shape == (4, 1)
    assert read("2020\nname\tx\ty\na\t1\t2\nb\t3\t4\n").shape == (2, 3)


@pytest.mark.parametrize("options", ["", "--comment-char !", "--fill"])
def test_geo(cluster, options):
    content = (CASES / "series-matrix.txt").read_text()
    for notes in ("", '!Sample_x\t"1"\t"2"\t"3"\t"4"\n' * 300):
        assert clusters(cluster(notes + content, f"--transpose -k 2 {options}")) == "1121"


def test_comment_char_is_that_of_r(r):
    content = '% top\nname,x % note\n"a%b",1.5% more\n%\nc,2\n'
    code = "x <- read.csv(text = content, comment.char = '%'); paste(x$name, x$x, collapse = ' ')"
    frame = read(content, comment_char="%", row_names=1)
    ours = " ".join(f"{name} {x:g}" for name, x in frame["x"].items())
    assert [ours] == list(np.ravel(r(code, content=content)))
    assert read("n,x\n#1,2\n# 2,3\n!a,4\n", row_names=1).index.tolist() == ["#1", "# 2", "!a"]
    assert read("# n,x\n1,2\n", comment_char="").columns.tolist() == ["# n", "x"]


def test_feature_counts():
    frame = read(CASES / "feature-counts.txt", row_names=1)
    assert frame.shape == (3, 8)
    assert frame["Chr"].tolist() == ["1", "1;1", "X"]
    assert frame["s1"].tolist() == [0, 3, 7]


def workbook_with_formulas(results):
    with xlsxwriter.Workbook("x.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", 1, 2])
        sheet.write_column("B1", ["y", 1, 2])
        sheet.write_formula("B3", "=A3*0", None, results)
    return Path("x.xlsx")


def edited(path, old, new):
    with zipfile.ZipFile(path) as before, zipfile.ZipFile(f"new-{path}", "w") as after:
        for name in before.namelist():
            after.writestr(name, re.sub(old, new, before.read(name)))
    return Path(f"new-{path}")


def test_formulas_that_were_never_computed(cluster):
    from_xlsxwriter = workbook_with_formulas(0)
    assert "formula in B3" in cluster.refusal(from_xlsxwriter)
    recalculated = edited(from_xlsxwriter, b' fullCalcOnLoad="1"', b"")
    assert read(recalculated)["y"].tolist() == [1, 0]
    formula = rb"><f>A3\*0</f><v>0</v>"
    from_openxlsx = edited(recalculated, formula, b' t="str"><f>A3*0</f>')
    assert "formula in B3" in cluster.refusal(from_openxlsx)
    computed_as_empty = edited(recalculated, formula, b' t="str"><f>""</f><v></v>')
    assert_same_bits(read(computed_as_empty)["y"], [1, NA])


def test_read_csv_reads_a_workbook_and_names_the_reader_of_rds(tmp_path):
    frame = pd.DataFrame({"x": [1.5, 6.310724]}, ["a", "b"])
    frame.to_excel(tmp_path / "x.xlsx", sheet_name="mine")
    pd.testing.assert_frame_equal(read_csv(tmp_path / "x.xlsx", sheet="mine"), frame)
    with pytest.raises(ValueError, match="read_rdata"):
        read_csv(DATA / "nci60.rda")


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("x.RData", "save(x, file = path)"),
        ("x.rda", "d <- dist(x); save(d, file = path, compress = 'xz')"),
        ("x.RData", "k <- 4; .seed <- diag(2); save(x, k, .seed, file = path)"),
        ("x.RData", "saveRDS(x, path)"),
        ("x.rds", "saveRDS(x, path, compress = 'zstd')"),
        ("x.csv.zst", "write.csv(x, zstdfile(path))"),
    ],
)
def test_more_files_from_r(r, cluster, name, save):
    path = Path(name).resolve()
    r(f"x <- USArrests; {save}; NULL", path=str(path))
    assert cluster(path, "-k 20") == cluster(DATA / "usarrests.csv", "-k 20")
    assert main(["verify", name]) == 0


@pytest.mark.parametrize(
    "how", ["", ", sep = ','", ", sep = '\t'", ", qmethod = 'double'", ", sep = ';', na = ''"]
)
def test_verify_with_backslashes_and_quotes_in_labels(r, cluster, capsys, how):
    names = ["a\\b", "c\\", 'd"e', "f\\\\g", "h\\n", 'i" j', "\\"]
    path = Path("x.txt").resolve()
    code = f"x <- cbind(a = 7:1, b = 0.5); rownames(x) <- s; write.table(x, path{how}); NULL"
    r(code, path=str(path), s=np.array(names))
    assert labels(cluster(path, "-k 2")) == names
    assert main(["verify", "x.txt"]) == 0, capsys.readouterr()


@pytest.mark.parametrize(
    "name", ["empty-last-cells.tsv", "missing-row.csv", "series-matrix.txt", "lower.phy"]
)
def test_verify_on_the_new_forms(r, name):
    assert main(["verify", str(CASES / name)]) == 0


@pytest.mark.parametrize(
    ("of_r", "options", "status"),
    [("x86_64", [], 0), ("macos-arm64", [], 1), ("macos-arm64", ["--r-platform", "x86_64"], 0)],
)
def test_verify_reads_for_the_r_that_runs(r, cluster, monkeypatch, capsys, of_r, options, status):
    assert r.arithmetic == "x86_64", "the number below tells x86_64 from the other platforms"
    monkeypatch.setattr(shared_session(), "arithmetic", of_r)
    Path("x.csv").write_text("x\n0\n6.310724\n")
    assert main(["verify", "x.csv", *options]) == status
    assert "read" in capsys.readouterr().out


def test_whole_numbers_have_the_mean_of_r(r, tmp_path):
    rng = np.random.default_rng(0)
    written = pd.DataFrame(rng.integers(-1000, 1000, (5001, 30))).add_prefix("v").astype(object)
    written.iloc[7, 10:20] = None
    written.iloc[:, 20:] = written.iloc[:, :10].astype(float).to_numpy()  # As 3.0: R's doubles.
    written.to_csv(path := tmp_path / "x.csv", index=False)
    frame = read_csv(path)
    for ours, code in (
        (lambda v: base.mean(v, na_rm=True), "mean(v, na.rm = TRUE)"),
        (lambda v: base.mean(v.dropna().iloc[9:]), "mean(v[!is.na(v)][-(1:9)])"),
        (lambda v: base.mean(v / 7, na_rm=True), "mean(v / 7, na.rm = TRUE)"),
    ):
        expected = r(f"unname(sapply(read.csv(path), function(v) {code}))", path=str(path))
        assert_same_bits([ours(frame[name]) for name in frame], expected)
    for gaps in (frame.iloc[:, :10], frame.iloc[:, 10:20]):
        means = [
            [base.mean(x, na_rm=True) for x in (v, v.to_numpy(float))] for _, v in gaps.items()
        ]
        assert np.diff(means).any()  # The type does matter here.


@pytest.mark.parametrize("repeats", [1, 9])
def test_columns_have_the_types_of_r(r, tmp_path, repeats):
    columns = {
        "int64": "1 -2 3",
        "float64": "1 NA 3.0",
        "Int64": "1 NA 3",
        "bool": "TRUE FALSE FALSE",
        "boolean": "T NA F",
    }
    cells = [text.split() for text in [*columns.values(), "NA NA NA", "a b a"]] * repeats
    pd.DataFrame(cells).T.add_prefix("v").to_csv(path := tmp_path / "x.csv", index=False)
    frame = read_csv(path)
    assert [*map(str, frame.dtypes[:6])] == [*columns, "boolean"]
    assert r("identical(x, read.csv(path))", x=frame, path=path).item()


@pytest.mark.parametrize("cell", ["1", "TRUE", "NA"])
def test_a_table_of_one_type(r, tmp_path, cell):
    for below in cell, "NA":
        (path := tmp_path / "x.csv").write_text(f"a,b\n{cell},{cell}\n{below},{below}\n")
        assert r("identical(x, read.csv(path))", x=read_csv(path), path=path).item()


def test_gaps_among_whole_numbers_and_logicals_survive_a_transpose(r, tmp_path):
    (path := tmp_path / "x.csv").write_text("a,b,c,d\n1,TRUE,0.5,T\nNA,NA,2,F\n7,FALSE,3,F\n")
    assert_same_bits(dist(read_csv(path).T), r("dist(t(read.csv(path)))", path=path))


def test_the_upgrade_step_gives_doubles():
    frame = read_csv(DATA / "airquality.csv").astype(float)
    assert frame.fillna(frame.mean()).to_numpy().dtype == np.float64
