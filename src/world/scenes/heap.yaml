# The lifted-cylinder test for the angle of repose.
title: Grains settle in a tube, and then fall into a heap
scene: custom

parameters:
  filling: tamped  # damp grains are packed as dry ones are; or loose
  count: 500
  radius: 5 mm
  size_spread: 0.1  # the radii are uniform within this share of radius
  density: 2500 kg/m^3
  crr: 0.1
  friction: 0.5
  heap_floor: plain  # or rough
  # More grains get a wider tube, and so a column of the same shape.
  tube_radius: 9 * radius * max(1, cbrt(count / 500))
  # lift_speed: 0.1 m/s  # without it, the tube vanishes at once
  duration: 100 * sqrt(column / gravity) + if(lift_speed, 2 * (column / lift_speed), 0)

variables:
  solids: count * 4 / 3 * pi * radius^3 * (1 + size_spread^2)  # the volume of all the grains
  column: solids / (0.55 * pi * tube_radius^2) + 2 * radius     # their height in the tube, roughly
  top: 3 * column * cbrt(aspect_ratio)                          # long grains start more loosely

obstacles:
  - {name: floor, kind: plane, unless: heap_floor}  # a choice counts as its place in its list, so plain is 0
  # On the rough floor a pressed grain neither slides nor rolls, as on a glued layer.
  - name: floor
    kind: plane
    friction: max(3, friction)
    crr: max(1.5, coefficient / radius)
    only_if: heap_floor
  - name: tube
    kind: revolved
    points: &tube [[tube_radius, 0], [tube_radius, top]]
    vanishes: settled
    unless: lift_speed
  - name: tube
    kind: revolved
    points: *tube
    velocity: [0, 0, lift_speed]
    starts: settled
    only_if: lift_speed

grains:
  - fill: {radius: tube_radius, height: top}

measure: [heap]
