# Which shape rolls farthest? The one with the most of its mass at the rim, since a ∝ 1/(1 + k).
title: Four shapes with the same coefficient
scene: incline
parameters:
  crr: {from: 0.01, to: 0.1, step: 0.01}
  shape: [sphere, cylinder, shell, hoop]
figures:
  - {name: deceleration, kind: line, x: crr, y: deceleration, color: shape}
