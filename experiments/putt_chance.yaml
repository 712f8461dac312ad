# Where should a shaky putter aim on a sloping green? Each aim gets the same putts, whose speed and
# direction scatter, so the curve of the chance is smooth.
title: Where should a shaky putter aim on a slope of 2 %?
scene: custom
sample: {count: 256, over: [speed, miss]}
variables:
  aim: {from: -2 deg, to: 10 deg, step: 1 deg}  # uphill of the cup
  miss: {distribution: normal, mean: 0 deg, sd: 1.5 deg}
parameters:
  radius: 21.3 mm
  crr: 0.086
  friction: 0.4
  incline: 2 %
  timestep: 1 ms  # one putt on the rim is chaotic at any step, but the chance is not
  speed: {distribution: normal, mean: 1.3, sd: 0.1}
  heading: 90 deg + aim + miss
obstacles:  # the cup's floor, its wall, and the green round it
  - {kind: revolved, unit: mm, points: [[0, -100], [54, -100], [54, 0], [10000, 0]]}
start: [0, -1 m]
regions:  # a ball that has sunk this far does not come back
  - {name: cup, radius: 54 mm, height: 6 cm, position: [0, 0, -8 cm], removes: true}
outcomes:
  holed: cup_count > 0
statistics: {summary: [holed]}
figures:
  - {name: chance, x: aim, y: holed, xlabel: aim uphill (°)}
  - {name: speeds, kind: histogram, x: speed, color: holed, at: {aim: 1 deg},
     title: "Aimed too low, firm putts drop more often"}
  - {name: putts, kind: scatter, x: miss, y: speed, color: holed, at: {aim: 3 deg},
     title: "Which putts drop at the best aim?", xlabel: error of direction (°)}
