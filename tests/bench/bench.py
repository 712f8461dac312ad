"""Speed and memory, as ratios within one run. Usage: bench.py BUILD [PART...]

Rivals take turns, and each is judged by its fastest turn: other load only ever adds time.
"""

import csv
import functools
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from pathlib import Path

import h5py
import liggghts_drum
import liggghts_heap
import liggghts_silo
import numpy as np
from judging import judge
from liggghts_heap import Run

sys.path.insert(0, str(Path(__file__).parent.parent))
from boxes import box_of_balls  # noqa: E402
from oversized import PAST_LIMITS  # noqa: E402

BUILD = Path(sys.argv[1]).resolve()
SCRATCH = tempfile.TemporaryDirectory(dir=BUILD)
FOLDER = Path(SCRATCH.name)
TURNS = 15


def experiment(name, parameters, extra="", timestep="5 ms"):
    """Unless it is about the choice of a step, each rival takes the same steps. Grains choose."""
    timestep = "auto" if re.search("scene: (heap|drum|hopper)", extra) else timestep
    own = "" if "timestep" in parameters else f"timestep: {timestep}, "
    (FOLDER / f"{name}.yaml").write_text(f"parameters: {{{own}{parameters}}}\n{extra}")
    return name


def masses(count):
    return f"mass: {{from: 1, to: 2, count: {count}}}"


def sweep(name, threads, *options, output="out.h5"):
    paths = [FOLDER / f"{name}.yaml", "-o", FOLDER / output]
    return [BUILD / "rollsweep", "run", *paths, "-q", "-j", threads, *(options or ["--force"])]


def start(command, **options):
    return subprocess.Popen([str(word) for word in command], text=True, **options)


def output_of(*command):
    return start(command, stdout=subprocess.PIPE).communicate()[0]


def seconds(*commands):
    """Until all have ended."""
    begin = time.perf_counter()
    for child in [start(command, stdout=subprocess.DEVNULL) for command in commands]:
        assert child.wait() == 0
    return time.perf_counter() - begin


def race(rivals, turns=TURNS):
    times = [{name: seconds(*commands) for name, commands in rivals.items()} for _ in range(turns)]
    return {name: min(turn[name] for turn in times) for name in rivals}


def cpu_seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def last_results():
    table = output_of(BUILD / "rollsweep", "export", FOLDER / "out.h5")
    return list(csv.DictReader(table.splitlines()))


def steps_of(name):
    seconds(sweep(name, 2))
    return sum(int(row["steps"]) for row in last_results())


def seconds_and_megabytes(command):
    child = start(["/usr/bin/time", "-f", "%e %M", *command], stderr=subprocess.PIPE)
    elapsed, kilobytes = child.communicate()[1].split()[-2:]
    return float(elapsed), int(kilobytes) * 1024 / 1e6


