title: A body rolls down a ramp, and runs out on the flat
scene: custom

parameters:
  radius: 0.5 m
  mass: 1 kg
  crr: 0.04            # f/r; for the lever arm f, write coefficient instead
  speed: 0 m/s
  height: 0.25 m       # of its centre, above its level on the flat
  incline: 20 deg      # of the ramp
  tilt: 0 deg          # without this, incline would tilt the whole scene

variables:
  clearance: radius - 1e-9 * radius  # every body starts this much too low, so that it touches

# The centre passes x = 0 as the body meets the flat. That sharp corner is an impact, which costs
# speed, so the body runs less far than its height would suggest.
obstacles:
  - {name: ramp, kind: plane, position: [-clearance * tan(incline / 2), 0, 0], axis: [0, 1, 0], angle: incline}
  - {name: floor, kind: plane}

start: [-height / tan(incline), 0, radius + height]

# Distances are from x = 0, and the roll on the first obstacle is not fitted.
measure: [ramp]
