# Chung and Ooi, Part. Sci. Technol. 26 (2008) 83, poured corn into an acrylic tube, and pressed it
# with a platen. They measured the share of the load that reaches the floor, and K, which is the
# pressure on the wall over the mean vertical stress. Their four tests gave K from 0.30 to 0.43.
# Each grain here is four spheres, reconstructed from its three dimensions. The rate of the pour was
# missing, and the load is half of theirs.
#
# Both results miss, because the grains here are rigid. For 800 of the same clumps in a smaller tube,
# the elastic contacts of LIGGGHTS start from a share of 0.9 and a K of 0.57. As the load compresses
# them, those fall to 0.67 and 0.38. `make test-long` repeats that.
title: Corn under a platen
scene: custom
variables:
  load: [400 N]
  tube: 145 mm / 2
  top: 345 mm
parameters:
  count: 4672
  density: 1280 kg/m^3
  size_spread: 0
  friction: 0.34
  restitution: 0.59
  crr: 0
  seed: [1, 2]
  duration: 4 s
obstacles:
  - {name: floor, kind: plane}
  - {name: wall, kind: revolved, points: [[tube, 0], [tube, top]]}
  - {name: platen, kind: revolved, points: [[0, 0], [tube, 0]], position: [0, 0, top], starts: settled,
     slides: [0, 0, 1], mass: 1 kg, force: [0, 0, 1 kg * gravity - load], top_speed: 0.2 m/s}
grains:
  - clump: [[0, 1.21 mm, 0, 3.345 mm], [0, -1.21 mm, 0, 3.345 mm], [3.765 mm, 0.8 mm, 0, 3 mm], [3.765 mm, -0.8 mm, 0, 3 mm]]
    fill: {radius: tube, height: 40 mm, position: [0, 0, 300 mm]}
    rate: 2 kg/s
record: {pressure: wall}
outcomes:
  floor_share: -floor_force_z / (load + count * mass * gravity)
figures:
  - {name: floor, x: load, y: floor_share, within: 0.1, ylabel: share of the load on the floor,
     data: {file: ../../data/lab/corn_floor.csv, label: measured}}
  - name: wall
    kind: pressure
    # The vertical force is taken to fall evenly from the platen to the floor.
    y: normal_stress * pi * tube^2 / (-floor_force_z + (load + floor_force_z) * z / (top + platen_travel))
    ylabel: K
    xunit: mm
    ylim: [0, 1]
    within: 0.08
    data: {file: ../../data/lab/corn_wall.csv, y: K, label: measured}
