# Which rolling coefficient gives a heap of 18 degrees? Each seed gives an answer, and the summary
# gives their mean with its interval.
title: The rolling coefficient from an angle of repose
scene: heap
parameters:
  friction: 0.5
  seed: [1, 2, 3, 4]
solve:
  for: {crr: [0.05, 0.5]}
  until: {repose_angle: 18 deg}
