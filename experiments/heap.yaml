# Grains settle in a tube, which vanishes. How steep is the heap that they fall into?
title: A heap against the rolling coefficient
scene: heap
parameters:
  crr: [0.05, 0.1, 0.2, 0.4]
  seed: [1, 2, 3, 4]
record: {grains: true}
figures:
  - {name: angle, x: crr, y: repose_angle}
  - {name: height, x: crr, y: centre_height}
  - {name: side, kind: grains, panel: crr}
