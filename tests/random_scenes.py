"""Seeded scenes of bodies that give only the physics, and how far two runs of one are apart."""

import numpy as np

import meshes

G = 9.81


def pick(random, low, high):
    """Evenly in the logarithm."""
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def slide(random, r, v):
    parameters = dict(speed=v, slip=random.uniform(-1, 2), heading=random.uniform(-180, 180))
    parameters["incline"] = random.choice([0, random.uniform(-1, 1)])
    parameters["shape"] = random.choice(["sphere", "shell"])
    return "incline", parameters, ""


def bounce(random, r, v):
    body = f"[{{name: b, position: [0, 0, {r * pick(random, 1.5, 40)}]}}]"
    parameters = dict(speed=v * random.choice([0, 0.5]), slip=random.uniform(0, 1))
    return "custom", parameters, f"obstacles: [{{kind: plane}}]\nbodies: {body}\n"


def collision(random, r, v):
    parameters = dict(speed=v, gap=r * random.uniform(0.2, 2), mass_ratio=pick(random, 0.5, 2))
    return "collision", parameters, ""


def cut(random, r, v):
    place = [r * random.uniform(2.5, 6), r * random.uniform(-1.8, 1.8)]
    bodies = f"[{{name: b, position: [0, 0]}}, {{name: c, position: {place}}}]"
    parameters = dict(speed=v, ball_friction=random.choice([0, 0.06]))
    return "custom", parameters, f"obstacles: [{{kind: plane}}]\nbodies: {bodies}\n"


def cushion(random, r, v):
    ahead = r * random.uniform(3, 8)
    wall = random.choice(
        [
            f"{{kind: plane, position: [{ahead}, 0], normal: [-1, 0, 0]}}",
            f"{{kind: post, position: [{ahead}, 0], radius: {r * pick(random, 0.2, 1.5)}}}",
            f"{{kind: box, position: [{ahead}, 0, 0], size: [{r}, {40 * r}, {4 * r}]}}",
        ]
    )
    parameters = dict(speed=v, heading=random.uniform(-15, 15))
    return "custom", parameters, f"obstacles: [{{kind: plane}}, {wall}]\nstart: [0, 0]\n"


def ramp(random, r, v):
    parameters = dict(height=r * pick(random, 0.5, 10), incline=random.uniform(12, 35))
    parameters["shape"] = random.choice(["sphere", "shell", "cylinder", "hoop"])
    return "ramp", parameters, ""


def step(random, r, v):
    top = r * pick(random, 0.3, 5)
    box = f"{{kind: box, position: [0, 0, 0], size: [{4 * r}, {20 * r}, {2 * top}]}}"
    parameters = dict(speed=v * random.uniform(0.3, 1), heading=random.uniform(-30, 30))
    return "custom", parameters, f"obstacles: [{{kind: plane}}, {box}]\nstart: [0, 0]\n"


def belt(random, r, v):
    life = np.sqrt(r / G) * random.uniform(10, 40)
    plane = f"{{kind: plane, velocity: [{v}, 0, 0], starts: {life * random.uniform(0, 0.3)}}}"
    parameters = dict(speed=v / 2, heading=random.uniform(-180, 180), duration=life)
    return "custom", parameters, f"obstacles: [{plane}]\nstart: [0, 0]\n"


def turntable(random, r, v):
    out = r * random.uniform(2, 10)
    rate = 0.5 * v / out
    parameters = dict(duration=random.uniform(3, 15) / rate)
    plane = f"{{kind: plane, angular_velocity: [0, 0, {rate}]}}"
    return "custom", parameters, f"obstacles: [{plane}]\nstart: [{out}, 0]\n"


def valley(random, r, v):
    width = r * pick(random, 10, 40)
    xs = np.linspace(-width, width, 13)
    zs = random.uniform(0.2, 0.5) * xs**2 / width + 0.01 * width * np.sin(5 * xs / width)
    ground = f"{{kind: profile, points: {np.stack([xs, zs], axis=1).tolist()}}}"
    parameters = dict(speed=0.2 * v, heading=random.uniform(-60, 60))
    return "custom", parameters, f"obstacles: [{ground}]\nstart: [{-0.7 * width}, 0]\n"


def funnel(random, r, v):
    width = r * pick(random, 8, 25)
    corners = [[0, 0], [0.4 * width, 0], [2 * width, width * random.uniform(0.3, 1)]]
    parameters = dict(speed=0.4 * v, heading=random.uniform(60, 120))
    wall = f"{{kind: revolved, points: {corners}}}"
    return "custom", parameters, f"obstacles: [{wall}]\nstart: [{width}, 0]\n"


def chute(random, r, v):
    """A mesh with a few kinks, that runs out on the floor."""
    length = r * pick(random, 8, 30)
    rise, tilt = random.uniform(0.3, 0.6), random.uniform(0, 0.05)
    triangles = meshes.sheet(
        np.linspace(-length, 0, int(random.integers(2, 6))),
        np.array([-length, length]),
        lambda x, y: rise * x**2 / length + tilt * (y + length) + 0.2 * r,
    )
    obstacles = "[{kind: plane}, {kind: mesh, file: chute.obj}]"
    extra = f"obstacles: {obstacles}\nstart: [{-0.9 * length}, 0]\n"
    return "custom", dict(speed=0.1 * v), extra, meshes.obj(triangles)


KINDS = [slide, bounce, collision, cut, cushion, ramp, step, belt, turntable, valley, funnel, chute]


def random_scene(seed):
    """The text of an experiment, that of its mesh if it has one, and its radius."""
    random = np.random.default_rng(seed)
    radius = pick(random, 1e-3, 1)
    speed = np.sqrt(G * radius) * pick(random, 0.7, 4)
    scene, own, extra, *mesh = KINDS[seed % len(KINDS)](random, radius, speed)
    parameters = dict(
        radius=radius,
        density=2500,
        crr=pick(random, 0.02, 0.15),
        friction=random.uniform(0.2, 0.8),
        restitution=random.choice([0, random.uniform(0.1, 0.9), random.uniform(0.1, 0.9)]),
        duration=200 * np.sqrt(radius / G),
        settle=0,
    )
    lines = "".join(f"  {key}: {value}\n" for key, value in (parameters | own).items())
    return f"scene: {scene}\nparameters:\n{lines}{extra}", "".join(mesh), radius


LENGTHS = "stop_distance target_distance final_x final_y final_z c_x c_y".split()
SPEEDS = "final_speed impact_speed target_speed c_roll_speed".split()


def errors(results, limit, radius):
    """Of each result, as a share of it or of its natural scale."""
    scales = dict.fromkeys(LENGTHS, radius)
    scales |= dict.fromkeys(
        SPEEDS, max(limit.get("speed", np.float64(0)).item(), np.sqrt(G * radius) / 3)
    )
    scales |= dict(stop_time=np.sqrt(radius / G), c_roll_heading=np.degrees(1))
    found = {}
    for name, scale in scales.items():
        if name in limit:
            ours, theirs = results[name].item(), limit[name].item()
            if np.isnan(ours) != np.isnan(theirs):
                found[name] = np.inf
            elif not np.isnan(ours):
                found[name] = abs(ours - theirs) / max(abs(theirs), scale)
    return found
