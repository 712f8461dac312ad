# A plate is tilted about two axes, and steers a ball out along an arc and back. How does rolling
# resistance change its path?
title: A ball on a tilting plate
scene: custom
variables:
  lean: 2 deg
  period: 2 s
parameters:
  radius: 1 cm
  crr: [0, 0.005, 0.015]
  duration: 2 s
obstacles:
  - kind: box
    size: [30 cm, 30 cm, 1 cm]
    position: [0, 0, -5 mm]
    motion:
      - {turn: lean * cos(2 * pi * time / period), about: [0, 1, 0]}
      - {turn: 3 * lean * cos(4 * pi * time / period), about: [1, 0, 0]}
bodies:
  - {name: ball, position: [0, 0], velocity: [0, 0, 0]}
record: {every: 0.02 s}
figures:
  - {name: paths, kind: trajectory, x: ball_x, y: ball_y, color: crr}
