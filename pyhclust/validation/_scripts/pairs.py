"""Pair the variables of two runs by name, and find the first that differs."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from pyhclust._io.r_objects.from_r import LeftOut
from pyhclust.validation._comparing.records import as_record, paired_keys
from pyhclust.validation._comparing.spelling import in_python
from pyhclust.validation._comparing.walk import has_r_form
from pyhclust.validation._report import Comparison, Rules
from pyhclust.validation._scripts.inputs import explained_by_inputs
from pyhclust.validation._scripts.report import ScriptComparison, Step, explained
from pyhclust.validation._scripts.run import Assignment, ScriptRun
from pyhclust.validation._scripts.steps import NAMES, Parting, Variable

EVERY_VARIABLE = ""


def compare_runs(
    r: ScriptRun, python: ScriptRun, tolerances: Mapping[str, float], ignore: Collection[str]
) -> ScriptComparison:
    """Compare two runs. The names in `tolerances` and `ignore` are spelled as in Python."""
    in_r, in_port = r.histories(), python.histories()
    names = _paired_names(in_r, in_port)
    is_cut_short = r.stop is not None or python.stop is not None
    variables: dict[str, Variable] = {}
    not_compared = {}
    for name, other in names.items():
        is_ignored = not {in_python(name), other}.isdisjoint(ignore)
        if reason := "ignored" if is_ignored else _obstacle(in_r[name][-1], in_port[other][-1]):
            not_compared[name] = reason
        else:
            tolerance = tolerance_of(name, tolerances)
            variables[name] = Variable(in_r[name], in_port[other], tolerance)

    partings = {name: variable.parting(is_cut_short) for name, variable in variables.items()}
    first = _trace_back(partings, variables)
    if first is not None:
        first = replace(first, report=_explain(first, variables))
        partings[first.r.name] = first
    in_order = sorted(partings.values(), key=lambda parting: parting.r.turn)
    result = ScriptComparison(
        tuple(Step(each.r.name, each.r.line, each.python.line, each.report) for each in in_order),
        tuple(name for name in in_r if name not in names),
        tuple(name for name in in_port if name not in names.values()),
        not_compared,
    )
    return replace(result, explanation=explained(result, first, r, python))


def tolerance_of(name: str, tolerances: Mapping[str, float]) -> float:
    keys = in_python(name), f"{name}_", EVERY_VARIABLE
    return next((tolerances[key] for key in keys if key in tolerances), 0.0)


def _paired_names(r: Collection[str], python: Collection[str]) -> dict[str, str]:
    """The Python name for each R name: the same, or else with `_` for `.` or at the end."""
    paired = {name: name for name in r if name in python}
    for name in r:
        spellings = in_python(name), f"{name}_"
        free = [each for each in spellings if each in python and each not in paired.values()]
        if name not in paired and free:
            paired[name] = free[0]
    return {name: paired[name] for name in r if name in paired}


def _obstacle(r: Assignment, python: Assignment) -> str | None:
    if r.is_counter or python.is_counter:
        return "a loop's variable"
    if isinstance(r.value, LeftOut):
        return "R's value has no form in Python"
    if not has_r_form(python.value):
        return f"Python's {type(python.value).__name__} has no form in R"
    ours, theirs = as_record(r.value), as_record(python.value)
    is_object = isinstance(r.value, Mapping) and not isinstance(python.value, Mapping)
    if is_object and ours and theirs and not paired_keys(ours, theirs):
        return f"Python's {type(python.value).__name__} has no part in common with R's value"
    return None


def _trace_back(partings: dict[str, Parting], variables: dict[str, Variable]) -> Parting | None:
    """The earliest difference, counting the earlier values of variables that R changed later.

    A table that gets a column of clusters at the end may have differed since it was read.
    """
    while differing := [each for each in partings.values() if not each.report]:
        first, *later = sorted(differing, key=lambda parting: parting.r.turn)
        found = (variables[each.r.name].parting_before(first.r, first.python) for each in later)
        earlier = {parting.r.name: parting for parting in found if parting is not None}
        if not earlier:
            return first
        partings.update(earlier)
    return None


def _explain(first: Parting, variables: dict[str, Variable]) -> Comparison:
    variable, inputs = variables[first.r.name], {}
    if first.r.is_positions:
        return variable.compare(first.r, first.python, explains=True)
    for each in variables.values():
        if each.python[0].name in first.python.uses:
            pair = each.last_before(first.r, first.python)
            if pair is not None and each.compare(*pair):
                inputs[pair[1].name] = pair[1].value
    rules = Rules(NAMES, variable.tolerance, is_port=True)
    return explained_by_inputs(first.r.value, first.python.value, inputs, rules)
