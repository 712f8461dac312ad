# How short must a fixed timestep be? The deceleration is exact at any timestep, but the stop
# distance is short by v0 dt/2.
title: What the timestep changes
scene: incline
parameters:
  timestep: [20 ms, 10 ms, 5 ms, 2.5 ms, 1.25 ms, 0.625 ms]
  model: [clamped, constant]
statistics:
  convergence: {result: stop_distance, tolerance: 1e-3}
figures:
  - {name: convergence, kind: convergence, color: model}
  - {name: distance, kind: line, x: timestep, y: stop_distance, color: model}
  - {name: chatter, kind: line, x: timestep, y: residual_speed, color: model,
     xscale: log, yscale: log}
