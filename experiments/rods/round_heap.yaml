# The heap of heap.yaml, made of spheres with rolling friction.
title: Heaps of spheres
scene: heap
parameters:
  crr: [0.01, 0.02, 0.04, 0.07, 0.1, 0.14, 0.2, 0.3]
  seed: [1, 2, 3, 4]
  count: 400
  size_spread: 0
