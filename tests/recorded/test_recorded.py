"""pyhclust against the recorded answers of each platform's R. These tests need no R.

`python -m r_reference answers GROUP` records a group again, after its cases change.
"""

from collections import Counter
from functools import cache, lru_cache

import pytest

from pyhclust import options
from pyhclust._arithmetic.target import PLATFORMS
from pyhclust._linkage import plan
from pyhclust._linkage.rounds import schedule
from pyhclust._linkage.single import merging as single
from pyhclust._linkage.spatial import merging as spatial
from pyhclust.validation._conformance.c_library import differing_functions
from pyhclust.validation._conformance.checksum import checksum
from pyhclust.validation._conformance.scoring import load_suite
from tests.linkage.test_routes import INDEXED, ROUTES, force
from tests.recorded.answers import GROUPS, cases_of, read_checksums

# The cases hold what R warns of: constant columns, infinite values, slow convergence.
pytestmark = pytest.mark.filterwarnings("ignore")

_STEPS = {
    plan: ["merge_stepwise"],
    single: ["merge_single"],
    spatial: ["merge_spatially"],
    schedule: ["near_points", "merge_sparsely", "contracted", "merge_by_rows", "near_roots"],
}


@pytest.fixture(params=PLATFORMS)
def platform(request):
    with options(r_platform=request.param):
        yield request.param


@pytest.fixture
def steps_taken(monkeypatch):
    taken = Counter()

    def counted(name, step):
        return lambda *given, **named: taken.update([name]) or step(*given, **named)

    for module, names in _STEPS.items():
        for name in names:
            monkeypatch.setattr(module, name, counted(name, getattr(module, name)))
    return taken


@lru_cache(maxsize=1)
def cases(group):
    return cases_of(group)


def families():
    for group in GROUPS:
        for family in dict.fromkeys(name.partition("/")[0] for name in read_checksums(group)):
            yield group, family


@cache
def differing_c_functions(platform):
    with options(r_platform=platform):
        return set(differing_functions(load_suite().c_library))


def assert_as_recorded(platform, group, family):
    chosen = [case for case in cases(group) if case.family == family]
    assert chosen
    needed = {function for case in chosen for function in case.c_functions}
    if needed and (unlike := needed & differing_c_functions(platform)):
        pytest.skip(f"this C library rounds {', '.join(unlike)} otherwise than R's did")
    wrong = [
        case.name
        for case in chosen
        if checksum(case.python(**case.inputs)) != read_checksums(group)[case.name][platform]
    ]
    assert not wrong, f"{len(wrong)} of {len(chosen)} answers are not R's: {'; '.join(wrong)}"


@pytest.mark.parametrize("group", GROUPS)
def test_each_case_has_one_answer(group):
    assert [case.name for case in cases(group)] == list(read_checksums(group))


@pytest.mark.parametrize(("group", "family"), list(families()))
def test_answers(platform, group, family):
    assert_as_recorded(platform, group, family)


@pytest.mark.parametrize("route", ROUTES)
def test_ties_on_each_forced_route(platform, route, monkeypatch):
    force(monkeypatch, ROUTES[route][0])
    assert_as_recorded(platform, "ties", "hclust")


def test_ties_with_a_spatial_index(platform, steps_taken, monkeypatch):
    force(monkeypatch, INDEXED)
    assert_as_recorded(platform, "ties", "hclust")
    assert_as_recorded(platform, "mixed", "agnes")
    assert steps_taken["merge_spatially"]


@pytest.mark.parametrize(
    ("family", "memory", "steps"),
    [
        ("a thousand ratings", None, {"merge_stepwise"}),
        ("grid of tenths", None, {"merge_single", "merge_by_rows"}),
        ("manhattan tenths", None, {"near_points", "merge_sparsely", "contracted"}),
        ("ready city blocks", None, {"merge_single", "merge_sparsely", "merge_by_rows"}),
        ("squared tenths", 2**22, {"merge_sparsely", "near_roots"}),
    ],
)
def test_the_large_tables_take_every_route(platform, steps_taken, family, memory, steps):
    with options(memory=memory):
        assert_as_recorded(platform, "large", family)
    assert steps <= set(steps_taken)


def test_a_round_that_is_done_again_with_more_edges(platform, monkeypatch):
    """By default only tables of 12,000 rows get one, and R under an emulator is slow on those."""
    factors, merge_near_pairs = set(), schedule.Rounds._merge_near_pairs

    def noting_the_factor(rounds, *given, **named):
        factors.add(rounds._edge_factor)
        merge_near_pairs(rounds, *given, **named)

    monkeypatch.setattr(schedule, "_FEWEST_FOR_MORE_EDGES", 0)
    monkeypatch.setattr(schedule.Rounds, "_merge_near_pairs", noting_the_factor)
    assert_as_recorded(platform, "large", "tenths with gaps")
    assert schedule._MORE_EDGES in factors


@pytest.mark.parametrize("route", ["rows", "rounds"])
def test_agnes_on_the_large_routes(platform, route, monkeypatch):
    force(monkeypatch, ROUTES[route][0])
    assert_as_recorded(platform, "mixed", "agnes")
