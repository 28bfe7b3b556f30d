import pytest

from pyhclust import dist, hclust, write_rds


def test_trees_that_r_saved(command, r):
    r("""d <- dist(scale(USArrests)); saveRDS(d, "d.rds")
        for (m in c("ward.D", "ward.D2")) saveRDS(hclust(d, m), paste0(m, ".rds"))""")
    assert command("compare", "ward.D.rds", "ward.D.rds") == (0, "The trees are identical.\n", "")
    status, output, _ = command("compare", "ward.D.rds", "ward.D2.rds", "--dist", "d.rds")
    assert status == 1
    assert 'ward.D2.rds has those of hclust(d, "ward.D2")' in output


@pytest.mark.parametrize(
    ("other", "message"), [("d.rds", "d.rds holds a Dist, not R's hclust"), ("no.rds", "no.rds")]
)
def test_bad_input(command, other, message):
    write_rds(dist([0, 1, 5]), "d.rds")
    write_rds(hclust(dist([0, 1, 5])), "tree.rds")
    status, output, messages = command("compare", "tree.rds", other)
    assert (status, output) == (2, "")
    assert message in messages
