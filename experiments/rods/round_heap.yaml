# The heap of heap.yaml, made of spheres with rolling friction.
title: Heaps of spheres
scene: heap
parameters:
  crr: [0.03, 0.05, 0.07, 0.1, 0.14, 0.2, 0.28, 0.4]
  seed: [1, 2, 3, 4]
  count: 400
  size_spread: 0
  duration: 2 s
