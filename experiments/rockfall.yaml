# How far does a boulder run out below a slope? It breaks loose in any orientation, tumbles down, and
# comes to rest on the level. No two falls are alike, so the answer is a spread of distances.
title: How far does a rockfall run out?
scene: custom
obstacles:
  - {kind: profile, points: [[-16, 14], [-8, 6], [-4, 2.2], [-2, 0.7], [0, 0.1], [2, 0], [4, 0], [8, 0], [40, 0]]}
bodies:
  - clump: [[0, 0, 0, 1], [0.9, 0.1, 0, 0.8], [-0.5, 0.7, 0.1, 0.7], [-0.3, -0.6, 0.4, 0.6]]
    position: [-14, 0]
    orientation: random
parameters:
  radius: 0.6 m  # of a ball of the same volume
  density: 2650
  friction: 0.6
  restitution: 0.3
  crr: 0.2  # the soil gives way
  spin_coefficient: 5 cm
  seed: {from: 1, to: 100, step: 1}
  timestep: 5 ms  # one fall is chaotic at any step, but the histogram is not
statistics: {summary: [final_x]}
figures:
  - {name: run_out, kind: histogram, x: final_x, xlabel: run-out from the foot of the slope (m)}
