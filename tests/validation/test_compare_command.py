import pytest

from pyhclust import dist, hclust, write_rds


def test_trees_that_r_saved(command, r):
    r("""d <- dist(scale(USArrests)); saveRDS(d, "d.rds")
        for (m in c("ward.D", "ward.D2")) saveRDS(hclust(d, m), paste0(m, ".rds"))""")
    assert command("compare", "ward.D.rds", "ward.D.rds") == (0, "The trees are identical.\n", "")
    status, output, _ = command("compare", "ward.D.rds", "ward.D2.rds", "--dist", "d.rds")
    assert status == 1
    assert 'ward.D2.rds has those of hclust(d, "ward.D2")' in output


def test_any_values_that_were_saved(command):
    write_rds({"d": dist([0, 1, 5]), "k": 2}, "a.rds")
    write_rds({"d": dist([0, 1, 6]), "k": 2}, "b.rds")
    assert command("compare", "a.rds", "a.rds") == (0, "The values are identical.\n", "")
    status, output, _ = command("compare", "a.rds", "b.rds")
    assert status == 1
    assert "rows 1 and 3: 5 in a.rds, and 6 in b.rds" in output
    assert command("compare", "a.rds", "b.rds", "--tolerance", "0.5")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["no.rds"], "no.rds"),
        (["tree.rds", "--dist", "tree.rds"], "tree.rds holds a Hclust, not R's dist"),
        (["d.rds", "--dist", "d.rds"], "only for comparing trees"),
    ],
)
def test_bad_input(command, arguments, message):
    write_rds(dist([0, 1, 5]), "d.rds")
    write_rds(hclust(dist([0, 1, 5])), "tree.rds")
    status, output, messages = command("compare", "tree.rds", *arguments)
    assert (status, output) == (2, "")
    assert message in messages
