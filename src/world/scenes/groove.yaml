title: A ball rolls along a V
scene: custom

parameters:
  radius: 0.5 m
  mass: 1 kg
  crr: 0.04             # f/r; for the lever arm f, write coefficient instead
  speed: 1 m/s
  groove_angle: 90 deg  # the full opening of the V
  # Friction up the walls could carry any share of the weight. The ball starts where it carries
  # none, and a small ERP keeps the rounding of that position from shifting the share.
  erp: 0.001

variables:
  sine: sin(groove_angle / 2)
  load: mass * gravity * cos(incline) / (2 * sine)                 # on each wall
  sag: if(erp, min(cfm * load * timestep / erp, radius / 100), 0)  # how far a wall gives way
  skin: 1e-9 * radius                                              # every body starts this much lower

obstacles:
  - {name: groove, kind: plane, axis: [1, 0, 0], angle: 90 deg - groove_angle / 2}
  - {name: groove, kind: plane, axis: [1, 0, 0], angle: groove_angle / 2 - 90 deg}

bodies:
  - position: [0, 0, (radius - skin - sag) / sine + skin]
    velocity: [speed, 0, 0]
    # It rolls on a smaller circle than its own.
    angular_velocity: [0, speed * ((1 - slip) / (radius * sine)), 0]
