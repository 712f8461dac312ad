# A ring shear tester. A ring has no ends, so it can shear for as long as the mean needs.
title: Grains are sheared in a ring, under a lid
scene: custom

parameters:
  count: 1500
  radius: 3 mm
  size_spread: 0.2  # the radii are uniform within this share of radius; equal ones form layers
  density: 2500 kg/m^3
  crr: 0.1
  friction: 0.5
  normal_stress: 10 kPa
  # The bed is about seven grains deep. The ring's inner radius is half of this.
  cell_radius: 18 * radius * max(2 / 3 * aspect_ratio^0.25, sqrt(count / 1500))
  # Slow enough that the grains' inertia adds little: the inertial number is 0.015.
  shear_speed: 0.015 * depth / (2 * radius) * sqrt(normal_stress / grain_density)
  duration: loaded + 2.1 * depth / shear_speed  # the mean is over the last two thirds of the shear

variables:
  solids: count * 4 / 3 * pi * radius^3 * (1 + size_spread^2)  # the volume of all the grains
  grain_density: mass / (4 / 3 * pi * radius^3)
  ring_area: 3 / 4 * pi * cell_radius^2
  depth: solids / (0.55 * ring_area)  # of the bed, roughly
  top: 2.5 * depth * cbrt(aspect_ratio) + 4 * radius  # long grains start more loosely
  lid_mass: solids * grain_density / 2
  lid_speed: sqrt(gravity * radius)
  loaded: (top - 0.8 * depth) / lid_speed  # by then the lid lies on the grains

obstacles:
  # On the base and the lid a pressed grain neither slides nor rolls, as on a glued layer.
  - name: base
    kind: plane
    angular_velocity: [0, 0, shear_speed / (0.75 * cell_radius)]
    starts: loaded
    friction: max(3, friction)
    crr: max(1.5, coefficient / radius)
  - name: lid
    kind: revolved
    points: [[cell_radius / 2, 0], [cell_radius, 0]]
    position: [0, 0, top]
    slides: [0, 0, 1]
    mass: lid_mass
    force: [0, 0, lid_mass * gravity - normal_stress * ring_area]
    top_speed: lid_speed
    friction: max(3, friction)
    crr: max(1.5, coefficient / radius)
  # The walls are smooth, so the whole load and the whole torque pass through the bed.
  - name: walls
    kind: revolved
    points: [[cell_radius, 0], [cell_radius, top]]
    friction: 0
    crr: 0
    spin_coefficient: 0
  - {name: walls, kind: post, radius: cell_radius / 2, height: top, friction: 0, crr: 0, spin_coefficient: 0}

grains:
  - fill: {radius: cell_radius, height: top}

measure: [shear]
