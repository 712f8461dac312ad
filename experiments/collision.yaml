# One billiard ball rolls into another. What does the impact keep, and what does it pass on?
title: A rolling ball strikes one at rest
scene: collision
parameters:
  restitution: {from: 0, to: 1, step: 0.1}
  mass_ratio: [0.5, 1, 2]
  radius: 28.6 mm
  mass: 170 g
  crr: 0.01
  friction: 0.2
figures:
  - {name: target_speed, kind: line, x: restitution, y: target_speed, color: mass_ratio}
  - {name: energy, kind: line, x: restitution, y: energy_ratio, color: mass_ratio}
