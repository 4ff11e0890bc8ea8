"""Narrowing and caching are optimisations, and change no result.

GUARD_FUZZ_EXAMPLES=20000 makes a long, unseeded run of these.
"""

import os
from random import Random

from hypothesis import HealthCheck, Phase, assume, example, given, settings
from hypothesis import strategies as st

from guard.scan.cache import Cache
from guard.scan.facts import Task
from guard.scan.limits import Unreadable
from guard.scan.model import Config
from tests.scan.marked import scan, tree_of
from tests.scan.programs import damaged, edited, project
from tests.scan.whole import Incomparable, WholeProject, whole_sites

LONG = int(os.environ.get("GUARD_FUZZ_EXAMPLES", 0))
# A smaller seed is no smaller program, so there is nothing to shrink.
sized = settings(
    phases=[Phase.generate], max_examples=LONG or 100, derandomize=not LONG, suppress_health_check=list(HealthCheck)
)
randoms = st.integers(0, 2**64).map(Random)


def parsed_whole(files):
    """None if libcst cannot vouch for one of the files."""
    whole = WholeProject(tree_of(files), Config())
    try:
        return whole_sites(whole, sorted(files))
    except (Incomparable, Unreadable):
        return None


@sized
@given(randoms.map(project))
@example(project(Random(472734)))  # a class in an `except` block sets the code of the caught error
@example(project(Random(13938)))  # a status is serialised
def test_narrowing_finds_what_parsing_whole_files_does(files):
    whole = parsed_whole(files)
    assume(whole is not None)
    narrowed = scan(files)
    assert (list(narrowed.sites), narrowed.problems) == (whole, ())


@sized
@given(randoms.map(damaged))
def test_damaged_source_is_read_rightly_or_named(files):
    narrowed, whole = scan(files), parsed_whole(files)
    problems = narrowed.problems + narrowed.latent_problems
    assert all(problem.path in files and "crashed" not in problem.message for problem in problems)
    if whole is not None and not problems:
        assert list(narrowed.sites) == whole


@settings(sized, max_examples=(LONG or 100) // 4)
@given(randoms)
def test_the_cache_changes_no_result(random):
    versions, cache = [project(random), project(random)], Cache()
    for _ in range(4):
        files = {path: random.choice(versions)[path] for path in versions[0] if random.random() < 0.9}
        assert scan(files, cache=cache) == scan(files)
        kept = {subject: list(facts) for subject, facts in cache.results(Task(Config())).facts.items()}
        scan(files, cache=cache)
        assert cache.results(Task(Config())).facts == kept, "a second scan judged a file again"


@settings(sized, max_examples=(LONG or 100) // 4)
@given(randoms)
def test_facts_that_outlast_an_edit_are_still_right(random):
    files, cache = project(random), Cache()
    for _ in range(5):
        assert scan(files, cache=cache) == scan(files)
        files = edited(random, files)
