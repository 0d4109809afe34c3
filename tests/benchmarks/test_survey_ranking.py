import pandas as pd
import pytest

from benchmarks.survey.ranking import by_cause, growth, judged

USUAL = {"interface": "fit", "detail": "", "variant": "c-svc", "kernel": "rbf", "status": "ok"}
USUAL |= {"form": "plain", "columns": 8, "rows": 5000}
USUAL |= dict.fromkeys(("seconds", "megabytes", "support", "peer_seconds"), float("nan"))


def table(*rows):
    return pd.DataFrame([USUAL | row for row in rows])


def across(variants, **fields):
    return [{"variant": variant, **fields} for variant in variants]


def test_a_cell_is_ranked_against_its_peer_or_else_its_neighbours():
    ranked = judged(
        table(
            *across("abc", seconds=0.1),
            *across("xy", seconds=1e-4, rows=50),
            {"variant": "too quick to feel", "seconds": 0.02, "rows": 50},
            {"variant": "well ahead of its peer", "seconds": 5.0, "peer_seconds": 50.0},
            {"variant": "behind its peer", "seconds": 0.1, "peer_seconds": 0.05},
            {"variant": "stopped", "seconds": 15.0, "status": "time-out"},
            {"variant": "refused", "status": "refused"},
            {"variant": "broken", "status": "error"},
        )
    )
    assert list(ranked.variant) == ["broken", "stopped", "behind its peer"]
    assert list(ranked.ratio[1:]) == pytest.approx([150, 6])


def test_a_gesture_is_not_blamed_for_a_slow_fit():
    ranked = judged(
        table(
            *across("abc", seconds=0.1),
            *across("ab", interface="slider", seconds=0.2),
            {"variant": "c", "interface": "slider", "seconds": 1.0},
            {"variant": "d", "seconds": 3.0},
            {"variant": "d", "interface": "slider", "seconds": 3.1},
        )
    )
    assert list(ranked.interface + " " + ranked.variant) == ["fit d", "slider c"]


def test_one_cause_takes_one_place_in_the_list():
    cells = table(
        *across("abcdefgh", seconds=0.1),
        *across("abc", kernel="poly", seconds=9.0),
        {"variant": "d", "kernel": "linear", "seconds": 2.0},
        *across("abc", interface="view", detail="duals", seconds=0.01),
        *across("ab", interface="view", detail="kkt", seconds=0.1),
    )
    groups = [
        (group.iloc[0].kernel, group.iloc[0].detail, len(group))
        for group in by_cause(judged(cells))
    ]
    assert groups == [("poly", "", 3), ("linear", "", 1), ("rbf", "kkt", 2)]


def test_a_fit_may_grow_with_rows_times_support_vectors_and_a_view_with_rows():
    view = {"interface": "view", "detail": "kkt"}
    steps = growth(
        table(
            *across("abc", seconds=0.1, support=1000, megabytes=10),
            {"variant": "a", "rows": 50_000, "seconds": 10.0, "support": 10_000, "megabytes": 90},
            {"variant": "b", "rows": 50_000, "seconds": 10.0, "support": 2000, "megabytes": 90},
            {"variant": "c", "rows": 50_000, "seconds": 1.0, "support": 2000, "megabytes": 900},
            {**view, "seconds": 0.01},
            {**view, "seconds": 1.0, "rows": 50_000},
        )
    ).set_index("variant")
    assert steps.need.to_dict() == {"a": 100, "b": 20, "c": 20, "c-svc": 10}
    assert set(steps.index[steps.is_slow]) == {"b", "c-svc"}
    assert set(steps.index[steps.is_large]) == {"c"}
