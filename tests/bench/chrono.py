"""One ball in Chrono, with the arguments and the output of trial.h."""

import sys
import time

import pychrono as chrono


def roll(
    radius: float, rolling_friction: float, speed: float, timestep: float, steps: int, remedy: bool
) -> list[float]:
    system = chrono.ChSystemNSC()
    system.SetCollisionSystemType(chrono.ChCollisionSystem.Type_BULLET)
    system.SetGravitationalAcceleration(chrono.ChVector3d(0, 0, -9.81))
    if remedy:
        system.SetSolverType(chrono.ChSolver.Type_BARZILAIBORWEIN)
        system.GetSolver().AsIterative().SetMaxIterations(200)
    material = chrono.ChContactMaterialNSC()
    material.SetFriction(1)
    material.SetRollingFriction(rolling_friction)

    ground = chrono.ChBodyEasyBox(40, 40, 1, 1000, False, True, material)
    ground.SetPos(chrono.ChVector3d(0, 0, -0.5))
    ground.SetFixed(True)
    ball = chrono.ChBodyEasySphere(
        radius, 3 / (4 * chrono.CH_PI * radius**3), False, True, material
    )
    ball.SetPos(chrono.ChVector3d(0, 0, radius))
    ball.SetPosDt(chrono.ChVector3d(speed, 0, 0))
    ball.SetAngVelParent(chrono.ChVector3d(0, speed / radius, 0))
    system.Add(ground)
    system.Add(ball)

    speeds = []
    for _ in range(steps):
        system.DoStepDynamics(timestep)
        speeds.append(ball.GetPosDt().x)
    return speeds


def main() -> None:
    radius, rolling_friction, speed, timestep = map(float, sys.argv[1:5])
    steps, repeats = map(int, sys.argv[5:7])
    start, quarter = time.perf_counter(), steps // 4
    for _ in range(repeats):
        speeds = roll(radius, rolling_friction, speed, timestep, steps, len(sys.argv) > 7)
    slowing = (speeds[quarter] - speeds[3 * quarter]) / (2 * quarter * timestep)
    print(time.perf_counter() - start, slowing)


if __name__ == "__main__":
    main()
