title: Grains settle in a tube, and then run out through its floor
scene: custom

parameters:
  count: 3000
  radius: 5 mm      # the sizes below follow it, so with a sieve give its middle here
  size_spread: 0.1  # the radii are uniform within this share of radius
  density: 2500 kg/m^3
  crr: 0.1
  friction: 0.5
  # More grains get a wider tube, and so a column of the same shape. Fewer need a narrower one.
  tube_radius: 15 * radius * max(1, cbrt(count / 3000))
  outlet_radius: tube_radius * 7 / 15
  floor_slope: 0 deg      # at which the floor rises from the outlet
  duration: 4 * emptying  # the world ends sooner, once all is at rest

variables:
  # The time to settle and to run out, by Beverloo's law. An outlet under three radii soon jams.
  emptying: solids / (0.5 * 0.55 * sqrt(gravity) * opening^2.5) + 7 * sqrt((column + rim) / gravity)
  opening: 2 * (max(outlet_radius, 3 * radius) - 1.5 * radius)
  solids: count * 4 / 3 * pi * radius^3 * (1 + size_spread^2)  # the volume of all the grains
  column: solids / (0.55 * pi * tube_radius^2) + 2 * radius     # their height in the tube, roughly
  rim: (tube_radius - outlet_radius) * tan(floor_slope)         # the height where the floor meets the tube
  top: rim + 3 * column * cbrt(aspect_ratio)                    # long grains start more loosely

obstacles:
  - {name: hopper, kind: revolved, points: [[outlet_radius, 0], [tube_radius, rim], [tube_radius, top]]}
  - {name: gate, kind: plane, vanishes: settled}

grains:
  - fill: {radius: tube_radius, height: top}

regions:
  # Grains leave the world three radii below the outlet, where they hold back no more.
  - name: discharge
    size: [100 * tube_radius, 100 * tube_radius, 2 * tube_radius]
    position: [0, 0, -3 * radius - tube_radius]
    removes: true
