# Alizadeh, Dubé, Bertrand and Chaouki, AIChE J. 59 (2013) 1894, followed glass beads in a drum of
# radius 120 mm, a third full, at 11.6 rpm. Here a slice of it, 15 mm long, has 9,400 grains between
# smooth ends. The coefficients are those of the code Lethe's example, with no rolling friction.
# The spread of the sizes is not given, and was taken as 3 %.
#
# The speed depends on the slice: the surface moves at 0.50 m/s in one of 10.5 mm, and at 0.43 m/s in
# one of 21 mm. The bed is too flat in both, at 24.0° and 24.3°. One run of the thinner slice in
# LIGGGHTS is flatter and slower, at 22.0° and 0.38 m/s. Both codes have perfect spheres
# that roll freely, and neither has the friction of the drum's ends.
title: Glass beads in a drum
scene: custom
variables:
  drum: 120 mm
  slice: 15 mm
parameters:
  count: 9400
  radius: 1.5 mm
  size_spread: [0.03, 0.1]
  density: 2500 kg/m^3
  friction: 0.3
  restitution: 0.97
  crr: 0
  duration: 2.7 s
obstacles:
  - {kind: revolved, points: [[drum, -slice / 2], [drum, slice / 2]], normal: [0, -1, 0],
     angular_velocity: [0, -11.6 rpm, 0], friction: 0.35, restitution: 0.85}
  - {kind: plane, position: [0, -slice / 2, 0], normal: [0, 1, 0], friction: 0}
  - {kind: plane, position: [0, slice / 2, 0], normal: [0, -1, 0], friction: 0}
grains:
  - fill: {radius: drum, height: slice, position: [0, -slice / 2, 0], normal: [0, 1, 0]}
measure: [drum]
record: {layers: true}
figures:
  - {name: slope, x: size_spread, y: surface_angle, within: 3 deg, ylim: [15, 35],
     data: {file: &drum ../../data/lab/drum.csv, label: measured}}
  - {name: speed, x: size_spread, y: surface_speed, within: 25 %, data: {file: *drum, label: measured}}
  - {name: depth, x: size_spread, y: flow_depth, yunit: mm, data: {file: *drum, label: measured}}
  - {name: layers, kind: layers, x: axis_distance, xunit: mm, color: size_spread,
     data: {file: ../../data/lab/drum_layers.csv, label: measured}}
