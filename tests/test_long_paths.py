"""Trajectories with far more samples than a figure has pixels."""

import resource
import tracemalloc

import numpy as np
import pytest
from rollsweep_figures.figures import draw
from rollsweep_figures.paths import COLUMNS, telling_points
from rollsweep_figures.results import Results
from rollsweep_figures.spec import FigureSpec


def twenty_paths(samples, sampled=False):
    speeds = "{from: 1, to: 2}" if sampled else "{from: 1, to: 2, count: 20}"
    return (
        f"parameters: {{model: none, speed: {speeds}, timestep: 1 ms, duration: {samples} ms}}\n"
        "record: {every: 1 ms}\nfigures: [{name: path, kind: trajectory, y: x, color: speed}]\n"
    ) + ("sample: {count: 20}" if sampled else "")


def test_thinning_keeps_every_spike_gap_and_end():
    x, y = np.arange(1e6), np.random.default_rng(1).normal(size=10**6)
    spikes = np.arange(1234, 800000, 5000)
    y[spikes] = np.resize([50, -50], spikes.size)
    y[500001], y[900000:] = np.nan, np.nan
    kept = telling_points(x, y)
    assert kept.size < 4.1 * COLUMNS and (np.diff(kept) > 0).all()
    assert {0, *spikes, 500000, 500001, 500002, 899999} <= set(kept)


def test_an_orbit_stays_round():
    angle = np.linspace(0, 200 * np.pi, 10**6)
    kept = telling_points(np.cos(angle), np.sin(angle))
    sagittas = 1 - np.cos(np.diff(angle[kept]) / 2)
    assert sagittas.max() < 2 / COLUMNS


@pytest.mark.parametrize("sampled", [False, True])
def test_a_figure_never_holds_all_the_samples(rollsweep, sampled):
    samples = 100000
    spec = FigureSpec("path", "trajectory", {}, x="time", y="x", color="speed")
    with Results(rollsweep.file(twenty_paths(samples, sampled))) as results:
        tracemalloc.start()
        axes = draw(results, spec).axes[0]
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        speeds = results.root.speed.values
    assert peak < 20 * samples * 2 * 8
    lines = axes.collections[0].get_segments() if sampled else [x.get_xydata() for x in axes.lines]
    for line, speed in zip(lines, speeds, strict=True):
        assert line[[0, -1], 0].tolist() == [0, 100]
        np.testing.assert_allclose(line[:, 1], speed * line[:, 0], rtol=1e-6)


@pytest.mark.long
def test_twenty_paths_of_a_million_samples_are_drawn_in_two_gigabytes(rollsweep):
    path = rollsweep.file(twenty_paths(999999))
    for command in ("plot", "report"):
        done = rollsweep(
            command, path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31,) * 2)
        )
        assert done.stderr == ""
