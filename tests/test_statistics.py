"""Sampled sweeps, and statistics across a sweep."""

import json

import h5py
import numpy as np
import pytest
import xarray as xr
from conftest import ROOT, limit_file_size
from laws import deceleration, worst, worst_error
from scipy import linalg, stats

DRAG = """parameters:
  {radius: 2 cm, mass: 2.7 g, drag_coefficient: 0.5, crr: 0.01, speed: [2, 3, 4, 5, 6]}
"""
SPACE = """parameters:
  radius: {from: 0.1, to: 10, spacing: log}
  incline: {from: -1, to: 0}
  mass: {distribution: normal, mean: 2 kg, sd: 100 g}
  crr: {distribution: lognormal, mean: 0.04, sd: 0.01}
  shape: [sphere, hoop]
  duration: 20 ms
"""


def sampled(method, count=512, seed=1):
    return f"sample: {{method: {method}, count: {count}, seed: {seed}}}\n{SPACE}"


@pytest.mark.parametrize("method", ["sobol", "latin", "random"])
def test_samples_follow_their_distributions(rollsweep, method):
    data = xr.load_dataset(rollsweep.file(sampled(method)))
    assert data.deceleration.dims == data.radius.dims == data.coefficient.dims == ("world",)
    assert worst_error(data.deceleration, deceleration(data)) < 1e-6
    spread = np.sqrt(np.log(1 + 0.25**2))
    laws = {
        "radius": stats.loguniform(0.1, 10),
        "incline": stats.uniform(-1, 1),
        "mass": stats.norm(2, 0.1),
        "crr": stats.lognorm(spread, scale=0.04 * np.exp(-(spread**2) / 2)),
    }
    shares = np.array([law.cdf(data[name]) for name, law in laws.items()])
    assert worst(np.corrcoef(shares) - np.eye(4)) < 4 / np.sqrt(512)
    for share in shares:
        assert stats.kstest(share, "uniform").pvalue > 0.001
        if method != "random":  # one in each stratum
            assert sorted((share * 512).astype(int)) == list(range(512))


@pytest.mark.parametrize("method", ["sobol", "latin", "random"])
def test_threads_shards_and_resuming_give_the_same_sample_and_a_seed_another(rollsweep, method):
    text = sampled(method, 101) + "statistics: {sobol: {resamples: 100}}\nrecord: {every: 10 ms}"
    whole = rollsweep.file(text, "--threads", 1)
    assert rollsweep.file(text, "--threads", 16).read_bytes() == whole.read_bytes()
    rollsweep("merge", *(rollsweep.file(text, "--shard", f"{k}/3") for k in range(3)), "-o", "a.h5")
    assert (rollsweep.folder / "a.h5").read_bytes() == whole.read_bytes()
    command = ["run", rollsweep.write("b.yaml", text), "-o", "b.h5"]
    rollsweep(*command, code=1, preexec_fn=limit_file_size(100_000))
    assert "resuming" in rollsweep(*command).stderr
    assert (rollsweep.folder / "b.h5").read_bytes() == whole.read_bytes()
    other = xr.load_dataset(rollsweep.file(text, "--set", "sample.seed=2"))
    assert not np.isin(other.radius, xr.load_dataset(whole).radius).any()


def test_the_power_law_is_found_from_simulation_alone(rollsweep):
    path = rollsweep.file(
        "parameters: {coefficient: [1 mm, 5 mm], radius: [0.1, 0.2, 1], mass: [1, 100],"
        " incline: [-2, 0, 1], model: [viscous, clamped], duration: 0.1}"
    )
    law = xr.load_dataset(path, group="statistics")
    assert law.factor.values.tolist() == ["coefficient", "radius", "mass"]
    assert law.exponent.values == pytest.approx([1, -1, 0], abs=1e-9)
    assert np.exp(law.log_prefactor) == pytest.approx(9.81 / 1.4, rel=1e-9)
    assert "at incline=0 deg, model=clamped" in rollsweep("show", path).stdout


def test_a_power_law_holds_an_axis_near_its_default_or_where_its_file_did(rollsweep):
    path = rollsweep.file("parameters: {coefficient: [0, 2 cm, 5 cm], radius: [0.5, 1, 2]}")
    assert "\n  at coefficient=0.02 m\n" in rollsweep("show", path).stdout
    with h5py.File(path, "r+") as file:
        resolved = json.loads(file.attrs["resolved"])
        resolved["statistics"]["power_law"]["at"]["coefficient"] = 0.05
        file.attrs["resolved"] = json.dumps(resolved)
    assert "\n  at coefficient=0.05 m\n" in rollsweep("show", path).stdout


