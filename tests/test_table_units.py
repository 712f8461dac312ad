"""A column without a unit takes its neighbour's, and a table of a fit can have one column."""

import json

import numpy as np
import pytest

FIT = "parameters: {radius: 2 cm, speed: 1}\nfit: {for: {crr: [0.02, 0.2]}}\n"
CRR = 1.4 / (2 * 9.81 * 1.4)  # of a sphere that stops from 1 m/s in 1.4 m


def fit(rollsweep, table, experiment=FIT):
    paths = rollsweep.write("e.yaml", experiment), rollsweep.write("t.csv", table)
    done = rollsweep("fit", *paths, "--json", "--threads", "1")
    return json.loads(done.stdout), done.stdout + done.stderr


@pytest.mark.parametrize(
    "header", ["stop_distance (cm),stop_distance_error", "stop_distance,error (cm)"]
)
def test_a_value_and_its_error_share_a_unit(rollsweep, header):
    rows = "\n139,2\n140,2\n141,2\n"
    found, words = fit(rollsweep, header + rows)
    both, _ = fit(rollsweep, "stop_distance (cm),error (cm)" + rows)
    assert found["crr"] == pytest.approx(CRR, rel=5e-3)
    assert found["crr_high"] == both["crr_high"] < 1.05 * CRR
    assert "no unit; taking cm" in words


CUSTOM = (
    FIT + "scene: custom\nobstacles: [{kind: plane}]\nbodies: [{name: cue, position: [0, 0]}]\n"
)


def test_the_coordinates_of_a_place_share_a_unit(rollsweep):
    turned = CUSTOM.replace("speed: 1", "speed: 1, heading: 30")
    found, words = fit(rollsweep, "cue_x (cm),cue_y\n121.2,70.1\n121.3,69.9\n", turned)
    assert found["crr"] == pytest.approx(CRR, rel=5e-3) and "no unit; taking cm" in words


@pytest.mark.parametrize(
    "table",
    [
        "stop_distance\n1.39\n1.41\n",
        "Day 2\nStop distance (m)\n1,39\n1,41\n",
        "cue_distance\n139 cm\n141 cm\n",
    ],
)
def test_a_table_can_have_one_column(rollsweep, table):
    assert fit(rollsweep, table, CUSTOM)[0]["crr"] == pytest.approx(CRR, rel=5e-3)


def test_the_coordinates_of_a_track_share_a_unit(rollsweep):
    times = np.arange(0, 2, 0.05)
    ways = 100 * (times - 9.81 * CRR / 1.4 * times**2 / 2)
    rows = "".join(f"{t:.2f},{0.6 * way:.3f},{0.8 * way:.3f}\n" for t, way in zip(times, ways))
    path = rollsweep.write("t.csv", "t (s),x (cm),y\n" + rows)
    done = rollsweep("calibrate", path, "--radius", "2cm", "--json")
    assert json.loads(done.stdout)["crr"] == pytest.approx(CRR, rel=5e-3)
    assert "'y' has no unit" in done.stderr
