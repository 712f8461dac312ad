# How does the angle of a groove change the deceleration? A narrow groove loads its two contacts
# more, but also makes the ball turn faster.
title: A steel ball in a V groove
scene: groove
parameters:
  groove_angle: {from: 30, to: 170, step: 10}
  spin_coefficient: [0, 0.02 mm]
  coefficient: 0.05 mm
  radius: 10 mm
  density: 7.85 g/cm^3
  speed: 0.3 m/s
figures:
  - {name: deceleration, kind: line, x: groove_angle, y: deceleration, color: spin_coefficient}
