# Holmes, Am. J. Phys. 59 (1991), and Penner, Can. J. Phys. 80 (2002), worked out the fastest putt
# that drops into a golf cup. This is theory and not a measurement, for a rim that does not bounce.
# The fastest speed at the lip is solved for, at each distance from the centre.
#
# The friction of the rim was missing, and it was taken as 0.4.
title: The fastest putt that drops
scene: custom
variables:
  cup_radius: 54 mm
  aim: {from: 0 mm, to: 40.5 mm, step: 6.75 mm}
parameters:
  radius: 21.3 mm
  mass: 45.9 g
  crr: 0.08
  friction: [0.4, 0.8]
obstacles:
  - {kind: revolved, points: [[0, -0.1], [cup_radius, -0.1], [cup_radius, 0], [10 m, 0]]}
start: [-sqrt(cup_radius^2 - aim^2) - 1 mm, aim]
regions:
  - {name: cup, radius: cup_radius, height: 0.1 m - radius, position: [0, 0, -0.1], removes: true}
solve:
  for: {speed: [0.3, 2.2]}
  until: {cup_count: 1}
  tolerance: 2e-3
figures:
  - {name: speed, x: aim, y: speed, color: friction, within: 0.15 m/s, ylabel: speed at the lip (m/s),
     data: {file: ../../data/lab/cup.csv, label: Penner's curve}}
