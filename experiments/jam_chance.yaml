# How often does a narrow outlet jam? That is a matter of luck, so each is tried with many packings.
title: The chance of a jam against the outlet
scene: hopper
parameters:
  outlet_radius: [16 mm, 18 mm, 20 mm, 22 mm, 24 mm, 26 mm]
  seed: {from: 1, to: 20, step: 1}
  count: 200
  tube_radius: 36 mm
  floor_slope: 45 deg
outcomes:
  jammed: discharge_flow == jammed or discharge_flow == jammed_late
statistics: {summary: [jammed]}
figures:
  - {name: chance, x: outlet_radius, y: jammed}
