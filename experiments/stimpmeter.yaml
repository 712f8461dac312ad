# Which coefficient gives a green its Stimpmeter reading? The ball rolls 30 inches down a ramp at
# 20 degrees, so it falls 26 cm. The real ramp is a smooth V; this one is flat, and resists as the
# green does.
title: The coefficient of a green, from its Stimpmeter reading
scene: ramp
variables:
  reading: {from: 6 ft, to: 14 ft, step: 1 ft}
parameters:
  radius: 21.3 mm
  mass: 45.9 g
  incline: 20 deg
  height: 26 cm
  friction: 0.5
  timestep: 0.5 ms
solve:
  for: {crr: [0.01, 0.3]}
  until: {stop_distance: reading}
figures:
  - {name: coefficient, kind: line, x: reading, y: crr}
