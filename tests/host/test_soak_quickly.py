"""A short run of the soak's second half, which has readings, alerts and restarts."""

from tests.soak import FullSoak, soak


def test_a_short_soak_with_faults_and_power_cuts(micropython):
    outcome = soak(micropython, 25_000, seed=1, kind=FullSoak)
    assert all(word in outcome for word in ("alerts", "restarts", "summaries"))
