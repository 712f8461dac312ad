title: A body rolls on an endless plane
scene: custom

parameters:
  radius: 0.5 m
  mass: 1 kg
  crr: 0.04            # f/r; for the lever arm f, write coefficient instead
  speed: 1 m/s
  incline: 0 deg       # it tilts the whole scene, and positive is downhill

obstacles:
  - {name: floor, kind: plane}

start: [0, 0]  # with no z, the body rests on the ground
