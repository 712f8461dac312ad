# Dosta and others, Comput. Phys. Commun. 296 (2024) 109066, emptied one silo in several open codes
# of soft spheres, which agree within 5 %. So this is code against code, and not a measurement. A
# steel cylinder over a cone holds 100,000 equal spheres. No value is missing.
#
# The filling and the first second of flow took 68 minutes of one core, and 770 MB. A third party's
# LIGGGHTS, with the stated 1 GPa, took 8 core-hours for each second, and gave 24,500.
#
# The miss is not due to rigid contacts or to our step. LIGGGHTS, given this very world by `deck` at
# 20 MPa, passes 25,900 a second over its first 0.3 s of flow.
title: The silo of the open-source benchmark
scene: custom
variables:
  silo: 100 mm
  outlet: 30 mm
parameters:
  count: [100000]
  radius: 2 mm
  size_spread: 0
  density: 2500 kg/m^3
  friction: 0.3
  restitution: 0.5
  crr: 0
  duration: 2 s
obstacles:
  - {kind: revolved, points: [[outlet, 0], [silo, silo - outlet], [silo, 4 * silo]], friction: 0.2, restitution: 0.4}
  - {kind: plane, vanishes: settled, friction: 0.2, restitution: 0.4}  # the gate
grains:
  - fill: {radius: silo, height: 4 * silo}
regions:
  - {name: out, size: [1 m, 1 m, 100 mm], position: [0, 0, -60 mm], removes: true}
ends_when: time > out_time + 1 s
record: {every: 0.02 s}
figures:
  - {name: rate, x: count, y: out_count, within: 10 %, ylabel: grains that leave in a second,
     data: {file: ../../data/lab/benchmark_silo.csv, y: grains, label: other codes}}
  - {name: discharge, kind: trajectory, x: time - out_time, y: out_count, xlim: [0, 1],
     xlabel: time since the first grain left (s), ylabel: grains that have left}
