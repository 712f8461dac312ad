# Mathavan, Jackson and Parkin, Am. J. Phys. 77 (2009), filmed a rolling snooker ball cutting one at
# rest, in five shots. For each, the offset is solved for that sends the object ball in its measured
# direction. Speeds and directions are taken when each ball stops slipping.
#
# Only the cloth's restitution was missing, and it was taken as 0. The first shot, at
# 33.83°, is also the one that the authors' own model misses, by 12 % and 4°.
title: Five snooker shots
scene: custom
sample: {method: listed, count: 10}
variables:
  cut: [33.83 deg, 26.36 deg, 40.52 deg, 46.50 deg, 18.05 deg,
        33.83 deg, 26.36 deg, 40.52 deg, 46.50 deg, 18.05 deg]
  cloth_restitution: [0, 0, 0, 0, 0, 0.5, 0.5, 0.5, 0.5, 0.5]
  offset: 1 cm
parameters:
  speed: [1.539, 1.032, 1.364, 1.731, 0.942, 1.539, 1.032, 1.364, 1.731, 0.942]
  radius: 26.25 mm
  mass: 140.6 g
  restitution: 0.89
  ball_friction: 0.05
  friction: 0.21
  crr: 0.0178
obstacles:
  - {kind: plane, restitution: cloth_restitution}
bodies:
  - {name: cue, position: [0, 0]}
  - {name: object, position: [sqrt(4 * radius^2 - offset^2) + 1 mm, offset]}
solve:
  for: {offset: [10 mm, 45 mm]}
  until: {object_roll_heading: cut}
  tolerance: 1e-3
figures:
  - {name: cue_speed, x: cut, y: cue_roll_speed, color: cloth_restitution, within: 10 %,
     data: {file: &shots ../../data/lab/snooker.csv, label: measured}, xlabel: &x direction of the object ball (°)}
  - {name: object_speed, x: cut, y: object_roll_speed, color: cloth_restitution, within: 10 %,
     data: {file: *shots, label: measured}, xlabel: *x}
  - {name: cue_direction, x: cut, y: cue_roll_heading, color: cloth_restitution, within: 2 deg,
     data: {file: *shots, label: measured}, xlabel: *x}
