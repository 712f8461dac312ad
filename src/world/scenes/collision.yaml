title: A ball rolls head-on into another
scene: custom

parameters:
  radius: 0.5 m
  mass: 1 kg
  crr: 0.04            # f/r; for the lever arm f, write coefficient instead
  speed: 1 m/s
  gap: 0.5 m           # between their surfaces
  mass_ratio: 1        # the struck ball's mass over the launched ball's
  restitution: 0
  ball_friction: 0
  ball_crr: 2 * coefficient / radius  # the same lever arm as on the table

variables:
  sag: if(erp, min(cfm * (mass * gravity) * timestep / erp, radius / 100), 0)  # of the table
  apart: 2 * radius + gap

obstacles:
  - {name: floor, kind: plane}

bodies:
  - {position: [0, 0, radius - sag]}
  - {position: [apart * cos(heading), apart * sin(heading), radius - sag], mass: mass * mass_ratio}

# It adds the results of the impact, and the world stops when both balls have.
measure: [collision]
