# How does the end of a putt change with its aim? The green is synthetic, not surveyed: a slope of
# 1.5 % with a mound and a hollow. green.csv has this height in mm at every 0.25 m of x and y:
#   15 y + 25 exp(-((x + 0.3)² + (y - 0.6)²) / 0.7) - 18 exp(-((x - 1.2)² + (y + 0.5)²) / 0.6)
title: Putts on an undulating green (synthetic)
scene: custom
obstacles:
  - {kind: heightmap, file: green.csv, unit: mm, size: [5, 3]}
start: [-1.8, -0.2]
parameters:
  radius: 21.3 mm
  mass: 45.9 g
  crr: 0.08
  speed: 1.9 m/s
  heading: {from: 0, to: 25, step: 5}
record: {every: 0.02 s}
figures:
  - {name: paths, kind: trajectory, x: x, y: y, color: heading}
  - {name: aside, kind: line, x: heading, y: final_y}
