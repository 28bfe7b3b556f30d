import gzip
import io
import re
import sys
import zipfile
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from pyhclust import options, read_csv, read_rds
from pyhclust._cli.main import main
from tests.exact import assert_same_tree

DATA = Path(__file__).parents[2] / "fixtures" / "data"
USARRESTS = DATA / "usarrests.csv"


def labels(rows):
    return [label for label, _ in rows]


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_usarrests(cluster):
    rows = cluster(USARRESTS, "--scale -k 4")
    assert Counter(number for _, number in rows) == {"1": 8, "2": 11, "3": 21, "4": 10}
    assert rows[0] == ["Alabama", "1"]
    assert "'Murder', 'Assault', 'UrbanPop', 'Rape'" in cluster.said
    assert "Labels: the row names in column 1" in cluster.said


@pytest.mark.parametrize(
    ("name", "options", "tree", "cut"),
    [
        ("usarrests", "--method ave --height 50", "hclust(dist(USArrests), 'ave')", "h = 50"),
        ("mtcars", "--transpose --scale -k 3", "hclust(dist(scale(t(mtcars))))", "3"),
        ("airquality", "--metric man --threads 1 -k 5", "hclust(dist(airquality, 'man'))", "5"),
        (
            "iris",
            "--drop Species --metric minkowski -p 3 --r-version {version} -k 3",
            "hclust(dist(iris[1:4], 'minkowski', p = 3))",
            "3",
        ),
    ],
)
def test_options_give_the_tree_and_clusters_of_r(r, cluster, tmp_path, name, options, tree, cut):
    options = options.format(version=r.version) + " --save tree.rds"
    rows = cluster(DATA / f"{name}.csv", options)
    assert [int(number) for _, number in rows] == r(f"cutree({tree}, {cut})").tolist()
    assert_same_tree(read_rds(tmp_path / "tree.rds"), r(tree))


@pytest.mark.parametrize(
    "save",
    [
        "saveRDS(x, path <- 'x.rds')",
        "saveRDS(as.matrix(x), path <- 'x.rds')",
        "saveRDS(data.frame(state = rownames(x), x, row.names = NULL), path <- 'x.rds')",
        "saveRDS(dist(x), path <- 'x.rds')",
        "saveRDS(as.matrix(dist(x)), path <- 'x.rds')",
        "write.csv(cbind(state = rownames(x), x), path <- 'x.csv', row.names = FALSE)",
        "write.csv(m, path <- 'x.csv')",
        "write.csv(m, path <- 'x.csv', row.names = FALSE)",
        "m[upper.tri(m, TRUE)] <- NA; write.csv2(m, path <- 'x.csv', na = '')",
        "m[lower.tri(m)] <- 0; write.table(m, path <- 'x.txt')",
    ],
)
def test_tables_and_distances_from_r(r, cluster, tmp_path, monkeypatch, save):
    monkeypatch.chdir(tmp_path)
    (path,) = r(f"x <- USArrests; m <- as.matrix(dist(x)); {save}; path")
    assert cluster(Path(path), "-k 20") == cluster(USARRESTS, "-k 20")


def test_a_doubtful_distance_matrix_is_never_taken_for_data(cluster):
    lopsided = ",a,b,c\na,0,9,2\nb,1,0,3\nc,2,3,0\n"
    cluster(lopsided, "-k 2", status=2)
    assert "row 'b', column 'a' differs" in cluster.said
    assert cluster(lopsided, "-k 2 --distances") == [["a", "1"], ["b", "1"], ["c", "2"]]
    assert cluster(lopsided, "-k 2 --no-distances") == [["a", "1"], ["b", "2"], ["c", "2"]]
    cluster(lopsided.replace("9", "1"), "-k 2 --scale", status=2)
    assert "--no-distances" in cluster.said


def test_counts_that_are_zero_on_one_side_are_not_taken_for_distances(cluster):
    counts = ",x,y,z\na,0,1,1\nb,0,0,1\nc,0,0,0\n"
    cluster(counts, "-k 2", status=2)
    assert "looks like a distance matrix" in cluster.said
    assert labels(cluster(counts, "-k 2 --no-distances")) == ["a", "b", "c"]


