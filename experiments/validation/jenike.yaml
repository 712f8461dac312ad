# Härtl and Ooi, Granular Matter 10 (2008) 263, sheared glass beads in a Jenike cell. The result is
# the force on the upper ring and the lid, from 4 to 7.5 mm of travel, over the load on the plane of
# shear. The beads are rained in as in the project Chrono's simulation of the same test.
#
# The lid and the base have grooves 1 mm apart. Here they are flat, and resist sliding and rolling
# as the tips of two teeth would. The shear is quick, but its inertial number is under 0.005.
#
# At every stress the result is nearer to the measurement than Chrono's, but it is 9 to 16 % too low.
# Beads that are placed all at once lie more loosely, and give 0.43.
title: Glass beads in a Jenike cell
scene: custom
variables:
  stress: [3.1 kPa, 6.3 kPa, 12.5 kPa, 24.2 kPa]
  cell: 143 mm / 2
  area: pi * cell^2
  seam: 19 mm  # the height at which the rings meet
  top: 90 mm
  upper_beads: count * mass * gravity * 24 / (19 + 24)  # their weight
  tooth: asin(0.5 mm / radius)  # the angle at which a bead rests on a tip
  loaded: 1.5 s
  pace: 20 mm/s * sqrt(stress / 3.1 kPa)
parameters:
  count: 3750
  radius: 3 mm
  size_spread: 0
  density: 2550 kg/m^3
  friction: 0.18
  restitution: 0.87
  crr: 0
  seed: [1, 2, 3]
  measure_from: loaded + 4 mm / pace
  duration: loaded + 7.5 mm / pace
obstacles:
  - {kind: plane, velocity: [-pace, 0, 0], starts: loaded, friction: tan(tooth + atan(0.13)), crr: tan(tooth)}
  - {kind: revolved, points: [[cell, 0], [cell, seam], [cell + 10 mm, seam]],
     velocity: [-pace, 0, 0], starts: loaded, friction: 0.13}
  - {name: upper, kind: revolved, points: [[cell + 10 mm, seam], [cell, seam], [cell, top]],
     position: [-3 mm, 0], friction: 0.13}
  - {name: upper, kind: revolved, points: [[0, 0], [cell, 0]], position: [-3 mm, 0, top], starts: 1 s,
     slides: [0, 0, 1], mass: 0.5 kg, force: [0, 0, 0.5 kg * gravity + upper_beads - stress * area],
     top_speed: 0.15 m/s, friction: tan(tooth + atan(0.13)), crr: tan(tooth)}
grains:
  - {fill: {radius: cell, height: 20 mm, position: [-3 mm, 0, 63 mm]}, rate: 1.15 kg/s, velocity: [0, 0, -0.5 m/s]}
outcomes:
  stress_ratio: -upper_force_x / (stress * area)
figures:
  - name: friction
    x: stress
    y: stress_ratio
    ylabel: shear stress over normal stress
    ylim: [0, 0.7]
    data: [{file: ../../data/lab/jenike.csv, label: measured},
           {file: ../../data/lab/jenike_chrono.csv, label: Chrono}]
