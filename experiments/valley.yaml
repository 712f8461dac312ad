# A ball is let go on one side of a valley. How long does it swing, and where does it come to rest?
# It can stay wherever the slope is less than crr, so not only at the very bottom.
title: A ball swings to rest in a valley
scene: custom
obstacles:
  - kind: profile
    unit: cm
    points: [[-50, 15], [-40, 9.5], [-25, 3.5], [0, 0], [20, 3], [35, 9], [50, 16]]
start: [-0.42, 0]
parameters:
  radius: 2 cm
  mass: 100 g
  crr: [0.01, 0.03, 0.1]
  duration: 30 s
record: {every: 0.01 s}
figures:
  - {name: side, kind: trajectory, x: x, y: z, at: {crr: 0.03}}
  - {name: swings, kind: trajectory, x: time, y: x, color: crr}
