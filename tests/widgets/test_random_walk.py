"""`WALK_SEEDS="1 2 3" pytest` takes other walks."""

import asyncio
import os
import warnings

import pytest

from tests.widgets.walker import OPENINGS, Walker


@pytest.mark.parametrize("seed", map(int, os.environ.get("WALK_SEEDS", "0").split()))
@pytest.mark.parametrize("name", OPENINGS)
def test_a_random_walk_loses_no_point_and_shows_a_fresh_fit_or_a_cure(name, seed, tmp_path):
    opening, actions = OPENINGS[name]

    async def walk():
        walker, fitted = Walker(opening, seed, tmp_path), 0
        for _ in range(actions):
            walker.act()
            await asyncio.sleep(0.04 if walker.board.playing and fitted % 4 == 0 else 0)
            fitted += walker.check()
        walker.board.close()
        return fitted

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", RuntimeWarning)
        fitted = asyncio.run(walk())
    assert 0.4 * actions < fitted < actions
