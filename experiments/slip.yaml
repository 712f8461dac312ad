# A struck billiard ball slides before it rolls. When does it start to, and how fast?
title: From sliding to rolling
scene: incline
parameters:
  slip: {from: 0, to: 1, step: 0.1}
  shape: [sphere, shell, hoop]
  radius: 28.6 mm
  mass: 170 g
  crr: 0.01
  friction: 0.2
  speed: 2 m/s
  duration: 1.5 s
record: {every: 10 ms}
figures:
  - {name: roll_speed, kind: line, x: slip, y: roll_speed, color: shape}
  - {name: speed, kind: trajectory, y: linear_speed, color: shape, at: {slip: 1}}
