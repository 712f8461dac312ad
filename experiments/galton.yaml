# Where do balls leave a Galton board? They roll one at a time down a tilted board with eight
# staggered rows of pegs. Each starts a hair from the last, and ends somewhere else.
title: Where do balls leave a Galton board?
scene: custom
sample: {count: 400, method: sobol}
variables:
  miss: {from: -2 mm, to: 2 mm}
  pitch: 20 mm  # between the pegs of a row
parameters: {radius: 7 mm, crr: 0.005, friction: 0.1, restitution: 0.5, incline: 30, duration: 4 s,
             timestep: 1 ms}  # one ball is chaotic at any step, but the histogram is not
obstacles:
  - {kind: plane, restitution: 0}
  - {kind: post, radius: 2 mm, height: 15 mm, position: [pitch, -5 * pitch],
     repeat: [{count: 11, step: [0, pitch]}, {count: 2, step: [pitch, pitch / 2]}, {count: 4, step: [2 * pitch, 0]}]}
start: [0, miss]
regions:
  - {name: out, size: [2 cm, 30 cm, 3 cm], position: [8.5 * pitch + 1 cm, 0, 1 cm], removes: true}
statistics: {summary: [final_y]}  # eight tosses of a coin would give an sd of 28 mm
figures:
  - {name: bins, kind: histogram, x: final_y, bins: 9, xlim: [-90 mm, 90 mm], xlabel: place across the board (m)}
