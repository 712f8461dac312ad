# The rods of heap.yaml run out of a flat silo. With aspect_ratio 1 and a crr, spheres do.
title: Rods in a silo
scene: hopper
parameters:
  aspect_ratio: [1.25, 1.5, 2, 3]
  seed: [1, 2, 3]
  crr: 0
  count: 1500
  size_spread: 0
  tube_radius: 75 mm
  outlet_radius: 45 mm
