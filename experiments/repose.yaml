# Which sliding friction gives a heap of 20 degrees on a rough floor? Each seed gives an answer, and
# the summary gives their mean with its interval.
title: The friction from an angle of repose
scene: heap
parameters:
  crr: 0.3
  heap_floor: rough
  seed: [1, 2, 3, 4]
solve:
  for: {friction: [0.05, 0.6]}
  until: {repose_angle: 20 deg}
