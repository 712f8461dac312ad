# How much of a football's roll does the air take? A size 5 ball is kicked along the turf.
title: A football on turf, with and without air
parameters:
  shape: shell
  radius: 11 cm
  mass: 430 g
  crr: 0.07
  friction: 0.6
  drag_coefficient: [0, 0.25, 0.47]
  speed: {from: 1, to: 12, step: 1}
figures:
  - {name: distance, kind: line, x: speed, y: stop_distance, color: drag_coefficient}