def test_one_factor_agrees_with_scipy(rollsweep):
    path = rollsweep.file(sampled("random", 700) + "statistics: {power_law: {factors: [crr]}}")
    data, law = xr.load_dataset(path), xr.load_dataset(path, group="statistics").sel(factor="crr")
    line = stats.linregress(np.log(data.crr), np.log(data.deceleration))
    ours = [law.exponent, law.exponent_stderr, law.log_prefactor, law.log_prefactor_stderr]
    assert ours == pytest.approx(
        [line.slope, line.stderr, line.intercept, line.intercept_stderr], rel=1e-9
    )
    assert law.power_law_r2 == pytest.approx(line.rvalue**2, rel=1e-9)
    interval = stats.t.interval(0.95, 698, line.slope, line.stderr)
    assert [law.exponent_low, law.exponent_high] == pytest.approx(interval, rel=1e-9)


def test_several_factors_agree_with_scipy(rollsweep):
    path = rollsweep.file(sampled("latin", 700) + "statistics: {power_law: {}}")
    data, law = xr.load_dataset(path), xr.load_dataset(path, group="statistics")
    design = np.column_stack([np.ones(700), *(np.log(data[name]) for name in law.factor.values)])
    found, misfit, _, _ = linalg.lstsq(design, np.log(data.deceleration))
    errors = np.sqrt(misfit / 696) * linalg.norm(linalg.pinv(design), axis=1)
    np.testing.assert_allclose(law.exponent, found[1:], rtol=1e-9)
    np.testing.assert_allclose(law.exponent_stderr, errors[1:], rtol=1e-9)
    assert "leaves out incline, shape" in rollsweep("show", path).stdout


def test_sobol_indices_of_a_product(rollsweep):
    """a is f times 1/r, whose indices follow from the two means and variances."""
    path = rollsweep.file(
        "sample: {count: 2048}\nstatistics: {sobol: {}}\nparameters: {duration: 15 ms,"
        " coefficient: {from: 1 mm, to: 9 mm}, radius: {from: 0.1, to: 0.5},"
        " mass: {from: 1, to: 9}}"
    )
    indices = xr.load_dataset(path, group="statistics")
    of_f, of_r = (8**2 / 12) / 5**2, 20 / (np.log(5) / 0.4) ** 2 - 1
    variance = of_f + of_r + of_f * of_r
    assert indices.sobol_first.values == pytest.approx(
        np.array([of_f, of_r, 0]) / variance, abs=0.02
    )
    assert indices.sobol_total.values == pytest.approx(
        [1 - of_r / variance, 1 - of_f / variance, 0], abs=0.02
    )
    assert "Sobol indices of deceleration" in rollsweep("show", path).stdout


def test_stop_distance_converges_with_order_one(rollsweep):
    path = rollsweep.file(
        "parameters: {speed: [1, 2], timestep: [2 ms, 10 ms, 1 ms, 5 ms], crr: [0.04, 0.1]}"
    )
    data, found = xr.load_dataset(path), xr.load_dataset(path, group="statistics")
    distance = data.speed**2 / (2 * deceleration(data))
    # The last partial step adds up to a dt^2 / 8, which is 3e-6 m here.
    assert worst(found.convergence_order - 1) < 0.005
    assert worst(found.extrapolated - distance) < 1e-5
    needed = 1e-3 * distance / (data.speed / 2)
    assert worst_error(found.needed_timestep, needed) < 0.005
    largest = data.timestep.where(data.timestep <= needed).max("timestep")
    assert (
        found.largest_timestep.values.tolist() == largest.transpose("speed", "crr").values.tolist()
    )
    assert "speed=2 m/s, crr=0.1" in rollsweep("show", path).stdout


