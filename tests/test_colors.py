"""R's palettes, and what a colour means."""

import numpy as np
import pytest

from pyhclust import colors
from pyhclust.colors._meaning import as_colours, is_colour_name

SIZES = [*range(1, 41), 50, 64, 75, 99, 100, 101, 255, 256, 299, 1000]


def for_each_size(r, call):
    return [list(np.atleast_1d(each)) for each in r(f"lapply(sizes, \\(n) {call})", sizes=SIZES)]


def test_every_name_and_number_means_what_it_does_in_r(r):
    given = [*r("colors()"), "Light Blue", "GREY", "transparent", "NA", "#12345678", "1", "10"]
    assert np.array_equal(
        as_colours(given, "col"), np.array(r("t(col2rgb(x, TRUE))", x=given)) / 255
    )
    numbers = [1, 2.7, 8, 9, np.nan]
    assert np.array_equal(
        as_colours(numbers, "col"), np.array(r("t(col2rgb(x, TRUE))", x=numbers)) / 255
    )


def test_matplotlibs_other_colours_are_taken():
    given = ["r", "0.5", (0, 0, 1), np.array([0, 1, 0, 0.5])]
    expected = [[1, 0, 0, 1], [0.5, 0.5, 0.5, 1], [0, 0, 1, 1], [0, 1, 0, 0.5]]
    assert as_colours(given, "col").tolist() == expected
    assert as_colours((1, 0, 0), "col").tolist() == [[1, 0, 0, 1]]


def test_only_rs_names_and_hex_codes_count_as_names():
    assert all(map(is_colour_name, ["Dark Red", "grey60", "#FF0000"]))
    assert not any(map(is_colour_name, ["r", "C1", "1", 1, None, "#1", "NA", "tumour"]))


@pytest.mark.parametrize(
    ("call", "ours"),
    [
        ("rainbow(n)", colors.rainbow),
        (
            "rainbow(n, .6, .8, .7, .1, .5, TRUE)",
            lambda n: colors.rainbow(n, 0.6, 0.8, 0.7, 0.1, 0.5, True),
        ),
        ("heat.colors(n)", colors.heat_colors),
        ("terrain.colors(n)", colors.terrain_colors),
        ("topo.colors(n)", colors.topo_colors),
        ("cm.colors(n)", colors.cm_colors),
        ("gray.colors(n)", colors.gray_colors),
        ("gplots::greenred(n)", colors.greenred),
        ("gplots::redgreen(n)", colors.redgreen),
        ("gplots::bluered(n)", colors.bluered),
        ("gplots::redblue(n)", colors.redblue),
        ("gplots::colorpanel(n, 'navy', 'gold2')", lambda n: colors.colorpanel(n, "navy", "gold2")),
        ("colorRampPalette('tan')(n)", colors.colorRampPalette("tan")),
        (
            "colorRampPalette(c('navy', 'white', 'firebrick3'))(n)",
            colors.colorRampPalette(["navy", "white", "firebrick3"]),
        ),
        ("colorRampPalette(1:7, bias = 1.7)(n)", colors.colorRampPalette(range(1, 8), bias=1.7)),
        (
            "colorRampPalette(c('#FF000080', 'peru'), alpha = TRUE)(n)",
            colors.colorRampPalette(["#FF000080", "peru"], alpha=True),
        ),
    ],
)
def test_palettes_are_rs(r, call, ours):
    assert [ours(n) for n in SIZES] == for_each_size(r, call)
    assert ours(0) == []


def test_brewer_tables_are_rs(r):
    for name, largest in r("RColorBrewer::brewer.pal.info")["maxcolors"].items():
        tables = r(f"lapply(3:{largest}, RColorBrewer::brewer.pal, '{name}')")
        assert [colors.brewer_pal(len(each), name) for each in tables] == list(map(list, tables))
        for n, size in (2, 3), (largest + 1, largest):
            with pytest.warns(UserWarning, match="colorRampPalette"):
                assert len(colors.brewer_pal(n, name)) == size


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: colors.brewer_pal(3, "rdbu"), "RdBu.*not 'rdbu'"),
        (lambda: colors.colorRampPalette(["red", "reddish"]), "colors holds 'reddish'"),
        (lambda: colors.colorRampPalette([]), "no colours"),
        (lambda: colors.colorRampPalette("red", space="Lab"), "lacks R's space 'Lab'"),
        (lambda: colors.colorRampPalette("red", bias=0), "bias must be positive"),
        (lambda: colors.colorpanel(3, "red"), "each end"),
        (lambda: colors.rainbow(-1), "number of colours"),
        (lambda: colors.rainbow(3, s=2), "s must be from 0 to 1"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_keys_and_fractions_are_not_taken_for_numbers_of_the_palette():
    with pytest.raises(TypeError, match=r"color must be .* a list of them, not a dict"):
        as_colours({0: "white", 1: "red"}, "color")
    with pytest.raises(ValueError, match=r"border holds 0\.2.*tuple"):
        as_colours([0.2, 0.4, 0.6], "border")
