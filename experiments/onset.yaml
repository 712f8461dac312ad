# At what slope does a ball at rest start to roll? The law says atan(crr).
title: The slope at which a ball starts to roll
parameters:
  crr: [0.02, 0.05, 0.1, 0.15, 0.2]
  model: [clamped, aligned, native, constant, spring, viscous]
  radius: 5 cm
  speed: 0
  duration: 2 s
solve:
  for: {incline: [0, 20]}
  until: {status: moving}
figures:
  - {name: slope, kind: line, x: crr, y: incline, color: model}