@pytest.mark.parametrize(
    "text, cause",
    [
        ("parameters: {mass: {distribution: normal, mean: 1, sd: 1}}", "needs a sampled sweep"),
        ("statistics: {sobol: {}}", "need a sampled sweep"),
        ("sample: {count: 8}", "nothing to sample"),
        ("sample: {count: 0}", "whole number from 1"),
        ("sample: {count: 8, method: halton}", "unknown method"),
        ("{sample: {count: 8}, parameters: {mass: {from: 2, to: 1}}}", "'from' below 'to'"),
        ("{sample: {count: 8}, parameters: {mass: {distribution: normal, mean: 1}}}", "needs 'sd'"),
        ("statistics: {convergence: {}}", "three or more timesteps"),
        ("statistics: {power_law: {factors: [mass]}}", "not an axis"),
        ("figures: [{name: a, kind: sobol}]", "a sobol figure needs"),
    ],
)
def test_refusals(rollsweep, text, cause):
    rollsweep.write("a.yaml", text)
    message = rollsweep.refusal("check", "a.yaml")
    assert message.startswith("a.yaml:1: ") and cause in message


@pytest.mark.unsanitized
def test_figures_of_a_sampled_sweep(rollsweep):
    figures = """record: {every: 10 ms}
statistics: {sobol: {}}
figures:
  - {name: a, x: crr, y: deceleration, color: shape}
  - {name: b, kind: heatmap, x: shape, y: radius, color: status}
  - {name: c, kind: trajectory, color: mass}
  - {name: d, kind: sobol}
  - {name: e, kind: power_law}
  - {name: f, kind: heatmap, x: radius, y: shape, color: creep}
"""
    done = rollsweep("plot", rollsweep.file(sampled("sobol", 16) + figures), "--format", "png")
    assert done.stderr == "" and len(done.stdout.splitlines()) == 6


def drawn_axis(path, name):
    return json.loads(xr.load_dataset(path).resolved)["parameters"][name]


@pytest.mark.parametrize(
    "name, mean, sd, expected",
    [
        ("crr", "0.08", "10 %", 0.008),
        ("crr", "8 %", "1 %", 0.01),
        ("radius", "2 cm", "5%", 0.001),
        ("incline", "-2 deg", "10 %", 0.2),
        ("crr", "0.08", "spread", 0.008),
        ("radius", "2 cm", "spread", 0.002),
    ],
)
def test_an_sd_in_per_cent_is_a_share_of_the_mean(rollsweep, name, mean, sd, expected):
    path = rollsweep.file(
        "variables: {spread: 10 %}\n" * (sd == "spread")
        + "sample: {count: 128}\nparameters:\n  duration: 0.01\n  timestep: 5 ms\n"
        f"  {name}: {{distribution: normal, mean: {mean}, sd: {sd}}}"
    )
    assert xr.load_dataset(path)[name].std() == pytest.approx(expected, rel=0.05)
    assert rollsweep("verify", path).stdout.startswith("bit-identical")
    assert "bare number" not in xr.load_dataset(path).findings


def test_a_released_file_keeps_the_draws_of_its_sd_in_per_cent(rollsweep):
    path = ROOT / "tests/formats/0.3-spread.h5"
    rollsweep.write("a.yaml", rollsweep("show", path, "--experiment").stdout)
    rollsweep("run", "a.yaml", "-o", "a.h5")
    rollsweep("merge", path, "-o", "b.h5")
    for name in ("a.h5", "b.h5"):
        again, stored = xr.load_dataset(rollsweep.folder / name), xr.load_dataset(path)
        for axis in ("crr", "friction"):
            assert drawn_axis(rollsweep.folder / name, axis)["sd"] == 0.1
            np.testing.assert_array_equal(again[axis], stored[axis])


@pytest.mark.parametrize(
    "text, is_shown",
    [
        ("parameters: {crr: [0.1, 0.2, 0.4]}", True),
        ("parameters: {crr: [0.1, 0.4], mass: [1, 2]}", False),
        (DRAG, False),
        (DRAG + "statistics: {power_law: {}}", True),
    ],
)
def test_a_power_law_is_shown_only_if_it_is_asked_for_or_fits(rollsweep, text, is_shown):
    path = rollsweep.file(text)
    rollsweep("report", path)
    page = path.with_suffix(".html").read_text()
    assert (
        ("Power law of" in page) == ("power law of" in rollsweep("show", path).stdout) == is_shown
    )
    assert (
        "power_law" in json.loads(rollsweep("show", path, "--json").stdout)["statistics"]
    ) == is_shown
    assert "By residual speed" not in page
