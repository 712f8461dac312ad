# The test of the pellets themselves: a steel tube is lifted slowly from a board with a glued layer of them.
title: Pellets in a heap on a rough base
scene: heap
parameters:
  radius: 2 mm
  density: 950 kg/m^3
  count: 300
  tube_radius: 15 mm
  lift_speed: 40 mm/s
  heap_floor: rough
fit:
  for: {crr: [0.03, 0.6], friction: [0.15, 0.9]}
