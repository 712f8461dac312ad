# How does the friction of a bed follow that of its grains? It rises steeply at first, and then
# levels off, since grains that cannot slide roll instead. Even smooth grains resist, as they have
# to climb over each other.
title: The shear friction of a bed against the friction of its grains
scene: shear_cell
parameters:
  count: 400  # the default of 1500 scatters less
  normal_stress: 10 kPa
  crr: 0.05
  friction: [0, 0.1, 0.25, 0.5]
figures:
  - name: friction
    x: friction
    y: shear_friction
    ylim: [0, auto]
