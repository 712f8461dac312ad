# Which speed and aim leave a golf ball on a spot 3 m away, across a slope? +x runs downhill.
title: A putt across a slope
parameters:
  radius: 21.3 mm
  mass: 45.9 g
  crr: 0.08
  friction: 0.4
  incline: [0 %, 1 %, 2 %, 3 %, 4 %]
solve:
  for: {speed: [0.5, 4], heading: [60, 135]}
  until: {final_x: 0, final_y: 3 m}
record: {every: 0.05 s}
figures:
  - {name: aim, kind: line, x: incline, y: heading}
  - {name: paths, kind: trajectory, x: y, y: x, color: incline}
