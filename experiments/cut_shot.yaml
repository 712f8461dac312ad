# A billiard cut shot. The cue ball passes `offset` to one side of the object ball's centre.
# Where does each go? With smooth balls, the object ball leaves at asin(offset / 2r).
title: A cut shot against the offset
scene: custom
variables:
  offset: {from: 0 mm, to: 50 mm, step: 10 mm}
parameters:
  radius: 28.6 mm
  mass: 170 g
  crr: 0.01
  friction: 0.2
  restitution: 0.95
  speed: 0.7 m/s
obstacles:
  - {kind: plane}
bodies:
  - {name: cue, position: [0, 0]}
  - {name: object, position: [0.5, offset]}
record: {every: 0.02 s}
figures:
  - {name: paths, kind: trajectory, x: x, y: y, bodies: [cue, object], color: offset}
  - {name: distance, kind: line, x: offset, y: object_distance}
