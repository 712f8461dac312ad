# What torque does it take to turn a drum, as its fill rises? The drum holds the centre of mass M
# at the angle θ and the distance d from its axis, so the torque is M g d sin θ.
#
# The angle is measured. The distance is that of a circular segment, for a bed that packs at 50 %.
title: A drum's torque against its fill
scene: drum
variables:
  fill: [20 %, 26 %, 32 %, 38 %, 44 %, 50 %]  # the depth of the bed, over the drum's diameter
  chord: 2 * sqrt(fill * (1 - fill))          # the width of its surface, over that diameter
  share: (acos(1 - 2 * fill) / 1 rad - chord * (1 - 2 * fill)) / pi  # of the drum's volume
  arm: 2 / 3 * drum_radius * chord^3 / (pi * share)
parameters:
  drum_radius: 60 mm
  drum_length: 40 mm
  drum_wall: rough
  drum_speed: 25 rpm
  count: round(0.5 * share * drum_radius^2 * drum_length / (4 / 3 * radius^3))
  duration: 5 s
figures:
  - name: torque
    x: fill
    y: drum_torque_y
    ylabel: torque (N·m)
    ylim: [0, auto]
    theory: {formula: count * mass * gravity * arm * sin(dynamic_angle), label: M g d sin θ}