def loop(kind, worlds, steps):
    return [BUILD / "bench/loops", kind, worlds, steps // worlds]


def speed():
    """One thread, with the fit and the output, against plain ODE loops of as many steps"""
    worlds = 1500
    name = experiment("speed", masses(worlds))
    steps = steps_of(name)
    rivals = {kind: [loop(kind, worlds, steps)] for kind in ("baseline", "floor", "lean-floor")}
    times = race({**rivals, "rollsweep": [sweep(name, 1)]})
    for rival, taken in times.items():
        print(f"  {rival:11} {steps / taken:11,.0f} steps/s {worlds / taken:7,.0f} worlds/s")
    judge("steps/s over the baseline's", times["baseline"] / times["rollsweep"], least=1.3)
    judge("time per step over the floor's", times["rollsweep"] / times["floor"], most=1.15)


def threads():
    """Two threads over one; beside it, two separate processes, which is all the machine gives"""
    durations = [60 if i % 100 == 50 else 0.6 for i in range(400)]
    uneven = [round(duration + i * 1e-6, 6) for i, duration in enumerate(durations)]
    for name in [
        experiment("even", masses(2000)),
        experiment("uneven", f"model: none, {masses(16)}, duration: {uneven}"),
        experiment("recorded", masses(2000), "record: {every: 0.05}"),
    ]:
        pair = [sweep(name, 1), sweep(name, 1, output="other.h5")]
        times = race({"one": [sweep(name, 1)], "two": [sweep(name, 2)], "pair": pair})
        judge(name, times["one"] / times["two"], least=1.85)
        print(f"    two processes: {2 * times['one'] / times['pair']:.3g}")


def scale():
    """Many worlds of 20 steps, and one long world"""
    small, large = (experiment(f"n{n}", f"{masses(n)}, duration: 0.1") for n in (10**5, 10**6))
    turns = [[seconds_and_megabytes(sweep(name, 2)) for name in (small, large)] for _ in range(3)]
    (small_time, small_memory), (large_time, large_memory) = map(min, zip(*turns))
    print(f"  100,000 worlds: {small_time} s, {small_memory:.0f} MB; 1,000,000: {large_time} s")
    judge("MB for 1,000,000 worlds", large_memory, most=100)
    judge("time for ten times the worlds", large_time / small_time, most=11)
    for duration in (500, 50000):
        name = experiment("long", f"model: none, duration: {duration}", "record: {every: 5 ms}")
        memory = seconds_and_megabytes(sweep(name, 1))[1]
        judge(f"MB for {duration * 200:,} recorded steps", memory, most=100)


def summary():
    """A million worlds of 20 steps, with a summary of three outcomes and without"""
    drawn = "duration: 0.1, speed: {distribution: normal, mean: 1, sd: 0.1}"
    sample = "sample: {count: 1000000}\noutcomes: {a: distance > 0.1, b: distance, c: speed}\n"
    names = [
        experiment("summarised", drawn, sample),
        experiment("plain", drawn, sample + "statistics: {summary: []}"),
    ]
    (time_with, memory), (time_without, _) = (seconds_and_megabytes(sweep(n, 2)) for n in names)
    print(f"  {time_with} s with it, and {time_without} s without")
    judge("MB", memory, most=200)
    judge("time over that without", time_with / time_without, most=1.2)


def kills():
    """kill -9 at 20 random moments"""
    name = experiment("kills", masses(30000), "record: {every: 0.5}")
    unbroken = seconds(sweep(name, 2, output="unbroken.h5"))
    moments, spent, command = random.Random(1), 0, sweep(name, 2, "-q", output="killed.h5")
    for _ in range(20):
        child, moment = start(command, stderr=subprocess.DEVNULL), moments.uniform(0, unbroken / 16)
        time.sleep(moment)
        child.kill()
        child.wait()
        spent += moment
    begin = time.perf_counter()
    said = start(command, stderr=subprocess.PIPE).communicate()[1]
    spent += time.perf_counter() - begin
    same = (FOLDER / "killed.h5").read_bytes() == (FOLDER / "unbroken.h5").read_bytes()
    print(f"  last start: {said.strip()}\n  the file is {'identical' if same else 'DIFFERENT'}")
    judge("seconds lost per kill", max(0, spent - unbroken) / 20, most=5)


def refusals():
    """The slowest and largest refusal of a file past a limit"""
    costs = []
    for text in PAST_LIMITS.values():
        (FOLDER / "past.yaml").write_text(text)
        costs.append(seconds_and_megabytes(sweep("past", 1)))
    judge("seconds", max(cost[0] for cost in costs), most=1)
    judge("MB", max(cost[1] for cost in costs), most=100)


def models():
    """Time per step, over that of `none`"""
    listed = re.findall(r"^  (\w+)", output_of(BUILD / "rollsweep", "help", "models"), re.M)
    names = [experiment(model, f"model: {model}, duration: 3, {masses(1000)}") for model in listed]
    times = race({name: [sweep(name, 1)] for name in names})
    for name in names:
        print(f"  {name:9} {times[name] / times['none']:.2f}")


def grains():
    """A heap of 5,000 grains against one of 500, in tubes of the same proportions"""
    costs, megabytes = {}, {}
    for count in (500, 5000):
        tube = f"tube_radius: {45 * (count / 500) ** (1 / 3):.0f} mm"
        name = experiment(f"grains{count}", f"count: {count}, {tube}", "scene: heap")
        peak = FOLDER / "peak.txt"
        command = ["/usr/bin/time", "-f", "%M", "-o", peak, *sweep(name, 1)]
        taken = min(cpu_seconds(command) for _ in range(2))
        steps = int(last_results()[0]["steps"])
        costs[count], megabytes[count] = taken / steps, int(peak.read_text()) * 1024 / 1e6
        print(f"  {count:5,} grains: {steps:,} steps in {taken:.3g} s of CPU time")
    judge("time per step for ten times the grains", costs[5000] / costs[500], most=20)
    judge("MB for 5,000 grains", megabytes[5000], most=200)


def crowds():
    """A step of 50,000 grains against one of 5,000, in beds of the same depth that cannot sleep"""
    counts, durations = (5000, 50000), (0.15, 0.21)  # 30 steps apart, after the bed has fallen
    peak, rivals = FOLDER / "peak.txt", {}
    for count in counts:
        bed = f"count: {count}, tube_radius: {140 * (count / 5000) ** 0.5:.0f} mm, sleep: off"
        for duration in durations:
            settings = f"timestep: 2 ms, duration: {duration}, iterations: 14, outlet_radius: 1 mm"
            name = experiment(f"crowd{len(rivals)}", f"{bed}, {settings}", "scene: hopper")
            rivals[count, duration] = [["/usr/bin/time", "-f", "%M", "-o", peak, *sweep(name, 1)]]
    times = race(rivals, turns=3)
    costs = [(times[count, durations[1]] - times[count, durations[0]]) / 30 for count in counts]
    for count, cost in zip(counts, costs):
        print(f"  {count:6,} grains: {cost:.3g} s for a step")
    judge("time per step for ten times the grains", costs[1] / costs[0], most=14)
    judge("MB for 50,000 grains", int(peak.read_text()) * 1024 / 1e6, most=300)


def idle():
    """What takes no part costs nothing: grains that wait, far obstacles, and balls on one belt"""
    fill = "fill: {radius: 25 mm, height: 2 cm, position: [0, 0, 2 cm]}"
    pour = f"obstacles: [{{kind: plane, position: [0, 0, -1]}}]\ngrains: [{{rate: 0.1, {fill}}}]\n"
    pour += "regions: [{name: out, size: [1, 1, 0.01], removes: true}]"
    grid = [(i % 16 / 10, i // 16 / 10) for i in range(256)]
    posts = [f"{{kind: post, radius: 0.005, position: [{x + 1}, {y}]}}, " for x, y in grid]
    bed = "{kind: plane}]\ngrains: [{fill: {radius: 0.1, height: 0.1}}]"
    balls = (
        "}]\nbodies: [" + ", ".join(f"{{position: [{x}, {y}], speed: 1}}" for x, y in grid) + "]"
    )
    rolls = "radius: 0.01, crr: 0.001, duration: 5"
    rivals = {
        "few": ("radius: 2 mm, count: 5000, timestep: 1 ms", pour),
        "many": ("radius: 2 mm, count: 50000, timestep: 1 ms", pour),
        "bare": ("timestep: auto", "obstacles: [" + bed),
        "posts": ("timestep: auto", "obstacles: [" + "".join(posts[:255]) + bed),
        "floor": (rolls, "obstacles: [{kind: plane" + balls),
        "belt": (rolls, "obstacles: [{kind: plane, velocity: [0.3, 0, 0], stays: true" + balls),
    }
    names = [
        experiment(name, own, "scene: custom\n" + rest) for name, (own, rest) in rivals.items()
    ]
    times = race({name: [sweep(name, 1)] for name in names}, turns=3)
    judge("time of a pour of ten times the grains", times["many"] / times["few"], most=12)
    judge("time of a bed with 255 far posts, over none", times["posts"] / times["bare"], most=1.3)
    judge("time of 256 balls on a belt, over a floor", times["belt"] / times["floor"], most=3)


MARBLES = "radius: 8 mm, crr: 0.02, restitution: 0.9, gap: 5 cm"
BILLIARDS = "radius: 28.6 mm, crr: 0.01, friction: 0.2, restitution: 0.95"
FLOOR = "scene: custom\nobstacles: [{kind: plane}]\n"
WITH_IMPACTS = {
    "marbles": (MARBLES, "scene: collision"),
    "cuts": (BILLIARDS, FLOOR + "bodies: [{position: [0, 0]}, {position: [0.1, 0.03]}]"),
    "bounces": ("radius: 8 mm, restitution: 0.6", FLOOR + "start: [0, 0, 0.06]"),
}


def speeds(count):
    return f"speed: {{from: 0.2, to: 0.5, count: {count}}}"


def ends_of(name, timestep):
    seconds(sweep(name, 2, "--force", "--set", f"timestep={timestep}"))
    return [float(row[key]) for row in last_results() for key in ("stop_time", "stop_distance")]


def auto():
    """Time over that at 5 ms, or with impacts, at the longest fixed step that is within 0.5 %"""
    rolls = "radius: [2 mm, 2 cm, 0.5 m], crr: [0.01, 0.04, 0.15], speed: {from: 0.1, "
    rolls += "to: 2, count: 100}"
    ours, fixed = experiment("ours", rolls, timestep="auto"), experiment("fixed", rolls)
    times = race({name: [sweep(name, 1)] for name in (ours, fixed)}, turns=5)
    judge("plain rolls", times[ours] / times[fixed], most=1.5)
    for name, (parameters, extra) in WITH_IMPACTS.items():
        few = experiment("few", f"{parameters}, settle: 0, {speeds(4)}", extra)
        limit, step = ends_of(few, 4e-6), 0.005
        while max(abs(a / b - 1) for a, b in zip(ends_of(few, step), limit)) > 0.005:
            step /= 2**0.5
        for rival, timestep in (ours, "auto"), (fixed, step):
            experiment(rival, f"{parameters}, settle: 0, {speeds(40)}", extra, timestep)
        times = race({name: [sweep(name, 1)] for name in (ours, fixed)}, turns=3)
        judge(f"{name}, against {step * 1000:.2g} ms", times[ours] / times[fixed], most=4)


def estimates():
    """What `check` says, over what it takes"""
    texts = {scene: f"scene: {scene}" for scene in ("heap", "drum", "hopper")}
    texts["rolls"] = f"parameters: {{{speeds(20000)}}}"
    for name, (parameters, extra) in WITH_IMPACTS.items():
        texts[name] = f"parameters: {{{parameters}, {speeds(1000)}}}\n{extra}"
    for name, text in {"box": box_of_balls(50, "timestep: 5 ms"), **texts}.items():
        (FOLDER / f"{name}.yaml").write_text(text)
        said = output_of(BUILD / "rollsweep", "check", FOLDER / f"{name}.yaml")
        ratio = float(re.search(r"estimated (\S+) s on", said)[1]) / (
            taken := seconds(sweep(name, 2))
        )
        judge(f"{name}: the factor by which it is off", max(ratio, 1 / ratio), most=3)
        if name == "box":
            judge("box: seconds for 1,000 steps of 50 balls", taken, most=2)


def our_world(scene, parameters):
    """Its results, its CPU time and its last grains."""
    name = experiment("dem", parameters, f"scene: {scene}\nrecord: {{grains: true}}")
    taken = cpu_seconds(sweep(name, 1))
    with h5py.File(FOLDER / "out.h5") as file:
        grains = np.column_stack([file["grains"][part] for part in ("x", "y", "z", "radius")])
    return last_results()[0], taken, grains


def our_column(scene, seed, found):
    return our_world(scene, f"seed: {seed}, duration: {0.99 * float(found['release_time'])}")[2]


Side = namedtuple("Side", "result cpu_seconds mean_overlap deepest_overlap")


def side_of(name, runs, unit):
    """Means over the seeds."""
    rows = [(run.result, run.cpu_seconds, *liggghts_heap.overlaps(run.grains)) for run in runs]
    side = Side(*np.mean(rows, axis=0))
    line = f"  {name:18} {side.cpu_seconds:5.3g} s, {side.result:.3g} {unit}, overlaps of"
    line += f" {side.mean_overlap:.2%} and at most {side.deepest_overlap:.1%}"
    flowing = [liggghts_heap.overlaps(run.flowing) for run in runs if run.flowing is not None]
    if flowing:
        line += "; in the flow, {:.2%} and {:.1%}".format(*np.mean(flowing, axis=0))
    print(line)
    return side


def race_dem(our_run, their_run, unit, seeds):
    """Against LIGGGHTS at 20 MPa, and then at our mean overlap. Returns the three sides."""
    seeds = range(1, seeds + 1)
    runs = [(our_run(seed), their_run(seed, liggghts_heap.SOFTENED)) for seed in seeds]
    names = "rollsweep", "LIGGGHTS, 20 MPa"
    ours, usual = (side_of(name, side, unit) for name, side in zip(names, zip(*runs)))
    # Hertz's overlap goes as the modulus to the power -2/3.
    modulus = liggghts_heap.SOFTENED * (usual.mean_overlap / ours.mean_overlap) ** 1.5
    runs = [their_run(seed, modulus) for seed in seeds]
    equal = side_of(f"LIGGGHTS, {modulus / 1e6:.2g} MPa", runs, unit)
    for softness, side in ("20 MPa", usual), ("equal overlap", equal):
        print(f"  speed over LIGGGHTS's at {softness}: {side.cpu_seconds / ours.cpu_seconds:.2f}")
    return ours, usual, equal


@functools.cache
def our_heap(seed):
    """The run, and how long it simulated."""
    found, taken, _ = our_world("heap", f"seed: {seed}")
    height = float(found["centre_height"]) / liggghts_heap.RADIUS
    return Run(height, taken, our_column("heap", seed, found)), float(found["stop_time"])


def their_heap(seed, modulus):
    collapse = our_heap(seed)[1] - liggghts_heap.SETTLING
    found = liggghts_heap.heap(seed=seed, modulus=modulus, collapse=collapse)
    return Run(found["centre_height"], found["cpu_seconds"], found["column"])


def heap():
    """The default heap, until ours is at rest, against LIGGGHTS; overlaps are the column's"""
    ours, usual, theirs = race_dem(lambda seed: our_heap(seed)[0], their_heap, "radii", seeds=4)
    judge("CPU time over LIGGGHTS's at 20 MPa", ours.cpu_seconds / usual.cpu_seconds, most=1)
    judge("difference of the heights", abs(ours.result / theirs.result - 1), most=0.07)


def silo():
    """2.6 s of the default hopper, against LIGGGHTS; overlaps are the settled column's"""
    flow = 2

    def our_run(seed):
        found, taken, _ = our_world(
            "hopper", f"seed: {seed}, duration: {liggghts_heap.SETTLING + flow}"
        )
        in_flow = float(found["release_time"]) + liggghts_silo.FLOWING
        flowing = our_world("hopper", f"seed: {seed}, duration: {in_flow}")[2]
        column = our_column("hopper", seed, found)
        return Run(float(found["discharge_rate"]), taken, column, flowing[flowing[:, 2] > 0])

    def their_run(seed, modulus):
        return liggghts_silo.discharge(liggghts_silo.SILOS[0], seed, 1, flow, modulus)

    ours, _, theirs = race_dem(our_run, their_run, "kg/s", seeds=2)
    judge("speed at equal overlap", theirs.cpu_seconds / ours.cpu_seconds, least=1.5)
    judge("deepest overlap over its", ours.deepest_overlap / theirs.deepest_overlap, most=1.5)
    judge("difference of the rates", abs(ours.result / theirs.result - 1), most=0.12)


def drum():
    """A drum of 300 grains for 3 s, against LIGGGHTS; overlaps are those at the end"""

    def our_run(seed):
        found, taken, grains = our_world("drum", f"seed: {seed}, {liggghts_drum.PARAMETERS}")
        return Run(float(found["dynamic_angle"]), taken, grains)

    def their_run(seed, modulus):
        return liggghts_drum.drum(seed=seed, modulus=modulus)

    ours, usual, theirs = race_dem(our_run, their_run, "degrees", seeds=4)
    judge("speed over LIGGGHTS's at 20 MPa", usual.cpu_seconds / ours.cpu_seconds, least=2.5)
    gap = max(abs(ours.result - side.result) for side in (usual, theirs))
    judge("difference of the angles, in degrees", gap, most=2)


def glass():
    """The default heap against LIGGGHTS with grains as stiff as glass, which takes minutes"""
    ratio = their_heap(1, liggghts_heap.GLASS).cpu_seconds / our_heap(1)[0].cpu_seconds
    judge("LIGGGHTS's CPU time over rollsweep's", ratio, least=50)


def engines():
    """Other engines on the same ball: time per step over the baseline's, and deceleration error"""
    worlds, steps = 100, 6000
    ball = [0.5, 0.02, 10, 0.005, steps]
    trials = {engine: [BUILD / "bench" / engine, *ball, worlds] for engine in ("bullet", "mujoco")}
    name = experiment("far", f"speed: 10, duration: 30, {masses(worlds)}")
    baseline = loop("baseline", worlds, worlds * steps)
    rivals = {"baseline": baseline, "rollsweep": sweep(name, 1), **trials}
    times = race({rival: [command] for rival, command in rivals.items()}, turns=5)
    for rival, taken in times.items():
        error = ""
        if rival in trials:
            measured = output_of(BUILD / "bench" / rival, 0.5, 0.02, 1, 0.005, 600, 1).split()[1]
            error = f"  error {float(measured) / (9.81 * 0.04 / 1.4) - 1:.1e}"
        print(f"  {rival:10} {taken / times['baseline']:5.2f}{error}")

    roll = Path(__file__).parent.parent.parent / "data/rolls/carom-1.csv"
    found = json.loads(
        output_of(BUILD / "rollsweep", "calibrate", roll, "--radius=30.75mm", "--json")
    )
    for engine in trials:
        ball = [0.03075, found["engines"][engine]["value"], 0.25, 0.002, 2000, 1]
        ratio = float(output_of(BUILD / "bench" / engine, *ball).split()[1]) / found["deceleration"]
        judge(f"{engine}'s error with the calibrated value", abs(ratio - 1), most=0.01)


def reuse():
    """A sweep that has grown by a tenth, with --reuse and without"""
    old, new = (
        experiment(f"upto{count}", f"mass: {{from: 1, to: {count}, step: 1}}")
        for count in (2000, 2200)
    )
    seconds(sweep(old, 2, output="old.h5"))
    grown = sweep(new, 2, "--force", "--reuse", FOLDER / "old.h5")
    times = race({"fresh": [sweep(new, 2)], "grown": [grown]}, turns=5)
    judge("time over a fresh run's", times["grown"] / times["fresh"], most=0.33)


USUAL = ["speed", "threads", "scale", "kills", "refusals", "models", "grains", "crowds"]
USUAL += ["idle", "auto", "estimates", "reuse", "summary"]

with SCRATCH:
    for part in sys.argv[2:] or USUAL:
        print(f"{part}: {globals()[part].__doc__}", flush=True)
        globals()[part]()
