# A golf ball off a 20° ramp, as from a Stimpmeter: how far does it run on greens of each speed?
title: Run-out from a ramp
scene: ramp
parameters:
  height: {from: 5 cm, to: 30 cm, step: 5 cm}
  crr: [0.06, 0.08, 0.12]
  incline: 20 deg
  radius: 21.3 mm
  mass: 45.9 g
figures:
  - {name: run_out, kind: line, x: height, y: stop_distance, color: crr}
