# A drum turns, and carries its grains up one side. How far?
title: A drum against the rolling coefficient and its speed
scene: drum
parameters:
  crr: [0.02, 0.1, 0.3]
  drum_speed: [15 rpm, 30 rpm, 60 rpm]
  count: 300
  duration: 3 s
record: {grains: true}
figures:
  - {name: angle, x: crr, y: dynamic_angle, color: drum_speed}
  - {name: end, kind: grains, panel: crr, at: {drum_speed: 30 rpm}}
