# A ball rolls over 1 m of hard floor and onto a carpet. How far does it get?
title: From the floor onto a carpet
scene: custom
variables:
  carpet: [0.03, 0.06, 0.12]
parameters:
  speed: {from: 0.2, to: 1.6, step: 0.1}
  radius: 3 cm
  mass: 100 g
  crr: 0.01
obstacles:
  - {kind: plane}
  - {kind: box, size: [10, 2, 0.02], position: [6, 0, -0.01], crr: carpet}  # flush with the floor
start: [0, 0]
record: {every: 0.02 s}
figures:
  - {name: distance, kind: line, x: speed, y: stop_distance, color: carpet}
  - {name: speed, kind: trajectory, x: x, y: linear_speed, color: carpet, at: {speed: 1}}
