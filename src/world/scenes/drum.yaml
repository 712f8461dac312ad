# The rotating-drum test for the dynamic angle of repose.
title: Grains tumble in a drum
scene: custom

parameters:
  count: 500
  radius: 5 mm
  size_spread: 0.1  # the radii are uniform within this share of radius
  density: 2500 kg/m^3
  crr: 0.1
  friction: 0.5
  drum_wall: plain  # or rough
  drum_length: 8 * radius * max(1, cbrt(count / 500))
  # The bed fills about a third of the drum.
  drum_radius: max(10 * radius, sqrt(solids / (0.18 * pi * drum_length)))
  # At 4 % of gravity on the wall, the bed rolls steadily.
  drum_speed: sqrt(0.04 * gravity / drum_radius)
  # One turn. A few grains are cheap, and swing widely, so they get more.
  duration: min(20, max(1, 200 / count)) * 2 * pi / abs(drum_speed)

variables:
  solids: count * 4 / 3 * pi * radius^3 * (1 + size_spread^2)  # the volume of all the grains

obstacles:
  # It lies about the y axis, and its lowest line moves toward +x.
  - name: drum
    kind: revolved
    points: &wall [[drum_radius, -drum_length / 2], [drum_radius, drum_length / 2]]
    normal: [0, -1, 0]
    angular_velocity: [0, -drum_speed, 0]
    unless: drum_wall  # a choice counts as its place in its list, so plain is 0
  # On the rough wall a pressed grain neither slides nor rolls, as on a glued layer.
  - name: drum
    kind: revolved
    points: *wall
    normal: [0, -1, 0]
    angular_velocity: [0, -drum_speed, 0]
    friction: max(3, friction)
    crr: max(1.5, coefficient / radius)
    only_if: drum_wall
  # The two ends are smooth.
  - {name: ends, kind: plane, position: [0, -drum_length / 2, 0], axis: [1, 0, 0], angle: -90 deg,
     friction: 0, crr: 0, spin_coefficient: 0}
  - {name: ends, kind: plane, position: [0, drum_length / 2, 0], axis: [1, 0, 0], angle: 90 deg,
     friction: 0, crr: 0, spin_coefficient: 0}

grains:
  - fill: {radius: drum_radius, height: drum_length, position: [0, -drum_length / 2, 0], normal: [0, 1, 0]}

measure: [drum]
