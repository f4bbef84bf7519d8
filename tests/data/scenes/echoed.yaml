name: (noname)+
robot_state:
  joint_state:
    header:
      stamp:
        sec: 0
        nanosec: 0
      frame_id: odom
    name:
    - lift
    - reach
    position:
    - 0.25
    - 0.0
    velocity: []
    effort: []
  multi_dof_joint_state:
    header:
      stamp:
        sec: 0
        nanosec: 0
      frame_id: odom
    joint_names:
    - virtual_joint
    transforms:
    - translation: {x: 0.0, y: 0.0, z: 0.0}
      rotation: {x: 0.0, y: 0.0, z: 0.0, w: 1.0}
    twist: []
    wrench: []
  attached_collision_objects:
  - link_name: hand
    object:
      header:
        frame_id: boom
      pose:
        position: {x: 0.5, y: 0.0, z: 0.0}
        orientation: {x: 0.0, y: 0.0, z: 0.0, w: 1.0}
      id: pen
      primitives:
      - type: 3
        dimensions: [0.12, 0.01, 0.0]
      primitive_poses:
      - position: {x: 0.0, y: 0.0, z: 0.0}
        orientation: {x: 0.0, y: 0.0, z: 0.0, w: 0.0}
      operation: "\0"
    touch_links:
    - boom
    - another_robots_finger
    detach_posture:
      joint_names: []
      points: []
    weight: 0.0
  is_diff: false
robot_model_name: arm
fixed_frame_transforms:
- header:
    frame_id: bench
  child_frame_id: odom
  transform:
    translation: {x: 1.0, y: 0.0, z: 0.0}
    rotation: {x: 0.0, y: 0.0, z: 1.0, w: 1.0}
allowed_collision_matrix:
  entry_names:
  - base
  - hand
  - crate
  entry_values:
  - enabled: [false, false, true]
  - enabled: [false, false, false]
  - enabled: [true, false, false]
  default_entry_names:
  - crate
  - pen
  default_entry_values:
  - true
  - false
link_padding:
- link_name: hand
  padding: 0.0
link_scale:
- link_name: hand
  scale: 1.0
object_colors:
- id: crate
  color: {r: 1.0, g: 0.5, b: 0.25, a: 0.75}
world:
  collision_objects:
  - header:
      stamp:
        sec: 0
        nanosec: 0
      frame_id: bench
    pose:
      position:
        x: 0.5
        y: 0.0
        z: 0.0
      orientation:
        x: 0.0
        y: 0.0
        z: 0.0
        w: 1.0
    id: crate
    type:
      key: ''
      db: ''
    primitives:
    - type: 1
      dimensions:
      - 0.1
      - 0.2
      - 0.3
      polygon:
        points: []
    primitive_poses:
    - position: {x: 0.0, y: 0.0, z: 0.15}
      orientation: {x: 0.0, y: 0.0, z: 0.0, w: 1.0}
    meshes: []
    mesh_poses: []
    planes: []
    plane_poses: []
    subframe_names:
    - lid
    subframe_poses:
    - position: {x: 0.0, y: 0.0, z: 0.3}
      orientation: {x: 0.0, y: 0.0, z: 0.0, w: 1.0}
    operation: "\0"
  - header:
      frame_id: crate/lid
    id: sail
    meshes:
    - triangles:
      - vertex_indices: [0, 1, 2]
      vertices:
      - {x: 0.0, y: 0.0, z: 0.0}
      - {x: 0.1, y: 0.0, z: 0.0}
      - {x: 0.0, y: 0.0, z: 0.2}
  - header:
      frame_id: /odom
    id: ceiling
    planes:
    - coef: [0.0, 0.0, 2.0, -6.0]
  - header:
      frame_id: hand
    id: moth
    primitives:
    - type: 2
      dimensions: [0.01]
    primitive_poses:
    - position: {x: 0.0, y: 0.25, z: 0.0}
  octomap:
    header:
      frame_id: odom
    origin:
      position: {x: 0.0, y: 0.0, z: 0.0}
    octomap:
      binary: false
      id: ''
      resolution: 0.0
      data: []
is_diff: false
---
