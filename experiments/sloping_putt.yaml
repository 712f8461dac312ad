# Which putts drop on a sloping green?
title: Which putts drop on a slope of 2 %?
scene: custom
parameters:
  radius: 21.3 mm
  crr: 0.086
  friction: 0.4
  incline: 2 %
  speed: {from: 1, to: 2.1, step: 0.05}
  heading: {from: 86 deg, to: 102 deg, step: 0.5 deg}
obstacles:  # the cup's floor, its wall, and the green round it
  - {kind: revolved, unit: mm, points: [[0, -100], [54, -100], [54, 0], [10000, 0]]}
start: [0, -1 m]
regions:
  - {name: cup, radius: 54 mm, height: 12 cm, position: [0, 0, -10 cm]}
figures:
  - {name: map, kind: heatmap, x: heading - 90 deg, y: speed, color: cup_visit, xlabel: aim uphill (°)}