@pytest.mark.parametrize("names", ["c(901, 5, 307)", "c('007', '008', '010')", "c('a', NA, 'b')"])
def test_a_frame_has_the_same_labels_in_rds_as_in_csv(r, cluster, tmp_path, names):
    rds, text = tmp_path / "x.rds", tmp_path / "x.csv"
    save = "saveRDS(x, rds); write.csv(x, text, row.names = FALSE); NULL"
    r(f"x <- data.frame(id = {names}, x = c(1, 2, 9)); {save}", rds=str(rds), text=str(text))
    assert cluster(rds, "-k 2") == cluster(text, "-k 2")
    assert "Labels: column 'id'" in cluster.said


def test_standard_input(cluster, monkeypatch):
    stream = io.BufferedReader(io.BytesIO(gzip.compress(USARRESTS.read_bytes())))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert cluster(Path("-"), "-k 20") == cluster(USARRESTS, "-k 20")


@pytest.mark.parametrize("command", ["cluster", "verify"])
def test_closed_standard_input(command, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert main([command, "-", "-k", "2"]) == 2
    assert "standard input is closed" in capsys.readouterr().err


def test_workbooks(cluster, tmp_path):
    frame = read_csv(USARRESTS)
    rows = [["Arrests"], [], [None, "State", *frame], *([None, *row] for row in frame.itertuples())]
    path = save_workbook(tmp_path / "x.xlsx", data=rows)
    assert cluster(path, "-k 20") == cluster(USARRESTS, "-k 20")
    save_workbook(path, notes=[["About"]], data=rows)
    assert cluster(path, "-k 20") == cluster(USARRESTS, "-k 20")
    save_workbook(path, notes=[["Year", 1973]], data=rows)
    cluster(path, "-k 20", status=2)
    assert "'notes', 'data'. Choose one with --sheet" in cluster.said
    assert cluster(path, "-k 20 --sheet data") == cluster(USARRESTS, "-k 20")
    path.write_bytes(path.read_bytes()[:-100])
    cluster(path, "-k 2", status=2)
    assert "damaged workbook" in cluster.said


def test_a_workbook_gives_its_doubles_and_the_stored_results_of_formulas(cluster, tmp_path):
    path = save_workbook(tmp_path / "x.xlsx", data=[["x"], ["=1-1"], [6.310724]])
    cluster(path, "-k 1", status=2)
    assert "formula in A2 has no stored result" in cluster.said
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "y.xlsx", "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b'fullCalcOnLoad="1"', b"")
            new.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", part))
    cluster(tmp_path / "y.xlsx", "--save tree.rds")
    assert read_rds(tmp_path / "tree.rds").height.tolist() == [6.310724]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ('""', ["3", "1", "2"]),
        ("name", ["007", "NA", "007"]),
        ("name", ["a", "b, c", "12"]),
        ("name", ["-5", "", "Zürich"]),
        ("CustomerID", ["30", "10", "20"]),
    ],
)
def test_labels_come_out_as_they_went_in(cluster, header, names):
    header = '""' if "" in names else header
    content = "".join(f'"{name}",{x}\n' for name, x in zip(names, (1, 2, 9), strict=True))
    rows = cluster(f"{header},x\n{content}", "-k 2")
    assert rows == [[name, number] for name, number in zip(names, "112", strict=True)]


def test_labels_never_become_formulas(cluster):
    names = ["=1+1", "+A1", "-A1", "@SUM(A1)", "-1+1"]
    rows = cluster(",x\n" + "".join(f"{name},1\n" for name in names), "-k 1")
    assert labels(rows) == [f"'{name}" for name in names]


