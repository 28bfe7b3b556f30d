import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text

from pyhclust._plot.canvas.keys import key_column
from pyhclust._plot.palette import Palette
from pyhclust._plot.tracks import as_tracks, lined_up

LABELS = pd.Index(list("abcd"))


def tracks_of(given, palettes=None, labels=LABELS, **options):
    frame = lined_up(given, "bars", labels, "tree.labels", 4 if labels is None else len(labels))
    return as_tracks(frame, palettes, "bar_colors", Palette(), **options)


def shown(track):
    return [to_hex(colour).upper() if colour[3] else None for colour in track.colours]


@pytest.mark.parametrize(
    "given",
    [
        ["green", None, "grey60", "#010203"],
        np.array([["green"], [None], ["grey60"], ["#010203"]]),
        {"d": "#010203", "c": "grey60", "a": "green", "z": "not used"},
        {"module": pd.Series(["#010203", "grey60", "green"], list("dca"), "category")},
        pd.DataFrame({"module": ["green", None, "grey60", "#010203"]}),
        pd.DataFrame({"module": ["grey60", "green", "#010203"]}, list("cad")),
    ],
)
def test_every_form_is_lined_up_and_colour_names_are_rs(given):
    (track,) = tracks_of(given)
    assert shown(track) == ["#00FF00", None, "#999999", "#010203"]


def test_numbers_take_the_colours_that_r_cuts_them_into(r):
    x = np.append(np.random.default_rng(0).normal(size=200), np.nan)
    frame = pd.DataFrame({"a": x, "b": np.arange(201), "c": x, "d": 2.5})
    tracks = tracks_of(frame, {"c": ["white", "firebrick"]}, pd.RangeIndex(201))
    ramps = [f"RColorBrewer::brewer.pal(5, '{name}')[1:4]" for name in ("BuGn", "BuPu", "GnBu")]
    ramps.insert(2, "c('white', 'firebrick')")
    for track, ramp in zip(tracks, ramps, strict=True):
        expected = r(f"colorRampPalette({ramp})(100)[cut(x, 100)]", x=frame[track.name].to_numpy())
        assert shown(track) == [None if pd.isna(each) else each for each in expected]


def test_levels_are_spelled_and_sorted_as_in_r():
    frame = {
        "dose": pd.Categorical([2.0, None, 1.0, 2.5], [1.0, 2.0, 2.5, 9.0]),
        "group": ["b", "B", "a", "C"],
    }
    dose, group = tracks_of(frame, {"dose": {"1": "red", 2: "blue", 2.5: "black"}})
    assert (dose.key.names, group.key.names) == (["1", "2", "2.5"], ["a", "b", "B", "C"])
    assert shown(dose) == ["#0000FF", None, "#FF0000", "#000000"]
    assert tracks_of(frame, drop_levels=False)[0].key.names[-1] == "9"


@pytest.mark.parametrize(
    ("given", "palettes", "message"),
    [
        (pd.Series(1, list("ABCD")), None, "bars, such as 'A', is among tree.labels, such as 'a'"),
        (pd.Series(1, list("abbd")), None, "bars has 'b' twice"),
        ({"x": [1, 2]}, None, r"bars\['x'\] has 2 values for 4"),
        ({"x": list("uuvv")}, {"x": {"u": "red"}}, "no colour for the level 'v'"),
        ({"x": list("uuvv")}, {"x": ["red"]}, "1 colours for 2 levels"),
    ],
)
def test_what_does_not_match_is_refused(given, palettes, message):
    with pytest.raises(ValueError, match=message):
        tracks_of(given, palettes)


def test_keys_wrap_into_columns():
    frame = {"many": [f"level {at}" for at in range(90)], "age": np.arange(90) * 100 + 0.5}
    keys = key_column(tracks_of(frame, labels=pd.RangeIndex(90)), 8, 200)
    texts = [text.get_text() for text in keys.box.findobj(Text)]
    assert texts[-4:] == ["and 31 more", "age", "8900", "0.5"]
    assert keys.height <= 200 < keys.width
