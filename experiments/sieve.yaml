# Fine and coarse grains lie on a grate of bars, which the fine ones could pass. How hard must it be
# shaken to sort them?
title: A vibrating sieve
scene: custom
variables:
  strength: [0.5, 1.5, 3]  # the grate's greatest acceleration, over gravity
  frequency: 20 Hz
  stroke: strength * gravity / (2 * pi * frequency)^2
parameters:
  seed: [1, 2, 3]
  duration: 1.2 s
obstacles:
  - kind: post
    radius: 1.5 mm
    height: 6 cm
    normal: [0, 1, 0]
    position: [-22.5 mm, -3 cm, 0]
    repeat: {count: 6, step: [9 mm, 0, 0]}
    starts: 0.4 s
    motion: {shift: [0, 0, stroke * sin(2 * pi * frequency * time)]}
  - {kind: revolved, points: [[25 mm, -3 cm], [25 mm, 9 cm]]}
grains:
  - {name: coarse, count: 50, radius: 4 mm, fill: {radius: 25 mm, height: 4 cm, position: [0, 0, 3 mm]}}
  - {name: fine, count: 80, radius: 2 mm, fill: {radius: 25 mm, height: 2 cm, position: [0, 0, 45 mm]}}
regions:
  - {name: pan, size: [10 cm, 10 cm, 2 cm], position: [0, 0, -4 cm], removes: true}
figures:
  - {name: passed, x: strength, y: pan_fine_count}
