# Damp grains stick to each other. How much of their column still stands once the tube has vanished?
title: A damp heap against the Bond number
scene: heap
parameters:
  bond_number: [0.3, 1, 3, 10]
  seed: [1, 2, 3]
record: {grains: true}
figures:
  - {name: height, x: bond_number, y: centre_height}
  - {name: side, kind: grains, panel: bond_number}
