# Which coefficient gives a green its Stimpmeter reading? The instrument is a smooth groove at 20
# degrees, and is usually quoted as releasing the ball at 6 ft/s. The ramp here is flat and resists
# as the green does, so its height is found too: it is the one that gives that speed.
title: The coefficient of a green, from its Stimpmeter reading
scene: ramp
variables:
  reading: {from: 6 ft, to: 14 ft, step: 1 ft}
parameters:
  radius: 21.3 mm
  mass: 45.9 g
  incline: 20 deg
  friction: 0.5
solve:
  for: {crr: [0.01, 0.2], height: [20 cm, 60 cm]}
  until: {stop_distance: reading, roll_speed: 1.83 m/s}
figures:
  - {name: coefficient, kind: line, x: reading, y: crr}
