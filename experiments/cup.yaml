# Which putts drop? The ball starts at the lip of a regulation cup, and `aim` is how far its line
# passes from the centre. A putt that `stayed` is holed, and one that `came_out` has lipped out.
title: A putt is holed (stayed), lips out (came out) or misses
scene: custom
variables:
  cup_radius: 54 mm
  aim: {from: -66 mm, to: 66 mm, step: 3 mm}
parameters:
  radius: 21.3 mm
  mass: 45.9 g
  crr: 0.08
  friction: 0.4
  speed: {from: 0.4, to: 2, step: 0.05}
obstacles:
  - {kind: revolved, points: [[0, -0.1], [cup_radius, -0.1], [cup_radius, 0], [10 m, 0]]}
start: [-cup_radius - 1 mm, aim]
regions:
  # It ends just below the centre of a ball on the green, so only one that dips enters it.
  - {name: cup, radius: cup_radius, height: 0.1 m + 0.99 * radius, position: [0, 0, -0.1]}
figures:
  - {name: map, kind: heatmap, x: aim, y: speed, color: cup_visit, ylabel: speed at the lip (m/s)}
