# Which pairs of sliding and rolling friction give the angle that was measured?
# The 20 degrees are an example: put your own angle in `contour`.
title: The pairs of values that give one angle of repose
scene: heap
parameters:
  friction: [0.2, 0.4, 0.7]
  crr: [0.1, 0.2, 0.4]
  seed: [1, 2, 3, 4]
figures:
  - {name: angle, kind: heatmap, x: crr, y: friction, color: repose_angle, contour: 20 deg}
