# The robot stands on a table, among things to pick up and a tray to put them in.
name: table
world:
  collision_objects:
  - id: table
    pose: {position: [0.21, 0, -0.005]}
    primitives:
    - {type: box, dimensions: [1.02, 1.4, 0.04]}
    - {type: box, dimensions: [0.05, 0.05, 0.36]}
    - {type: box, dimensions: [0.05, 0.05, 0.36]}
    - {type: box, dimensions: [0.05, 0.05, 0.36]}
    - {type: box, dimensions: [0.05, 0.05, 0.36]}
    primitive_poses:
    - {position: [0, 0, -0.02]}
    - {position: [-0.45, -0.64, -0.22]}
    - {position: [-0.45, 0.64, -0.22]}
    - {position: [0.45, -0.64, -0.22]}
    - {position: [0.45, 0.64, -0.22]}
  - id: can
    pose: {position: [0.5, -0.2, 0.056]}
    primitives:
    - {type: cylinder, dimensions: [0.12, 0.03]}
  - id: cube
    pose: {position: [0.38, -0.3, 0.021]}
    primitives:
    - {type: box, dimensions: [0.05, 0.05, 0.05]}
  - id: carton
    pose: {position: [0.56, 0.34, 0.076]}
    primitives:
    - {type: box, dimensions: [0.05, 0.1, 0.16]}
  - id: ball
    pose: {position: [0.42, 0.36, 0.026]}
    primitives:
    - {type: sphere, dimensions: [0.03]}
  - id: tray
    pose: {position: [0.16, 0.5, -0.004]}
    primitives:
    - {type: box, dimensions: [0.3, 0.22, 0.01]}
    - {type: box, dimensions: [0.3, 0.01, 0.05]}
    - {type: box, dimensions: [0.3, 0.01, 0.05]}
    - {type: box, dimensions: [0.01, 0.2, 0.05]}
    - {type: box, dimensions: [0.01, 0.2, 0.05]}
    primitive_poses:
    - {position: [0, 0, 0.005]}
    - {position: [0, -0.105, 0.035]}
    - {position: [0, 0.105, 0.035]}
    - {position: [-0.145, 0, 0.035]}
    - {position: [0.145, 0, 0.035]}
object_colors:
- {id: table, color: [0.76, 0.6, 0.42, 1]}
- {id: can, color: [0.86, 0.33, 0.27, 1]}
- {id: cube, color: [0.27, 0.55, 0.87, 1]}
- {id: carton, color: [0.95, 0.76, 0.26, 1]}
- {id: ball, color: [0.36, 0.7, 0.45, 1]}
- {id: tray, color: [0.25, 0.62, 0.62, 1]}
