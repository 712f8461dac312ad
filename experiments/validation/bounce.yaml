# Kharaz, Gorham and Salman, Powder Technol. 120 (2001) 281, threw an alumina sphere at glass, at
# 3.9 m/s and without spin. The result is the share of its speed along the glass that it keeps. The
# friction is theirs, and the restitution of 1 is that of the code Lethe's example. No value is missing.
#
# Near the normal, the contact grips, stretches and springs back. A rigid one can at most make the
# sphere roll, which leaves it 5/7 of that speed, so it misses the dip at 20°.
title: An oblique bounce
scene: custom
variables:
  incidence: {from: 10 deg, to: 65 deg, step: 1 deg}  # from the normal
parameters:
  radius: 2.5 mm
  density: 4000 kg/m^3
  friction: 0.092
  restitution: 1
  crr: 0
  gravity: 0
  duration: 2 ms
obstacles:
  - {kind: plane}
bodies:
  - name: ball
    position: [0, 0, radius + 1 mm]
    velocity: [3.9 m/s * sin(incidence), 0, -3.9 m/s * cos(incidence)]
figures:
  - name: kept
    x: incidence
    y: ball_vx / (3.9 m/s * sin(incidence))
    ylabel: share of the tangential speed that is kept
    data: {file: ../../data/lab/bounce.csv, y: kept, label: measured}
    within: 2 %
