import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from pyhclust import dist, hclust
from pyhclust.validation import RError, RSession
from pyhclust.validation._session import shared_session
from tests.exact import assert_same_bits


def test_doubles_cross_with_every_bit_and_in_any_layout(r):
    x = np.array([[-0.0, 5e-324, np.inf], [np.nan, 0.1, 1.7976931348623157e308]])
    for each in (x, x.T, x[:, ::2], x.astype(">f8"), x[:0]):
        assert_same_bits(r("x", x=each), each)
    assert r("x[1, 3]", x=x) == np.inf


def test_missing_values_cross_both_ways(r):
    masked = np.ma.array([1, 2], mask=[False, True])
    for x in ([1, None], [1, pd.NA], ["a", None], pd.array([True, None]), masked):
        assert r("is.na(x)", x=x).tolist() == [False, True]
    assert_same_bits(r("c(1L, NA)"), [1, np.nan])
    assert_same_bits(r("c(TRUE, NA)"), [1, np.nan])
    assert r("c('NA', NA)").tolist() == ["NA", None]


def test_integers_too_large_for_r_become_doubles(r):
    types = r("c(typeof(a), typeof(b))", a=2**31 - 1, b=-(2**31))
    assert types.tolist() == ["integer", "double"]


def test_labels_stay_text(r):
    labels = ["Zoë", "東京", "'\"); stop('no') #", "a\\b\n", "", "NA"]
    frame = pd.DataFrame(np.ones((6, 1)), labels)
    assert r("rownames(x)", x=frame).tolist() == labels
    assert r("nchar(rownames(x))", x=frame).tolist() == [len(label) for label in labels]
    assert r("iconv(x, 'UTF-8', 'latin1')", x="Zoë") == ["Zoë"]
    assert r("x", x=pd.Series([1, 2], [7, (1, "a")])).index.tolist() == ["7", "(1, 'a')"]


def test_dist_and_hclust_are_rs_own_objects(r):
    x = pd.DataFrame({"a": [0, 1, 5]}, ["p", "q", "r"])
    code = """expected <- dist(x); attr(expected, "call") <- NULL
        c(identical(d, expected), identical(cutree(tree, 2), cutree(hclust(d), 2)))"""
    assert r(code, x=x, d=dist(x), tree=hclust(dist(x))).all()


def test_errors_and_warnings(r):
    assert r("warning('careful'); 1") == 1
    assert r.warnings == ["careful"]
    with pytest.raises(RError, match="no good"):
        r("stop('no good')")
    assert r.warnings == []


def test_r_works_in_the_callers_folder_and_may_print(r, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert r("print(1); message(2); system('echo 3'); writeLines('4', 'four.txt'); 5") == 5
    assert (tmp_path / "four.txt").read_text() == "4\n"


def test_threads_may_share_a_session(r):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda x: r("x", x=x)[0], range(40))) == list(range(40))


@pytest.mark.live_r
def test_the_callers_own_r_and_forks_have_no_say(pytestconfig):
    code = """if True:
        import os
        from rpy2 import robjects
        from rpy2.robjects import conversion, numpy2ri
        from pyhclust import dist
        from pyhclust.validation import RSession

        robjects.r("hclust <- function(...) stop('masked')")
        conversion.set_conversion(robjects.default_converter + numpy2ri.converter)
        r = RSession()
        child = os.fork()
        assert r("hclust(d)$height", d=dist([0, 1, 5])).tolist() == [1, 5]
        assert child == 0 or os.waitpid(child, 0)[1] == 0
    """
    subprocess.run([sys.executable, "-c", code], cwd=pytestconfig.rootpath, check=True)


@pytest.mark.live_r
def test_a_profile_masks_rs_functions_but_not_in_our_checks(tmp_path, monkeypatch):
    profile = tmp_path / "profile.R"
    profile.write_text("dist <- scale <- list <- function(...) stop('masked')\n")
    monkeypatch.setenv("R_PROFILE_USER", str(profile))
    with pytest.raises(RError, match="masked"):
        RSession()("dist(1:3)")
    assert list(shared_session.__wrapped__()("dist(scale(1:3))")) == [1, 2, 1]


@pytest.mark.live_r
def test_a_session_outlives_ctrl_c_and_the_end_of_r():
    handler = signal.getsignal(signal.SIGINT)
    r = RSession()
    assert signal.getsignal(signal.SIGINT) is handler

    def interrupted(*_):
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGINT, interrupted)
    try:
        main = threading.main_thread().ident
        threading.Timer(0.3, signal.pthread_kill, (main, signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            r("repeat Sys.sleep(1)")
    finally:
        signal.signal(signal.SIGINT, previous)
    with pytest.raises(ChildProcessError, match="R ended with status 3"):
        r("base::quit('no', 3)")
    assert r("1 + 1") == 2


def test_says_what_to_install_without_rpy2(monkeypatch):
    monkeypatch.setitem(sys.modules, "rpy2", None)
    with pytest.raises(ImportError, match=r"needs rpy2.*pip install rpy2"):
        RSession()


@pytest.mark.live_r
def test_says_what_to_install_without_r(tmp_path, monkeypatch):
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ImportError, match=r"(?s)could not start R.*Install R"):
        RSession()
