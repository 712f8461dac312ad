# A bowling ball skids on the oil, and hooks where the lane is dry. How far does the turn of its
# axis move it at the pins?
title: A bowling hook
scene: custom
variables:
  turn: {from: 0 deg, to: 60 deg, step: 15 deg}  # of the ball's axis, away from a straight roll
  revolutions: sqrt(2) * 25 rad/s               # 338 rpm
  oil_length: 12 m
parameters:
  radius: 108 mm
  mass: 7 kg
  crr: 0
  friction: 0.2  # of the dry lane
  duration: 3 s
obstacles:
  - {kind: plane}
  # The oil is flush with the lane, and so counts before it.
  - {kind: box, size: [oil_length, 2 m, 1 m], position: [oil_length / 2, 0, -0.5 m], friction: 0.04}
bodies:
  - name: ball
    position: [0, 0]
    velocity: [8 m/s, 0, 0]
    angular_velocity: [revolutions * sin(turn), revolutions * cos(turn), 0]
regions:
  - {name: pins, size: [1 m, 2 m, 1 m], position: [18.29 m + 0.5 m, 0, 0], removes: true}
record: {every: 0.02 s}
figures:
  - {name: paths, kind: trajectory, x: ball_x, y: ball_y, color: turn, xlabel: down the lane (m), ylabel: across it (m)}
  - {name: aside, kind: line, x: turn, y: ball_y}
