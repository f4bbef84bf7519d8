# A shelf stands at the robot's left, with something to take from each board.
name: shelf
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
  - id: shelf
    pose: {position: [0.2, 0.83, -0.3]}
    primitives:
    - {type: box, dimensions: [0.02, 0.28, 1.28]}
    - {type: box, dimensions: [0.02, 0.28, 1.28]}
    - {type: box, dimensions: [0.86, 0.01, 1.28]}
    - {type: box, dimensions: [0.86, 0.27, 0.02]}
    - {type: box, dimensions: [0.86, 0.27, 0.02]}
    - {type: box, dimensions: [0.86, 0.27, 0.02]}
    - {type: box, dimensions: [0.86, 0.27, 0.02]}
    - {type: box, dimensions: [0.86, 0.27, 0.02]}
    primitive_poses:
    - {position: [-0.44, 0, 0.64]}
    - {position: [0.44, 0, 0.64]}
    - {position: [0, 0.135, 0.64]}
    - {position: [0, -0.005, 0.05]}
    - {position: [0, -0.005, 0.37]}
    - {position: [0, -0.005, 0.67]}
    - {position: [0, -0.005, 0.97]}
    - {position: [0, -0.005, 1.27]}
  - id: can
    pose: {position: [0.05, 0.76, 0.441]}
    primitives:
    - {type: cylinder, dimensions: [0.12, 0.03]}
  - id: carton
    pose: {position: [0.32, 0.78, 0.461]}
    primitives:
    - {type: box, dimensions: [0.05, 0.12, 0.16]}
  - id: book
    pose: {position: [0.52, 0.81, 0.791]}
    primitives:
    - {type: box, dimensions: [0.04, 0.17, 0.22]}
  - id: cube
    pose: {position: [0.25, 0.76, 0.106]}
    primitives:
    - {type: box, dimensions: [0.05, 0.05, 0.05]}
  - id: ball
    pose: {position: [-0.05, 0.76, 0.711]}
    primitives:
    - {type: sphere, dimensions: [0.03]}
object_colors:
- {id: pedestal, color: [0.42, 0.46, 0.53, 1]}
- {id: shelf, color: [0.76, 0.6, 0.42, 1]}
- {id: can, color: [0.86, 0.33, 0.27, 1]}
- {id: carton, color: [0.95, 0.76, 0.26, 1]}
- {id: book, color: [0.25, 0.62, 0.62, 1]}
- {id: cube, color: [0.27, 0.55, 0.87, 1]}
- {id: ball, color: [0.36, 0.7, 0.45, 1]}
