# How hard do grains press on a silo's wall? Janssen's law says that the pressure levels off with
# depth, since the wall's friction carries the weight.
#
# The law takes that friction to be fully in play. So once the grains have settled, the wall's
# surface rises slowly, as it does past a bed that is being drawn off. With the wall at rest, its
# share of the weight depends on how the silo was filled, in this code as in any other.
title: The pressure on a silo's wall
scene: custom
variables:
  wall_mu: 0.3
  silo_radius: 24 mm
  top: count * 4 / 3 * radius^3 / (0.53 * silo_radius^2)  # of a bed that packs at 53 %
parameters:
  count: 600
  radius: 4 mm
  size_spread: 0.1
  density: 2500 kg/m^3
  friction: 0.5
  crr: 0.3  # so that the grains slide on the wall, and do not roll
  seed: [1, 2, 3, 4, 5]
  duration: 1.5 s
  measure_from: 0.9 s
obstacles:
  - {name: floor, kind: plane}
  - {name: wall, kind: revolved, points: [[silo_radius, 0], [silo_radius, 2 * top]],
     friction: wall_mu, velocity: [0, 0, 20 mm/s], stays: true, starts: 0.5 s}
grains:
  - fill: {radius: silo_radius, height: 2 * top}
record: {pressure: wall}
figures:
  - name: pressure
    kind: pressure
    xunit: mm
    theory:  # 0.8 is the ratio of the stresses across and along the silo, chosen to fit
      label: Janssen's law
      formula: 0.53 * density * gravity * silo_radius / (2 * wall_mu)
        * (1 - exp(-2 * 0.8 * wall_mu * max(top - z, 0 m) / silo_radius))
