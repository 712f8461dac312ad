# The test of the wall: how long do pellets take from rest over 50 cm of a tilted plate of the hopper's steel?
title: Pellets on a tilted plate
scene: custom
variables:
  glued: 0  # 0 for one pellet, which rolls; 1 for a raft of three that are glued together, which slides
parameters: {radius: 2 mm, density: 950 kg/m^3, speed: 0, incline: 12 deg, wall_friction: 0.3, wall_crr: 0.05}
obstacles:
  - kind: plane
    crr: if(glued, 3, wall_crr)  # a raft slides as one pellet would that could not roll
start: [0, 0]
ends_when: distance > 50 cm
outcomes:
  run_time: ended_at
fit:
  for: {wall_crr: [0.001, 0.2], wall_friction: [0.1, 0.8]}
