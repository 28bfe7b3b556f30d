import io
import json
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyhclust import dist, options, read_csv, write_rds
from pyhclust.validation import RError
from pyhclust.validation._recordings import RecordedR, RecordingError
from tests.exact import assert_same_bits
from tests.validation.other_platforms import port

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
        ('{"format": 2, "calls": [{"input_sha256": 1}]}', "is damaged"),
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


@pytest.mark.live_r
@pytest.mark.parametrize(
    "code",
    [
        "c(a = NA, b = NaN, a = -0, 5e-324, 1e22, -Inf, 0.1)",
        "list(a = 1i, a = c(TRUE, NA), NULL, list(), setNames(list(), character()))",
        "list(attributes = 1, list = c('NA', NA, '\\u6771 \"x\"\\n'), digest = integer())",
        "data.frame(iris, day = as.Date('2020-01-01'), n = bit64::as.integer64(0:-149))[-1, ]",
        "list(dist(USArrests), hclust(eurodist), scale(cars), Titanic, kmeans(cars, cars[1:2, ]))",
        "list(prcomp(cars), cluster::pam(cars, 2), cluster::agnes(cars), cluster::diana(eurodist))",
        "as.dendrogram(hclust(dist((1:1200)^2), 'single'))",
    ],
)
def test_a_replayed_value_is_the_live_one(r, tmp_path, code):
    with closing(recording(tmp_path / "answers.json")) as recorded:
        recorded(code)
    files = tmp_path / "replayed.rds", tmp_path / "live.rds"
    write_rds(replaying(tmp_path / "answers.json")(code), files[0])
    write_rds(r(code), files[1])
    same = "identical(readRDS(a), readRDS(b), num.eq = FALSE)"
    assert r(same, a=files[0], b=files[1])


def test_format_2_says_which_r_answered_and_reads_well_in_a_diff(r, tmp_path):
    path, texts = tmp_path / "answers.json", []
    for last in (1, 2):
        with closing(recording(path)) as recorded:
            recorded(f"cluster::daisy(cars); replace(as.matrix(quakes), 9, {last})")
        texts.append(path.read_text().splitlines())
    changed = [line for line, old in zip(*texts, strict=True) if line != old]
    assert len(changed) == 2  # The hash of the code, and the line with the number.
    assert max(map(len, texts[0])) < 130
    stored = json.loads(path.read_text())
    (call,) = stored["calls"]
    assert (stored["format"], call["r_version"], call["r_platform"]) == (2, r.version, r.platform)
    assert call["r_arithmetic"] == r.arithmetic is not None
    assert call["packages"] == {"cluster": r("packageDescription('cluster')$Version")[0]}


@pytest.mark.live_r
def test_an_answer_as_input_and_an_errors_line_replay(tmp_path):
    for open_with in (recording, replaying):
        with closing(open_with(tmp_path / "answers.json")) as r:
            fit = r("prcomp(x)", x=X.dropna(axis=1))
            assert r("class(fit)", fit=fit) == "prcomp"
            with pytest.raises(RError, match=r"^no good \(line 2 of the R code\)$"):
                r("1\nstop('no good')")


@pytest.mark.live_r
@pytest.mark.parametrize("changed", [X.astype({"b": float}), X.set_axis([*"ac"], axis=1), X["b"]])
def test_format_2_notices_any_change_to_an_input(tmp_path, changed):
    with closing(recording(tmp_path / "answers.json")) as r:
        r("1", x=X)
    replaying(tmp_path / "answers.json")("1", x=X.assign(a=[0.1, np.copysign(np.nan, -1)]))
    with pytest.raises(RecordingError, match="the input x changed"):
        replaying(tmp_path / "answers.json")("1", x=changed)


def made_on(platform, test):
    return replaying(Path(port.__file__).parent / platform / f"{test.__name__}.json")


@pytest.mark.parametrize("platform", ["linux-aarch64", "macos-arm64"])
@pytest.mark.parametrize(
    "test", [port.test_a_port_that_computes_first, port.test_the_probe_tells_what_pyhclust_computes]
)
def test_a_recording_from_arm_replays_with_no_edit(platform, test):
    r = made_on(platform, test)
    with r.following_its_r():
        test(r)
    assert r.arithmetic == platform

    r = made_on(platform, test)
    with options(r_platform="x86_64"), r.following_its_r(), pytest.raises(AssertionError):
        test(r)


def test_the_probe_tells_what_pyhclust_computes_here(r, tmp_path):
    with closing(recording(tmp_path / "answers.json")) as recorded, recorded.following_its_r():
        port.test_the_probe_tells_what_pyhclust_computes(recorded)


def test_format_1_takes_columns_that_were_read_as_doubles():
    x = read_csv(io.StringIO("n,yes,maybe\n1,TRUE,NA\nNA,FALSE,TRUE\n"))
    r = replaying(SAMPLE.with_name("recording_of_typed_columns.json"))
    code = "sum(x, n, yes, maybe, unlist(both), na.rm = TRUE)"
    assert r(code, x=x, **x, both={"yes": x["yes"], "flag": True}).tolist() == [8]


def test_format_1_chooses_no_r():
    newest = dist(port.X, "minkowski", p=3)
    with replaying(SAMPLE).following_its_r():
        assert_same_bits(dist(port.X, "minkowski", p=3), newest)


def test_an_unknown_arithmetic_is_named(tmp_path):
    source = Path(port.__file__).parent / "macos-arm64" / "test_a_port_that_computes_first.json"
    (tmp_path / "answers.json").write_text(source.read_text().replace('"macos-arm64"', "null"))
    with (
        pytest.warns(UserWarning, match=r"arithmetic of R .* is none that pyhclust knows"),
        replaying(tmp_path / "answers.json").following_its_r(),
    ):
        pass
