# Glass beads and steel shot start side by side in a drum. How well do they mix?
#
# Shot of the beads' size nearly mixes within two turns. Finer shot sinks through the flowing
# layer, and gathers in a core.
title: Glass beads and steel shot in a drum
scene: custom
variables:
  shot_radius: [4 mm, 2.5 mm]
  bore: 60 mm  # the drum's radius
  width: 28 mm
materials:
  glass: {density: 2500, friction: 0.4, crr: 0.05}
  steel: {density: 7800, friction: 0.3, crr: 0.02}
  rubber: {friction: 0.9, crr: 0.3}
pairs:
  - {between: [glass, rubber], friction: 0.9, crr: 0.3}
  - {between: [steel, rubber], friction: 0.8, crr: 0.2}
parameters: {size_spread: 0.1, duration: 5 s}
obstacles:
  - {kind: revolved, points: [[bore, -width / 2], [bore, width / 2]], normal: [0, -1, 0],
     angular_velocity: [0, -30 rpm, 0], material: rubber}
  - {kind: plane, position: [0, -width / 2, 0], normal: [0, 1, 0], friction: 0, crr: 0}
  - {kind: plane, position: [0, width / 2, 0], normal: [0, -1, 0], friction: 0, crr: 0}
grains:
  - {name: beads, material: glass, radius: 4 mm, count: 100,
     fill: {size: [bore, width, 2 * bore], position: [-bore / 2, 0, 0]}}
  - {name: shot, material: steel, radius: shot_radius, count: round(60 * (4 mm / shot_radius)^3),
     fill: {size: [bore, width, 2 * bore], position: [bore / 2, 0, 0]}}
measure: [mixing, drum]
record: {every: 0.1 s, grains: true}
figures:
  - {name: index, kind: trajectory, y: mixing_index, color: shot_radius}
  - {name: end, kind: grains, panel: shot_radius}
