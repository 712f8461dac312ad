# A further test, to fit together with a heap: the same pellets in a small drum that is lined with sandpaper.
title: Pellets in a drum
scene: drum
parameters:
  radius: 2 mm
  density: 950 kg/m^3
  count: 150
  drum_radius: 22 mm
  drum_length: 16 mm
  drum_speed: 40 rpm
  drum_wall: rough
  duration: 1.5 s
