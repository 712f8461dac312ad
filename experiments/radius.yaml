# Does the same surface slow a small ball more? The coefficient is a length, so a ∝ 1/r.
title: Deceleration against the radius
scene: incline
parameters:
  radius: {from: 5 mm, to: 2 m, count: 14, spacing: log}
  coefficient: [0.1 mm, 0.3 mm, 1 mm]
  duration: 10 s
figures:
  - {name: deceleration, kind: line, x: radius, y: deceleration, color: coefficient,
     xscale: log, yscale: log}
