import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyhclust.validation import RError
from pyhclust.validation._recordings import RecordedR, RecordingError
from tests.exact import assert_same_bits

# Never renew this one: it shows that recordings which users have committed still open.
SAMPLE = Path(__file__).with_name("recording_format_1.json")
CODE = """warning("careful")
list(x = x, odd = c(-0, 2^-1074, 1 / 3, Inf, NA), n = c(1L, NA), yes = TRUE,
     text = c(rownames(x), NA), nested = list(NULL, 1:2))"""
X = pd.DataFrame({"a": [0.1, np.nan], "b": [3, 4]}, ["Zoë", "東京"])


def replaying(path):
    return RecordedR(path, record=False, how_to_renew="Renew it.")


def recording(path):
    return RecordedR(path, record=True, how_to_renew="")


def check_sample_calls(r):
    answer = r(CODE, x=X)
    assert_same_bits(answer["x"], X)
    assert_same_bits(answer["odd"], [-0.0, 5e-324, 1 / 3, np.inf, np.nan])
    assert_same_bits(answer["n"], [1, np.nan])
    assert answer["yes"].dtype == bool
    assert list(answer["text"]) == ["Zoë", "東京", None]
    assert answer["nested"][0] is None
    assert answer["nested"][1].tolist() == [1, 2]
    assert r.warnings == ["careful"]
    with pytest.raises(RError, match="no good"):
        r("stop('no good')")


def test_format_1_still_opens():
    r = replaying(SAMPLE)
    check_sample_calls(r)
    assert r.version == "4.5.3"


def test_replays_what_it_recorded(r, tmp_path):
    for open_with in (recording, replaying):
        recorded = open_with(tmp_path / "new" / "answers.json")
        check_sample_calls(recorded)
        assert recorded.version == r.version


@pytest.mark.parametrize(
    ("code", "values", "problem"),
    [
        (CODE + " ", {"x": X}, "the R code changed"),
        (CODE, {"x": X.replace(0.1, np.nextafter(0.1, 1))}, "the input x changed"),
        (CODE, {"x": X.rename({"Zoë": "Zoe"})}, "the input x changed"),
        (CODE, {"x": X, "k": 2}, "the input k changed"),
        (CODE, {}, "the input x changed"),
    ],
)
def test_stale(code, values, problem):
    with pytest.raises(RecordingError, match=f"is stale: in call 1, {problem}. Renew it."):
        replaying(SAMPLE)(code, **values)


def test_the_bits_of_nan_do_not_make_it_stale():
    assert replaying(SAMPLE)(CODE, x=X.assign(a=[0.1, np.copysign(np.nan, -1)]))["yes"]


def test_one_call_too_many():
    r = replaying(SAMPLE)
    check_sample_calls(r)
    with pytest.raises(RecordingError, match="no answer to call 3"):
        r("1")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (None, "is missing"),
        ("", "is damaged"),
        ("[]", "is damaged"),
        ('{"format": 1, "calls": [{}]}', "is damaged"),
        (json.dumps({"format": 3}), "has format 3, which needs a newer pyhclust"),
    ],
)
def test_unusable(tmp_path, content, problem):
    path = tmp_path / "answers.json"
    if content is not None:
        path.write_text(content)
    with pytest.raises(RecordingError, match=f"{problem}.*Renew it"):
        replaying(path)(CODE, x=X)


@pytest.mark.live_r
def test_files_count_by_their_content(tmp_path):
    script, data, path = (tmp_path / name for name in ("sum.R", "data.txt", "answers.json"))
    script.write_text("sum(scan(file, quiet = TRUE))")
    data.write_text("1 2")
    assert recording(path)(script, file=data) == 3
    data = data.rename(tmp_path / "moved.txt")
    assert replaying(path)(script, file=data) == 3
    data.write_text("1 3")
    script.write_text("prod(scan(file, quiet = TRUE))")
    with pytest.raises(RecordingError, match="the R code and the input file changed"):
        replaying(path)(script, file=data)
