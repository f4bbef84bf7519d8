# A cage of thin bars holds a cube and a can. The only way in is over the bar at its front.
name: cage
world:
  collision_objects:
  - id: pedestal
    pose: {position: [0, 0, -0.005]}
    primitives:
    - {type: box, dimensions: [0.3, 0.26, 0.02]}
    - {type: cylinder, dimensions: [0.255, 0.08]}
    - {type: box, dimensions: [0.4, 0.4, 0.02]}
    primitive_poses:
    - {position: [-0.03, 0, -0.01]}
    - {position: [-0.03, 0, -0.1475]}
    - {position: [-0.03, 0, -0.285]}
  - id: bench
    pose: {position: [0.3, 0.6, 0.02]}
    primitives:
    - {type: box, dimensions: [0.62, 0.52, 0.03]}
    - {type: box, dimensions: [0.04, 0.04, 0.29]}
    - {type: box, dimensions: [0.04, 0.04, 0.29]}
    - {type: box, dimensions: [0.04, 0.04, 0.29]}
    - {type: box, dimensions: [0.04, 0.04, 0.29]}
    primitive_poses:
    - {position: [0, 0, -0.015]}
    - {position: [-0.27, -0.22, -0.175]}
    - {position: [-0.27, 0.22, -0.175]}
    - {position: [0.27, -0.22, -0.175]}
    - {position: [0.27, 0.22, -0.175]}
  - id: cage
    pose: {position: [0.3, 0.6, 0.02]}
    primitives:
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.36, 0.006]}
    - {type: cylinder, dimensions: [0.48, 0.006]}
    - {type: cylinder, dimensions: [0.48, 0.006]}
    - {type: cylinder, dimensions: [0.48, 0.006]}
    - {type: box, dimensions: [0.5, 0.02, 0.02]}
    - {type: box, dimensions: [0.5, 0.02, 0.02]}
    - {type: box, dimensions: [0.02, 0.36, 0.02]}
    - {type: box, dimensions: [0.02, 0.36, 0.02]}
    - {type: cylinder, dimensions: [0.48, 0.006]}
    primitive_poses:
    - {position: [-0.24, -0.19, 0.18]}
    - {position: [-0.24, -0.095, 0.18]}
    - {position: [-0.24, 0, 0.18]}
    - {position: [-0.24, 0.095, 0.18]}
    - {position: [-0.24, 0.19, 0.18]}
    - {position: [0.24, -0.19, 0.18]}
    - {position: [0.24, -0.095, 0.18]}
    - {position: [0.24, 0, 0.18]}
    - {position: [0.24, 0.095, 0.18]}
    - {position: [0.24, 0.19, 0.18]}
    - {position: [-0.144, 0.19, 0.18]}
    - {position: [-0.048, 0.19, 0.18]}
    - {position: [0.048, 0.19, 0.18]}
    - {position: [0.144, 0.19, 0.18]}
    - {position: [0, -0.095, 0.37], orientation: [0, 0.7071, 0, 0.7071]}
    - {position: [0, 0, 0.37], orientation: [0, 0.7071, 0, 0.7071]}
    - {position: [0, 0.095, 0.37], orientation: [0, 0.7071, 0, 0.7071]}
    - {position: [0, -0.19, 0.37]}
    - {position: [0, 0.19, 0.37]}
    - {position: [-0.24, 0, 0.37]}
    - {position: [0.24, 0, 0.37]}
    - {position: [0, -0.19, 0.06], orientation: [0, 0.7071, 0, 0.7071]}
  - id: cube
    pose: {position: [0.22, 0.56, 0.046]}
    primitives:
    - {type: box, dimensions: [0.05, 0.05, 0.05]}
  - id: can
    pose: {position: [0.38, 0.6, 0.081]}
    primitives:
    - {type: cylinder, dimensions: [0.12, 0.03]}
object_colors:
- {id: pedestal, color: [0.42, 0.46, 0.53, 1]}
- {id: bench, color: [0.76, 0.6, 0.42, 1]}
- {id: cage, color: [0.7, 0.74, 0.8, 1]}
- {id: cube, color: [0.27, 0.55, 0.87, 1]}
- {id: can, color: [0.86, 0.33, 0.27, 1]}
