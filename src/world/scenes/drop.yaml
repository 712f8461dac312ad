# The scene of the recipe "ODE/rolling friction" (bambooflow Note).
title: A ball falls on a tilted box, bounces off and rolls away
scene: custom

parameters:
  radius: 0.5 m
  mass: 1 kg
  crr: 0.04            # f/r; for the lever arm f, write coefficient instead
  speed: 0 m/s
  height: 5 m          # of its centre

obstacles:
  - {name: floor, kind: plane}
  - {name: box, kind: box, position: [0, 0, 0.5], size: [2, 2, 1], axis: [0, 1, 0.5], angle: -0.3 rad}

start: [0, 0, height]
