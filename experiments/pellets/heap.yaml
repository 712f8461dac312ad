# A heap of plastic pellets on a floor of their own kind. It tells mostly of that floor, so prefer rough_heap.yaml.
title: Pellets in a heap
scene: heap
parameters: {radius: 2 mm, density: 950 kg/m^3, count: 300, tube_radius: 15 mm}
fit:
  for: {crr: [0.03, 0.5], friction: [0.15, 0.9]}
