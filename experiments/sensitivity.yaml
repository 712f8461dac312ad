# A putt: which uncertainty matters most for where the ball ends up?
title: What decides the length of a putt
scene: incline
sample: {method: sobol, count: 1024, seed: 1}
parameters:
  crr: {distribution: lognormal, mean: 0.09, sd: 0.01}
  speed: {distribution: normal, mean: 1.8, sd: 0.06}
  incline: {from: -0.5, to: 0.5}
  mass: {from: 44 g, to: 46 g}
  radius: 21.3 mm
statistics:
  sobol: {result: stop_distance}
  power_law: {result: stop_distance, factors: [crr, speed]}
figures:
  - {name: sobol, kind: sobol}
  - {name: map, kind: heatmap, x: crr, y: speed, color: stop_distance}
