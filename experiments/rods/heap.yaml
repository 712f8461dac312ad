# Rods have no rolling friction here, so only their shape holds the heap up.
title: Heaps of rods
scene: heap
parameters:
  aspect_ratio: [1.25, 1.5, 2, 3]
  seed: [1, 2, 3, 4, 5, 6]
  crr: 0
  count: 400
  size_spread: 0
  # A stray rod rolls on for ever. As an axis, the duration says that the heap is measured then.
  duration: [2 s]