def test_years_name_columns(cluster):
    assert labels(cluster("land,2001,2002\na,1,2\nb,3,5\n", "--transpose -k 1")) == ["2001", "2002"]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (DATA / "iris.csv", "-k 3", "--drop Species"),
        ("a,b\n4o,1\n5,2\n", "-k 1", "line 2 has '4o' in column 'a'"),
        ("a,b\n4o,1\n5o,2\n6,5\n", "-k 1", "line 2 has '4o' in column 'a'"),
        ("a,b\n1,1\nn/a,2\nn/a,3\nn/a,4\n", "-k 1", "--na-strings='n/a'"),
        ("a,b\n12%,1\n13%,2\n", "-k 1", "column 'a' holds text, such as '12%'"),
        ("n,x\na,1\nb,2\nTotal,3\n", "-k 1", "--nrows 2"),
        ("n\na\nb\n", "-k 1", "no column of numbers"),
        (",x,y\na,1,\nb,,2\nc,3,4\n", "-k 1", "pyhclust: error: "),
        (USARRESTS, "", "give -k or --height"),
        (USARRESTS, "-k 0 --save out.rds", "between 1 and 50"),
        (USARRESTS, "-k 2 --method wart", "must be one of"),
        (USARRESTS, "-k 2 --metric raup", "lacks R's metric 'raup'"),
        (USARRESTS, "-k 2 -p 3", "only to --metric minkowski"),
        (USARRESTS, "-k 2 --distances", "is square"),
        (USARRESTS, "--plot out.txt", "must end in"),
        (USARRESTS, "--heatmap out.txt --save out.rds", "after --heatmap must end in"),
        (USARRESTS, "--heatmap out.png --plot out.png", "already reads or writes"),
        (USARRESTS, "--save none/out.rds", "there is no folder"),
        ("x\n1\n2\n", "--save table.csv", "already reads or writes"),
        (DATA / "none.csv", "-k 2", "No such file"),
        (DATA, "-k 2", "pyhclust: error: "),
    ],
)
def test_bad_input_gives_a_message_and_no_output(cluster, tmp_path, source, options, message):
    assert cluster(source, options, status=2) == []
    assert message in cluster.said
    assert not [*tmp_path.glob("out*")]


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")])
def test_a_plot_needs_no_cut(cluster, tmp_path, name, start):
    assert cluster("x\n1\n2\n9\n", "--plot " + name) == []
    assert "without -k or --height" in cluster.said
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("platform", ["x86_64", "linux-aarch64", "macos-arm64"])
def test_the_file_is_read_for_the_chosen_platform(cluster, platform):
    content = "x\n0\n6.310724\n"
    with options(r_platform=platform):
        expected = read_csv(io.StringIO(content))["x"][1]
    assert (expected == 6.310724) == (platform != "x86_64")
    assert cluster.tree(content, f"--r-platform {platform}").height.tolist() == [expected]


@pytest.mark.parametrize(
    ("source", "options", "texts"),
    [
        (USARRESTS, "--scale -k 3", ["Alabama", "Murder", "cluster", "3", "\N{MINUS SIGN}2"]),
        (USARRESTS, "--transpose", ["Alabama", "Murder"]),
        ("x\n5\n5\n5\n", "--height 1", ["x", "3"]),
        (",a,b,c\na,0,1,4\nb,1,0,2\nc,4,2,0\n", "-k 2", ["a", "a", "cluster"]),
        ("n,x,kind\np,1,a\nq,2,b\nr,4,a\n", "--metric gower", ["p", "p"]),
    ],
)
def test_a_heat_map(cluster, tmp_path, source, options, texts):
    cluster(source, f"{options} --heatmap map.svg")
    shown = re.findall(">([^<]*)</text>", (tmp_path / "map.svg").read_text("utf-8"))
    assert Counter(texts) <= Counter(shown)


def test_a_heat_map_has_the_trees_of_rs_pheatmap(r, cluster, tmp_path):
    cluster(USARRESTS, "--scale --method average --heatmap map.svg")
    shown = re.findall(">([A-Z][^<]*)</text>", (tmp_path / "map.svg").read_text("utf-8"))
    code = """pdf(NULL); on.exit(dev.off())
        p <- pheatmap::pheatmap(scale(USArrests), clustering_method = "average")
        with(p, c(tree_col$labels[tree_col$order], tree_row$labels[tree_row$order]))"""
    assert shown == list(r(f"local({{ {code} }})"))
