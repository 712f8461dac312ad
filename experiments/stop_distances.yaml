# A football is rolled at several speeds. What do its stop distances say of crr and of the drag?
#     rollsweep fit experiments/stop_distances.yaml data/synthetic/stop_distances.csv
title: Rolling resistance and drag from stop distances
scene: incline
parameters:
  speed: {from: 1, to: 8, step: 1}  # `fit` takes the table's speeds instead
  radius: 11 cm
  mass: 430 g
  shape: shell
  crr: 0.05
  drag_coefficient: 0.3
fit:
  for: {crr: [0.01, 0.3], drag_coefficient: [0, 2]}
figures:
  - {name: distance, kind: line, x: speed, y: stop_distance}
