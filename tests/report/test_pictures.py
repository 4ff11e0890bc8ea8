"""The ledger's history, and the geometry of the page's two pictures."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import guard
from guard.report.page.burndown import burndown_of
from guard.report.page.history import Version, history_of, sampled
from guard.report.page.treemap import boxes

DAY = 86_400


def ledger(pending, scope="app.py"):
    return f'[sites."{scope}"]\npending = {["ValidationError"] * pending}\n'


def history(root, *paths):
    fresh, cached = (history_of(guard.audit(root, paths).workspace) for _ in range(2))
    assert fresh == cached
    return fresh


def test_history_passes_over_versions_that_cannot_be_read(project):
    conflicted = f"<<<<<<< ours\n{ledger(1)}=======\n{ledger(2)}>>>>>>> theirs\n"
    for content in (ledger(5), conflicted, b"\xff", "format = 99", "[", ledger(3)):
        project.write("api/sites.toml", content)
        project.commit()
    (project.root / "api/sites.toml").unlink()
    project.commit()
    project.write("api/sites.toml", ledger(2))
    found = history(project.root / "api")
    assert [(version.pending, bool(version.commit)) for version in found] == [(5, True), (3, True), (2, False)]


def test_history_counts_only_the_paths_that_are_named(project):
    project.write("app.py", "")
    project.write("sites.toml", ledger(2) + ledger(7, "other.py"))
    assert history(project.root) == []
    project.commit()
    assert [version.pending for version in history(project.root, project.root / "app.py")] == [2]
    assert [version.pending for version in history(project.root)] == [9]


def test_a_long_history_is_sampled_and_keeps_its_ends():
    assert sampled(range(4001), 5) == [0, 1000, 2000, 3000, 4000]
    assert sampled(range(3), 5) == [0, 1, 2]


@pytest.mark.parametrize(
    ("times", "places"),
    [
        ([0], [0]),
        ([0, DAY, 4 * DAY], [0, 25, 100]),
        ([5, 5, 6], [0, 50, 100]),
        ([DAY, 3 * DAY, 0, 5 * DAY], [0, 50, 50, 100]),
        ([0, 10**15], [0, 100]),
    ],
)
def test_points_stand_by_date_and_never_go_backwards(times, places):
    assert [point.x for point in burndown_of([Version(0, "abc", time) for time in times]).points] == places


def test_the_axis_ends_on_a_round_number():
    chart = burndown_of([Version(474, "abc"), Version(250)])
    assert [tick for tick, _ in chart.ticks] == [0, 100, 200, 300, 400, 500]
    assert (chart.points[1].y, chart.points[1].when) == (50, "not committed")


@given(st.lists(st.integers(1, 20_000), min_size=1, max_size=30))
def test_tiles_fill_the_picture_in_proportion_without_overlap(sizes):
    sizes.sort(reverse=True)
    tiles = list(boxes(sizes))
    assert [w * h / 10_000 for _, _, w, h in tiles] == pytest.approx([size / sum(sizes) for size in sizes])
    assert all(max(x + w, y + h) < 100.001 for x, y, w, h in tiles)
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(tiles, 2):
        assert min(x + w - x2, x2 + w2 - x, y + h - y2, y2 + h2 - y) < 0.001
