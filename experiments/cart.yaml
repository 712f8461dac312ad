# How does its load change the way a cart coasts down? Load alone would change nothing, but it makes
# the wheels' inertia matter less: a = g crr (M + 4m) / (M + 4m (1 + k)).
title: A cart coasts down, against its load
scene: cart
parameters:
  mass: {from: 1 kg, to: 200 kg, count: 10, spacing: log}
  shape: [hoop, cylinder]
  wheel_mass: 2 kg
  radius: 15 cm
  length: 5 cm
  crr: 0.02
  speed: 2 m/s
figures:
  - {name: deceleration, kind: line, x: mass, y: deceleration, color: shape, xscale: log}
  - {name: distance, kind: line, x: mass, y: stop_distance, color: shape, xscale: log}
